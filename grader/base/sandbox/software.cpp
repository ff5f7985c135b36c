#include "base/sandbox/software.hpp"

#include <set>

#include "base/sandbox/environment.hpp"
#include "base/variables.hpp"

namespace warplab {
namespace {

// Only these folders of an installation are readable, since its prefix may be somebody's home,
// whose share/ or src/ may hold the course. The later ones belong to CUDA, ROCm and conda.
constexpr const char* kInstallationFolders[] = {"bin",
                                                "lib",
                                                "lib32",
                                                "lib64",
                                                "libexec",
                                                "include",
                                                "share/perl",
                                                "share/perl5",
                                                "nvvm",
                                                "targets",
                                                "compat",
                                                "llvm",
                                                "amdgcn",
                                                "hip",
                                                "share/hip",
                                                "x86_64-conda-linux-gnu",
                                                "aarch64-conda-linux-gnu"};

void add_installation(std::vector<fs::path>& folders, const fs::path& prefix) {
  for (const char* part : kInstallationFolders) folders.push_back(prefix / part);
}

}  // namespace

std::vector<fs::path> installation_paths(const fs::path& program) {
  std::error_code error;
  const fs::path folder = fs::canonical(program, error).parent_path();
  std::vector<fs::path> parts = {program};
  if (folder.filename() == "bin") add_installation(parts, folder.parent_path());
  return parts;
}

std::vector<fs::path> software_folders() {
  std::set<fs::path> prefixes = {"/", "/usr", "/usr/local", "/usr/local/cuda", "/opt/rocm"};
  for (const fs::path& folder : folders_in_variable("PATH")) {
    if (folder.filename() == "bin") prefixes.insert(folder.parent_path());
  }
  for (const char* name : {"CUDA_HOME", "ROCM_PATH", "CONDA_PREFIX"}) {
    for (const fs::path& prefix : folders_in_variable(name)) prefixes.insert(prefix);
  }

  std::vector<fs::path> folders;
  for (const fs::path& prefix : prefixes) add_installation(folders, prefix);
  // A program needs the C++ library of the clang that built it.
  if (const std::optional<fs::path> clang = find_program(variable_or("WARPLAB_CLANG"))) {
    for (const fs::path& part : installation_paths(*clang)) folders.push_back(part);
  }
  for (const char* name : {"LD_LIBRARY_PATH", "WARPLAB_READABLE"}) {
    for (const fs::path& folder : folders_in_variable(name)) folders.push_back(folder);
  }
  // A relative entry would expose whichever folder the grader was started in.
  std::erase_if(folders, [](const fs::path& folder) { return folder.is_relative(); });
  return folders;
}

}  // namespace warplab
