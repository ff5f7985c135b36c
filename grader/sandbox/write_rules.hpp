// The Landlock rules that keep graded code from writing anywhere but in its own folder.
#pragma once

#include "sandbox/process.hpp"
#include "system/descriptor.hpp"

namespace warplab {

// Made in the grader and applied in the child. Where the kernel lacks Landlock, they do nothing.
class WriteRules {
 public:
  explicit WriteRules(const Command& command);

  static bool available();

  // Confines the calling process. Makes system calls only; on failure, errno says why.
  bool apply() const;

 private:
  void allow(const fs::path& path, uint64_t rights) const;

  Descriptor ruleset_;
};

}  // namespace warplab
