// The students' template, and new labs, made from a copy of the kit that a test may edit.
#include <nlohmann/json.hpp>

#include "instructor.hpp"
#include "release/links.hpp"

namespace warplab {
namespace {

TEST_F(SlowInstructor, ReleasesOnlyWhatIsAllowedAndItCanBeBuilt) {
  for (const char* stray : {"labs/02-tree-reduction/mine.cu", "labs/02-tree-reduction/kernel.cu~",
                            "handouts/answers.md", "grader/cli/main.cpp.orig", "exam.md"})
    save(kit / stray, solution_of(lab_numbered("2")));
  succeeding(call({"release", out, "--labs", "2"}));

  expect_no_answers_in(out);
  for (const char* name :
       {"handouts/00-introduction.md", "handouts/programs/00-lesson.hpp", ".clangd",
        "handouts/figures/02-packed-tree.svg", "handouts/programs/02-barrier.cu", ".gitattributes",
        "labs/compile_flags.txt", ".devcontainer/Dockerfile", ".vscode/tasks.json", "LICENSE"})
    EXPECT_TRUE(fs::exists(out / name)) << name;
  for (const fs::path& file : all_files(out)) {
    const std::string name = file.lexically_relative(out);
    EXPECT_THAT(name, Not(testing::ContainsRegex("/0[13-9]-|ci\\.yml|autograde\\.yaml")));
    if (file.extension() != ".md") continue;
    const std::string text = read_file(file);
    for (size_t at = text.find("]("); at != std::string::npos; at = text.find("](", at + 1)) {
      const std::string target = text.substr(at + 2, text.find_first_of("#)", at) - at - 2);
      EXPECT_TRUE(target.starts_with("http") || fs::exists(file.parent_path() / target))
          << name << " links to " << target;
    }
  }
  EXPECT_THAT(read_file(out / "README.md"), HasSubstr("(handouts/02-tree-reduction.md)"));

  const Outcome tests = run_in(out, {"./warplab", "test"});
  EXPECT_EQ(tests.code, 2);
  EXPECT_THAT(tests.output, HasSubstr("has no tests"));
  succeeding(run_in(out, {"tar", "xf", "grader/source.tar.gz"}));
  EXPECT_THAT(succeeding(run_in(out, {"meson", "setup", "build"})), Not(HasSubstr("gtest")));
  succeeding(run_in(out, {"ninja", "-C", "build", "-n", "kit"}));
}

TEST_F(SlowInstructor, ALaterReleaseKeepsWorkAndUpdatesTheRest) {
  save(kit / "common/include/old/gone.hpp", "");
  append(kit / "handouts/00-introduction.md",
         "[One](01-scalar-product.md), [two](02-tree-reduction.md)\n");
  succeeding(call({"release", out, "--labs", "2"}));
  EXPECT_THAT(read_file(out / "handouts/00-introduction.md"), HasSubstr("\nOne, [two]"));
  write_file(out / kLab2, "my work");
  write_file(out / "notes.txt", "my notes");
  const fs::path answers = (out / kLab2).replace_filename("answers.md");
  EXPECT_THAT(read_file(answers), HasSubstr("## Question 5\n\n> Is a barrier needed"));
  write_file(answers, "my answers");
  write_file(out / "handouts/programs/02-barrier.cu", "my experiment");
  fs::remove_all(kit / "common/include/old");
  for (const char* name : {"handouts/programs/02-barrier.cu", "grader/cli/main.cpp"})
    append(kit / name, "// newer\n");

  EXPECT_THAT(succeeding(call({"release", out, "--labs", "1"})),
              AllOf(HasSubstr("02-barrier.cu; to take"), Not(HasSubstr("kernel.cu"))));
  EXPECT_EQ(read_file(out / kLab2), "my work");
  EXPECT_EQ(read_file(answers), "my answers");
  EXPECT_EQ(read_file(out / "notes.txt"), "my notes");
  EXPECT_EQ(read_file(out / "handouts/programs/02-barrier.cu"), "my experiment");
  EXPECT_THAT(read_tar_gz(out / "grader/source.tar.gz")["grader/cli/main.cpp"].bytes,
              HasSubstr("// newer"));
  EXPECT_FALSE(fs::exists(out / "common/include/old"));
  EXPECT_THAT(read_file(out / "handouts/00-introduction.md"),
              AllOf(HasSubstr("(01-scalar-product.md)"), HasSubstr("(02-tree-reduction.md)")));

  // An update with no --labs adds none, and takes none away even if the kit has dropped it.
  fs::remove_all(kit / "labs/01-scalar-product");
  EXPECT_THAT(succeeding(call({"release", out})),
              HasSubstr("holds 01-scalar-product, 02-tree-reduction ("));
  EXPECT_TRUE(fs::exists(out / "labs/01-scalar-product/lab.toml"));
  EXPECT_FALSE(fs::exists(out / kLab4));
}

TEST_F(SlowInstructor, IsRefusedFoldersThatAreNotItsOwn) {
  save(out / "thesis.tex", "years of work");
  EXPECT_THAT(refusal({"release", out}), HasSubstr("is not empty"));
  EXPECT_EQ(all_files(out).size(), 1);
  EXPECT_THAT(refusal({"release", "."}), HasSubstr("the kit itself"));
  EXPECT_THAT(refusal({"release", "labs/new"}), HasSubstr("the kit itself"));
  EXPECT_THAT(refusal({"release", out / "thesis.tex"}), HasSubstr("not a folder"));
  EXPECT_THAT(refusal({"release", "--gradescope", out / "thesis.tex"}), HasSubstr(".zip"));
  EXPECT_THAT(refusal({"release", "../a/", "--classroom50", "../a/b"}),
              HasSubstr("inside each other"));
  EXPECT_THAT(refusal({"release"}), HasSubstr("name a folder"));

  // A student's clone may hold anything.
  const fs::path clone = scratch.path() / "clone";
  succeeding(call({"release", clone, "--labs", "1"}));
  EXPECT_THAT(refusal({"release", "--classroom50", clone}), HasSubstr("no Classroom 50 bundle"));
  fs::remove_all(clone / "docs");
  fs::create_directory_symlink(out, clone / "docs");
  EXPECT_THAT(refusal({"release", clone}), HasSubstr("should be a plain folder"));
  EXPECT_EQ(all_files(out).size(), 1);
  append(clone / ".warplab-release", "0123456789abcdef ../thesis.tex\n");
  EXPECT_THAT(refusal({"release", clone}), HasSubstr("damaged"));
}

TEST_F(SlowInstructor, IsStoppedFromReleasingAnAnswerAsASkeleton) {
  write_file(kit / kLab2, solution_of(lab_numbered("2")));
  EXPECT_THAT(refusal({"release", out, "--labs", "2"}), HasSubstr("kernel.cu scores 100/100"));
  EXPECT_FALSE(fs::exists(out));
  EXPECT_THAT(succeeding(call({"release", out, "--labs", "2", "--head-start"})),
              HasSubstr("warning: labs/02-tree-reduction/kernel.cu"));
  EXPECT_EQ(read_file(out / kLab2), read_file(kit / kLab2));
}

TEST_F(LongInstructor, IsWarnedOfBaselinesThatGiveAnAnswerAway) {
  for (const char* lab : {"01-scalar-product", "04-warp-scan"}) fs::remove_all(kit / "labs" / lab);
  const std::string output =
      succeeding(call({"release", "--classroom50", out, "--labs", "3", "5"}));
  EXPECT_THAT(output, HasSubstr("03-subgroup-reduction/baseline.cu gives away 02-tree-reduction: "
                                "handed in there, it scores"));
  EXPECT_THAT(output, HasSubstr("05-global-reduction/baseline.cu gives away 02-tree-reduction"));
  EXPECT_THAT(output, Not(HasSubstr("gives away 03")));
}

TEST_F(SlowInstructor, GetsANewLabThatVerifiesAndIsReleased) {
  EXPECT_THAT(refusal({"new-lab", "../Up"}), HasSubstr("lower-case"));
  EXPECT_THAT(refusal({"new-lab", "2-other"}), HasSubstr("already labs/02-tree-reduction"));
  EXPECT_THAT(refusal({"new-lab", "warp-scan"}), HasSubstr("already labs/04-warp-scan"));
  for (const fs::path& lab : std::vector<fs::path>(fs::directory_iterator(kit / "labs"), {})) {
    if (lab.filename() != "02-tree-reduction") fs::remove_all(lab);
  }

  succeeding(call({"new-lab", "next-door"}));
  EXPECT_THAT(succeeding(call({"verify", "3", "--quick"})), HasSubstr("4 of 4 answers"));
  const std::string timed = call({"grade", "3", "--baseline"}).output;
  const size_t line = timed.find("baseline_microseconds = ");
  ASSERT_NE(line, std::string::npos) << timed;
  EXPECT_THAT(read_file(kit / "labs/03-next-door/lab.toml"),
              HasSubstr(timed.substr(line, timed.find('\n', line) - line)));

  EXPECT_THAT(refusal({"release", out, "--labs", "3"}),
              HasSubstr("still the one that new-lab wrote"));
  append(kit / "handouts/03-next-door.md", "2. Why is yours fast?\n");
  EXPECT_THAT(succeeding(call({"release", out, "--labs", "3"})), Not(HasSubstr("labs/")));
  EXPECT_THAT(read_file(out / "handouts/03-next-door.md"), HasSubstr("# Lab 3: Next door"));
  EXPECT_TRUE(fs::exists(out / "labs/03-next-door/kernel.cu"));

  const fs::path settings = kit / "labs/03-next-door/lab.toml";
  write_file(settings, replace_all(read_file(settings), "microseconds = ", "microseconds = 999"));
  EXPECT_THAT(call({"verify", "3", "--quick"}).output, HasSubstr("lab.toml is out of date"));
}

// The transpose is not square and has a rule on bank conflicts. The compaction has no speed.
TEST_F(LongInstructor, GetsAStartForA2dProblemAndForAResultInAnyOrder) {
  succeeding(call({"new-lab", "turn", "--start", "2d"}));
  succeeding(call({"new-lab", "keep", "--start", "any-order"}));
  succeeding(call({"new-lab", "plain"}));
  EXPECT_THAT(succeeding(call({"verify", "7", "8", "9"})), HasSubstr("12 of 12 answers"));
  const std::string skeleton = read_file(kit / "labs/07-turn/kernel.cu");

  const auto grade_as = [&](const std::string& id, const std::string& text) {
    save(kit / "labs" / id / "kernel.cu", text);
    return call({"grade", id, "--quick"}).output;
  };
  EXPECT_THAT(grade_as("07-turn", read_file(kit / "solutions/07-turn/mistakes/unpadded_tile.cu")),
              AllOf(HasSubstr("for each element, but this lab allows at most 0.1"),
                    HasSubstr("tile[x][y]")));
  const std::string compaction = read_file(kit / "solutions/08-keep/kernel.cu");
  EXPECT_THAT(grade_as("08-keep", edited(compaction, "first + place", "first + kept - 1 - place")),
              AllOf(HasSubstr("100/100"), Not(HasSubstr("speed"))));
  EXPECT_THAT(grade_as("08-keep", edited(compaction, "place] = value", "place] = value | 1")),
              HasSubstr("is among the first"));

  // The electives with the same numbers stay out of a release.
  save(kit / "labs/07-turn/kernel.cu", skeleton);
  append(kit / "handouts/07-turn.md", "2. Why is yours fast?\n");
  succeeding(call({"release", out, "--labs", "7"}));
  EXPECT_TRUE(fs::exists(out / "handouts/07-turn.md"));
  for (const fs::path& file : fs::recursive_directory_iterator(out))
    EXPECT_THAT(file.string(), Not(HasSubstr("07-histogram")));
}

class SlowOwnAssignment : public SlowInstructor {
 protected:
  void SetUp() override {
    SlowInstructor::SetUp();
    for (const fs::path& lab : std::vector<fs::path>(fs::directory_iterator(kit / "labs"), {}))
      fs::remove_all(lab);
    for (const char* folder : {"labs", "solutions"})
      fs::copy(kit / "tests/assignments" / folder, kit / folder, fs::copy_options::recursive);
  }

