// Releases in a scratch folder, and the shell commands that users and platforms run in them.
#pragma once

#include "../product/grading.hpp"
#include "base/archives.hpp"

namespace warplab {

constexpr const char* kLab2 = "labs/02-tree-reduction/kernel.cu";
constexpr const char* kLab4 = "labs/04-warp-scan/kernel.cu";

// All copies share the kit's cache of builds, which saves most of the time.
inline Outcome run_in(const fs::path& folder, std::vector<std::string> arguments,
                      std::vector<std::string> environment = {}) {
  environment.push_back("WARPLAB_CACHE=" + find_kit().cache.string());
  arguments.insert(arguments.begin(), environment.begin(), environment.end());
  arguments.insert(arguments.begin(), "env");
  return run({.arguments = std::move(arguments), .folder = folder});
}

// Expects success, and returns the output.
inline std::string succeeding(const Outcome& outcome) {
  EXPECT_TRUE(outcome.succeeded()) << outcome.output;
  return outcome.output;
}

inline void save(const fs::path& file, const std::string& bytes) {
  make_folders(file.parent_path());
  write_file(file, bytes);
}

// Makes a copy of the checkout look built, so that its launcher compiles nothing. That takes the
// two built files, and the fingerprint of the sources, which the launcher's own function computes.
inline void fake_build(const fs::path& copy) {
  for (const auto& [from, to] :
       {std::pair{program(), "build/grader/cli/warplab"},
        std::pair{find_kit().runtime_library, "build/common/runtime/libwarplab_runtime.a"}}) {
    make_folders((copy / to).parent_path());
    fs::copy_file(from, copy / to);
  }
  const std::string launcher = read_file(copy / "warplab");
  const size_t start = launcher.find("fingerprint() (");
  const std::string function = "is_released() { false; }\n" +
                               launcher.substr(start, launcher.find("\n)\n", start) + 3 - start);
  write_file(copy / "build/.sources",
             succeeding(run_in(copy, {"bash", "-c", function + "fingerprint"}, {"root=."})));
}

inline std::vector<fs::path> all_files(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files.push_back(entry.path());
  }
  return files;
}

// Looks for each secret file by its longest line that is not also in a lab or a handout.
inline void expect_no_answers_in(const fs::path& folder) {
  const auto text_under = [](const fs::path& top) {
    std::string text;
    for (const fs::path& file : all_files(top)) {
      text += read_file(file);
      if (file.extension() != ".gz") continue;
      for (const auto& [name, member] : read_tar_gz(file)) text += member.bytes;
    }
    return text;
  };
  const fs::path root = find_kit().root;
  const std::string released = text_under(folder);
  const std::string public_text = text_under(root / "labs") + text_under(root / "handouts");
  int sought = 0;
  for (const char* secrets :
       {"solutions", "templates/lab/reduction/solutions", "templates/lab/2d/solutions",
        "templates/lab/any-order/solutions", "bench/variants"}) {
    for (const fs::path& file : all_files(root / secrets)) {
      const std::string text = read_file(file);
      std::string_view telltale;
      for (const std::string_view line : split_lines(text)) {
        if (line.size() > telltale.size() && public_text.find(line) == std::string::npos)
          telltale = line;
      }
      if (telltale.size() < 40) continue;
      ++sought;
      EXPECT_EQ(memmem(released.data(), released.size(), telltale.data(), telltale.size()), nullptr)
          << file << ": " << telltale;
    }
  }
  EXPECT_GT(sought, 100);
  for (const char* name : {"solutions", "tests", "bench", "templates", ".git", "build", ".cache"}) {
    EXPECT_FALSE(fs::exists(folder / name)) << name;
    EXPECT_FALSE(fs::exists(folder / "kit" / name)) << name;
  }
}

}  // namespace warplab
