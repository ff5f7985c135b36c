// What a student gets in the template: a grader that is already built, and a notebook.
#include <nlohmann/json.hpp>

#include "instructor.hpp"

namespace warplab {
namespace {

std::string package_of(const std::string& processor, const std::string& main_source) {
  const fs::path top = "warplab-0.2.0-" + processor;
  return to_tar_gz({{top / "bin/warplab", {"for " + processor}},
                    {top / "lib/warplab/libwarplab_runtime.a", {"runtime"}},
                    {top / "share/warplab/grader/cli/main.cpp", {main_source}}});
}

TEST_F(SlowInstructor, GivesStudentsASmallTemplateThatGradesWithoutABuild) {
  EXPECT_THAT(succeeding(call({"release", out, "--labs", "2"})),
              AllOf(HasSubstr("own grader is shipped"), HasSubstr("will have to compile")));
  const std::vector<fs::path> files = all_files(out);
  uintmax_t bytes = 0;
  for (const fs::path& file : files) bytes += fs::file_size(file);
  EXPECT_LT(files.size(), 150);
  EXPECT_LT(bytes, 10'000'000);

  write_file(out / kLab2, solution_of(lab_numbered("2"), "mistakes/missing_barrier.cu"));
  EXPECT_THAT(run_in(out, {"./warplab", "grade", "2", "--quick"}).output,
              AllOf(HasSubstr("shared-race"), Not(HasSubstr("building"))));

  fs::resize_file(out / "grader/source.tar.gz", 1000);
  const Outcome damaged = run_in(out, {"./warplab", "grade", "2"});
  EXPECT_EQ(damaged.code, 2);
  EXPECT_THAT(damaged.output, HasSubstr("cannot unpack grader/source.tar.gz"));
}

TEST_F(SlowInstructor, ShipsOnlyPackagesOfTheseSources) {
  const fs::path named = scratch.path() / "named.tar.gz";
  const std::vector<std::string> with_named = {"release", out, "--labs", "2", "--package", named};
  save(named, "<html>Not Found</html>");
  EXPECT_THAT(refusal(with_named), HasSubstr("cannot unpack"));
  save(named, to_tar_gz({{"thesis.tex", {"years of work"}}}));
  EXPECT_THAT(refusal(with_named), HasSubstr("does not come from `warplab package`"));
  save(named, package_of("x86_64", "older"));
  EXPECT_THAT(refusal(with_named), HasSubstr("built from another grader/cli/main.cpp"));
  EXPECT_FALSE(fs::exists(out));

  for (const std::string processor : {"x86_64", "aarch64"}) {
    save(kit / ("dist/warplab-0.2.0-" + processor + ".tar.gz"),
         package_of(processor, read_file(kit / "grader/cli/main.cpp")));
  }
  EXPECT_THAT(succeeding(call({"release", out, "--labs", "2"})), Not(HasSubstr("compile")));
  EXPECT_EQ(read_tar_gz(out / "grader/aarch64.tar.gz")["grader/cli/warplab"].bytes, "for aarch64");

  append(kit / "grader/cli/main.cpp", "// newer\n");
  EXPECT_THAT(succeeding(call({"release", out})), HasSubstr("so it is left out"));
}

// In the first release, a template held the grader's sources as loose files.
TEST_F(SlowInstructor, UpdatesATemplateOfTheFirstRelease) {
  save(out / "grader/cli/main.cpp", "a");
  save(out / "common/simulator/clang/cuda.h", "a");
  save(out / "meson.build", "a");
  save(out / "warplab", "a");
  save(out / kLab2, "my work");
  save(out / "build/build.ninja", "stale");
  std::string record = "format 1\nkind student template\nlab 02-tree-reduction\n";
  for (const std::string name :
       {"grader/cli/main.cpp", "common/simulator/clang/cuda.h", "meson.build", "warplab", kLab2})
    record += "af63dc4c8601ec8c " + name + "\n";  // the checksum of "a"
  save(out / ".warplab-release", record);

  EXPECT_THAT(succeeding(call({"release", out})), HasSubstr("3 removed"));
  EXPECT_EQ(read_file(out / kLab2), "my work");
  EXPECT_FALSE(fs::exists(out / "grader/cli") || fs::exists(out / "common/simulator"));
  EXPECT_THAT(run_in(out, {"./warplab", "grade", "--quick"}).output,
              AllOf(HasSubstr("0/100"), Not(HasSubstr("building"))));
}

TEST_F(SlowInstructor, GivesStudentsANotebookThatSavesGradesAndDraws) {
  succeeding(call({"release", out, "--labs", "2"}));
  const nlohmann::json cells = nlohmann::json::parse(read_file(out / "labs.ipynb")).at("cells");
  ASSERT_EQ(cells.size(), 5);
  EXPECT_EQ(cells[3]["source"], "%%lab 02-tree-reduction\n" + read_file(kit / kLab2));

  write_file(out / kLab2, "work from an editor");
  const std::string answer = solution_of(lab_numbered("2"));
  const std::string output = succeeding(run_in(out, {"python3", "-c",
                                                     "import sys, warplab_notebook as cells\n"
                                                     "cells.lab('9', '')\n"
                                                     "cells.lab('2 --quick', sys.argv[1])\n"
                                                     "print(cells.explain('2')._repr_html_()[:40])",
                                                     answer}));
  EXPECT_THAT(output, AllOf(HasSubstr("Name one of these labs"), HasSubstr("100/100"),
                            HasSubstr("<iframe srcdoc=\"&lt;!")));
  EXPECT_EQ(read_file(out / kLab2), answer);
  std::string kept;
  for (const fs::path& file : all_files(out / ".cache/notebook")) kept += read_file(file);
  EXPECT_THAT(kept, HasSubstr("work from an editor"));
}

}  // namespace
}  // namespace warplab
