// Finds the compilers on this machine, each only when it is first needed.
#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "toolchain/builder.hpp"

namespace warplab {

// Returns the environment variables that every compiler runs with.
std::vector<std::string> compiler_environment();

struct Compiler {
  enum Family : uint8_t { kHost, kClang, kNvcc, kHipcc };

  Family family = kHost;
  fs::path program;
  std::string name;         // as course.toml would give it: "clang-19" or "nvcc"
  int release = 0;          // of clang: 19
  std::string description;  // "clang 19.1.7"
  std::string identity;     // its path and its whole --version output, for cache keys
  fs::path installation;    // the prefix that holds its own headers
};

// Returns the one that WARPLAB_CLANG names, or else the `preferred` one, such as "clang-19", or
// else any.
std::optional<fs::path> find_clang(const std::string& preferred = "");
std::optional<fs::path> find_nvcc();
std::optional<fs::path> find_hipcc();

// Whether this nvcc can build for an architecture such as "sm_75". Each release of CUDA drops some
// old cards, and does not know later ones.
bool can_target(const fs::path& nvcc, const std::string& architecture);

// Safe to use from several threads. The lookups throw Fault, saying what to install.
class Compilers {
 public:
  Compilers(const Kit& kit, Frontend frontend);

  // The one that course.toml names, or "" if any will do.
  const std::string& course_compiler() const { return course_compiler_; }

  // For the simulator: the user's choice, or else the course's if it is installed, or else any.
  const Compiler& frontend();
  const Compiler& nvcc();
  const Compiler& hipcc();
  const Compiler& host();

  // Links what `frontend` has compiled, with a C++ library that is as new as the headers it read.
  const Compiler& linker_for(const Compiler& frontend);

  const Compiler& for_gpu(const GpuTarget& target) {
    return target.platform == GpuTarget::kHip ? hipcc() : nvcc();
  }

 private:
  struct Slot {
    std::mutex mutex;
    std::optional<Compiler> compiler;
  };

  static const Compiler& find_once(Slot& slot, const std::function<Compiler()>& find);

  bool prefers_nvcc() const;

  Frontend frontend_;
  std::string course_compiler_;
  Slot clang_;
  Slot nvcc_;
  Slot hipcc_;
  Slot host_;
  Slot clangs_linker_;
};

}  // namespace warplab
