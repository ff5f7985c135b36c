// The simulator is a library whose includes go one way.
#include <regex>

#include "../support.hpp"

namespace warplab {
namespace {

TEST(Layers, IncludeOnlyThoseBelowThem) {
  // The simulator's own folders follow those of the kit that it may use.
  const std::vector<std::string> order = {"base",   "runtime", "ptx",      "ir",    "passes",
                                          "decode", "exec",    "checkers", "ptxas", "cost",
                                          "trace",  "device",  "host"};
  const std::regex include(R"(#include "(?:simulator/)?(\w+)/)");
  const fs::path root = find_kit().root / "grader/simulator";
  size_t includes = 0;
  for (const fs::path& file : fs::recursive_directory_iterator(root)) {
    if (file.extension() != ".cpp" && file.extension() != ".hpp") continue;
    const auto own = std::ranges::find(order, file.lexically_relative(root).begin()->string());
    ASSERT_NE(own, order.end()) << file;
    const std::string text = read_file(file);
    for (std::sregex_iterator found(text.begin(), text.end(), include), end; found != end;
         ++found, ++includes) {
      EXPECT_LE(std::ranges::find(order, found->str(1)), own) << file << ": " << found->str();
    }
  }
  EXPECT_GT(includes, 100U);
}

}  // namespace
}  // namespace warplab
