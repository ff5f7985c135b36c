// The Landlock rules under which graded code is compiled and run: it reads only installed software,
// and writes only in its own folder.
#pragma once

#include "base/descriptor.hpp"
#include "base/sandbox/process.hpp"

namespace warplab {

// The rules are built in the grader and applied in the child. If the kernel lacks Landlock, they do
// nothing.
class FileRules {
 public:
  FileRules(const Command& command, const fs::path& program);

  // Whether the kernel has Landlock. working_confinement() says whether it also works.
  static bool available();

  // Confines the calling process. Makes system calls only; on failure, errno says why.
  bool apply() const;

 private:
  void allow(const char* path, uint64_t rights) const;

  Descriptor ruleset_;
  uint64_t handled_rights_ = 0;
  bool needs_proc_self_ = false;
};

}  // namespace warplab