  // It is right but for the hidden case.
  std::string naive_softmax() const {
    return edited(read_file(kit / "solutions/softmax/kernel.cu"), "top = warp_max(row, columns);",
                  "top = fmaxf(0, warp_max(row, columns));");
  }
};

TEST_F(SlowOwnAssignment, HasItsHiddenCasesOnlyOnGradescope) {
  if (!find_program("unzip")) GTEST_SKIP() << "unzip is not installed";
  const fs::path bundle = scratch.path() / "bundle";
  const fs::path site = scratch.path() / "gradescope";
  make_folders(site);
  EXPECT_THAT(succeeding(call({"release", out, "--classroom50", bundle, "--gradescope",
                               site / "it.zip", "--labs", "softmax", "vector-add"})),
              HasSubstr("grades softmax without its hidden cases"));
  EXPECT_TRUE(fs::exists(out / "labs/softmax/data/logits1.txt"));
  EXPECT_THAT(read_file(out / "README.md"), HasSubstr("100, with hidden cases"));
  for (const fs::path& copy : {out, bundle}) {
    for (const fs::path& file : all_files(copy))
      EXPECT_EQ(read_file(file).find("-731.25"), std::string::npos) << file;
    EXPECT_FALSE(fs::exists(copy / "solutions") || fs::exists(copy / "kit/solutions"));
  }

  succeeding(run_in(site, {"unzip", "-q", "it.zip", "-d", "source"}));
  save(site / "submission/softmax.cu", naive_softmax());
  save(site / "submission/vector-add.cu", "This does not build, and its lab has no baseline.");
  succeeding(run_in(site, {site / "source/run_autograder"}, {"AUTOGRADER=" + site.string()}));
  const nlohmann::json results = nlohmann::json::parse(read_file(site / "results/results.json"));
  EXPECT_EQ(results["score"], 55);
  EXPECT_EQ(results["tests"][1]["name"], "softmax: softmax");
  EXPECT_THAT(results.dump(),
              AllOf(HasSubstr("a hidden case shows this"), Not(HasSubstr("file = 2"))));
}

TEST_F(SlowOwnAssignment, HasItsPartsAndHiddenCasesInTheGradebook) {
  save(scratch.path() / "class/ann/labs/softmax/kernel.cu", naive_softmax());
  const Outcome outcome =
      call({"class", scratch.path() / "class", "--out", out, "--labs", "softmax"});
  ASSERT_EQ(outcome.code, 1) << outcome.output;
  EXPECT_THAT(
      read_file(out / "gradebook.csv"),
      AllOf(HasSubstr(",softmax,softmax: row maxima,softmax: softmax,"), HasSubstr(",55,30,25,")));
  EXPECT_THAT(read_file(out / "details.csv"), HasSubstr("row maxima: 30/30 | softmax: 25/70"));
  EXPECT_THAT(read_file(out / "feedback/ann.txt"),
              AllOf(HasSubstr("softmax: 25/70"), HasSubstr("hidden cases: one is wrong"),
                    Not(HasSubstr("file = 2"))));
}

TEST_F(SlowOwnAssignment, IsNotReleasedWithoutAFileThatItsCasesOpen) {
  const fs::path cases = kit / "labs/softmax/cases.cpp";
  save(kit / "labs/softmax/table.txt", "1");
  write_file(cases, edited(read_file(cases), "  const Span<float> in",
                           "  FILE* table = fopen(\"labs/softmax/table.txt\", \"r\");\n"
                           "  fgetc(table), fclose(table);\n  const Span<float> in"));
  succeeding(call({"grade", "softmax", "--solutions", "--quick"}));
  EXPECT_THAT(
      refusal({"release", out, "--labs", "softmax"}),
      AllOf(HasSubstr("in fill_inputs of its cases.cpp"), HasSubstr("not released: table.txt")));
  EXPECT_FALSE(fs::exists(out));
}

TEST_F(LongInstructor, LearnsFromMutantsThatTheCasesAreWeak) {
  const fs::path cases = kit / "labs/02-tree-reduction/cases.cpp";
  write_file(cases,
             edited(read_file(cases), "add_sum_cases(cases, Launcher::kHarness, 1 << 26);",
                    "for (Tier tier : {Tier::kChecked, Tier::kTimed})"
                    "  cases.add(tier, {{\"n\", 512}, values_parameter(Values::kWideIntegers)});"));
  write_file(cases, edited(read_file(cases), "void state_domain(", "void unused("));
  EXPECT_THAT(
      succeeding(call({"verify", "--mutants", "2"})),
      AllOf(HasSubstr("kernel.cu:11: `<` in column 15 becomes `<=`"),
            HasSubstr("The lab has no state_domain"), Not(HasSubstr("the statement is dropped"))));
}

TEST_F(SlowInstructor, KeepsTheSettingsOfTheFirstReleaseAndIsToldHowToUpgradeItsLabs) {
  succeeding(run_in(kit, {"tar", "xf", "tests/releases/0.1.0.tar.gz", "course.toml", "profiles"}));
  const std::vector<std::string> grade = {"grade", "2", "--solutions", "--quick"};
  EXPECT_THAT(call(grade).output, HasSubstr("100/100"));

  succeeding(run_in(kit, {"tar", "xf", "tests/releases/0.1.0.tar.gz", "labs/02-tree-reduction"}));
  const Outcome outcome = call(grade);
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.output, HasSubstr("To upgrade this one, set `format = 2`"));
}

TEST(Links, AreRemovedOnlyWhereTheyAreDead) {
  const std::string live = "[a](b.md#x) [up](../top.md) [dir](sub/) [web](https://x.y) `t[i](z)` ";
  FileTree files = {{"docs/a.md", {live + "[`c[0]`](c.md) ![alt](no.svg) [s](su)"}},
                    {"docs/b.md", {}},
                    {"docs/sub/file", {}},
                    {"top.md", {}}};
  remove_dead_links(files);
  EXPECT_EQ(files["docs/a.md"].bytes, live + "`c[0]` alt s");
}

}  // namespace
}  // namespace warplab
