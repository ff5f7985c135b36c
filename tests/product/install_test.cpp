// The kit as `meson install` leaves it, and as a shell completes it.
#include "grading.hpp"

namespace warplab {
namespace {

TEST(SlowInstall, WorksFromAnyFolderAfterBeingMoved) {
  const ScratchFolder scratch;
  const fs::path build = program().lexically_normal().parent_path().parent_path().parent_path();
  const Outcome installing =
      run({.arguments = {"meson", "install", "-C", build, "--no-rebuild", "--quiet", "--destdir",
                         scratch.path() / "staged"}});
  ASSERT_TRUE(installing.succeeded()) << installing.output;
  const fs::path prefix = scratch.path() / "my prefix";
  for (const fs::path& file : fs::recursive_directory_iterator(scratch.path() / "staged")) {
    if (file.filename() != "bin") continue;
    fs::rename(file.parent_path(), prefix);
    break;
  }
  const auto installed = [&](const fs::path& folder, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), prefix / "bin/warplab");
    return run({.arguments = arguments,
                .folder = folder,
                .environment = {"WARPLAB_CACHE=",
                                "XDG_CACHE_HOME=" + (scratch.path() / "caches").string()}});
  };

  const Submission work;
  const fs::path kernel = work.save("2", solution_of(lab_numbered("2")));
  EXPECT_THAT(installed(kernel.parent_path(), {"grade", "2", "--quick"}).output,
              HasSubstr("Total: 100/100"));
  EXPECT_TRUE(installed(work.root(), {"explain", "2", "-o", "tree.svg"}).succeeded());
  EXPECT_THAT(installed(scratch.path(), {"grade", "2", "--quick"}).output,
              AllOf(HasSubstr("installed skeletons"), HasSubstr("Total: 0/100")));
  EXPECT_THAT(installed(scratch.path(),
                        {"run", prefix / "share/warplab/handouts/programs/01-lost-update.cu", "--",
                         "plain"})
                  .output,
              HasSubstr("error[global-race]"));
  EXPECT_THAT(installed(scratch.path(), {"doctor"}).output,
              HasSubstr((prefix / "share/warplab").string()));
  EXPECT_TRUE(fs::exists(scratch.path() / "caches/warplab"));

  const Outcome releasing = installed(scratch.path(), {"release", "course", "--labs", "2"});
  EXPECT_TRUE(releasing.succeeded()) << releasing.output;
  EXPECT_TRUE(find_program(scratch.path() / "course/warplab"));
}

std::string offers(const std::vector<std::string>& words) {
  const std::string script =
      R"(source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _warplab "$1"; echo -n "${COMPREPLY[*]}")";
  std::vector<std::string> arguments = {
      "bash",   "-c", script, "bash", find_kit().root / "grader/cli/completions/warplab.bash",
      program()};
  arguments.insert(arguments.end(), words.begin(), words.end());
  return run({.arguments = arguments}).output;
}

TEST(Completion, OffersCommandsOptionsChoicesAndLabs) {
  EXPECT_EQ(offers({"c"}), "class calibrate");
  EXPECT_EQ(offers({"grade", "--so"}), "--solutions");
  EXPECT_EQ(offers({"grade", "--backend", ""}), "auto sim cuda hip");
  EXPECT_EQ(offers({"hint", "02"}), "02-tree-reduction");
  EXPECT_EQ(offers({"class", "in", "--labs", "04"}), "04-warp-scan");
  EXPECT_EQ(offers({"run", ""}), "");  // so that the shell offers files
}

}  // namespace
}  // namespace warplab
