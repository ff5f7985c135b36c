// What a student uses between two gradings: hint, watch, doctor and the editor.
#include <thread>

#include "base/file_watch.hpp"
#include "grade/score/hints.hpp"
#include "grading.hpp"

namespace warplab {
namespace {

Outcome hint(const std::string& number, const std::string& kernel, const std::string& level = "1") {
  const Submission submission;
  submission.save(number, kernel);
  return warplab({"hint", number, "--from", submission.root(), "--level", level});
}

std::string answer(const std::string& number, const std::string& file) {
  return solution_of(lab_numbered(number), file);
}

TEST(Hint, GivesAwayMoreOnlyWhenAsked) {
  const std::string skeleton = read_file(lab_numbered("2").folder / "kernel.cu");
  EXPECT_THAT(hint("2", skeleton).output, AllOf(HasSubstr("Hint 1 of 3:\n  Do it on paper"),
                                                Not(HasSubstr("Hint 2")), HasSubstr("--level 2")));
  EXPECT_THAT(hint("2", skeleton, "9").output,
              AllOf(HasSubstr("Hint 1 of 3"), HasSubstr("Hint 3 of 3"), Not(HasSubstr("--level"))));
  EXPECT_EQ(hint("2", skeleton, "0").code, 2);
}

TEST(SlowHint, IsLedByTheFirstFinding) {
  EXPECT_THAT(
      hint("2", answer("2", "mistakes/missing_barrier.cu")).output,
      AllOf(testing::StartsWith("error[shared-race]"), HasSubstr("Each level reads what other")));
  EXPECT_THAT(hint("2", read_file(lab_numbered("2").folder / "baseline.cu")).output,
              AllOf(testing::StartsWith("error[rule]"), HasSubstr("Count warps, not threads")));
  EXPECT_THAT(hint("2", "nonsense").output,
              AllOf(HasSubstr("error[build]"), Not(HasSubstr("Hint 1"))));
  EXPECT_THAT(hint("2", answer("2", "kernel.cu")).output, HasSubstr("needs no hint"));
}

TEST(Hint, TurnsToSpeedOnceAllElseIsEarned) {
  for (const Lab& lab : all_labs(find_kit().root)) {
    if (!lab.has_speed()) continue;
    const Hint* chosen = choose_hint(lab, {.results = {20, 20}, .speed_points = {5, 40}});
    ASSERT_NE(chosen, nullptr) << lab.id;
    EXPECT_THAT(chosen->on, Contains("speed")) << lab.id;
  }
}

TEST(FileWatch, WaitsForASaveToSettle) {
  const ScratchFolder folder;
  const fs::path file = folder.path() / "kernel.cu";
  write_file(file, "one");
  const auto first_saved = fs::last_write_time(file);
  FileWatch watch({folder.path() / "absent.cu", file});
  EXPECT_THAT(watch.poll(), IsEmpty());

  fs::remove(file);
  EXPECT_THAT(watch.poll(), IsEmpty());
  write_file(file, "two");
  fs::last_write_time(file, first_saved);
  EXPECT_THAT(watch.poll(), IsEmpty());
  EXPECT_THAT(watch.poll(), ElementsAre(1));

  write_file(file, "two");
  EXPECT_THAT(watch.poll(), IsEmpty());
  EXPECT_THAT(watch.poll(), IsEmpty());
}

bool comes_to_say(const fs::path& log, const std::string& text) {
  for (int tries = 0; tries < 2400; ++tries) {
    if (read_file(log).find(text) != std::string::npos) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return false;
}

TEST(LongWatch, SaysThatAGradeWithAnotherCompilerIsProvisional) {
  if (!find_nvcc()) GTEST_SKIP() << "nvcc is not installed";
  const Submission submission;
  submission.save("2", "");
  const fs::path log = submission.root() / "log";
  write_file(log, "");
  const Process watch(
      {.arguments = {"sh", "-c", R"(exec "$0" watch 2 --quick --frontend nvcc --from . >log 2>&1)",
                     program()},
       .folder = submission.root()});
  EXPECT_TRUE(comes_to_say(log, "the course grades with")) << read_file(log);
}

TEST(SlowWatch, GradesAgainAfterASave) {
  const Submission submission;
  submission.save("2", "");
  const fs::path log = submission.root() / "log";
  write_file(log, "");
  Process watch({.arguments = {"sh", "-c", R"(exec "$0" watch 2 --backend sim --from . >log 2>&1)",
                               program()},
                 .folder = submission.root()});

  ASSERT_TRUE(comes_to_say(log, "Total: 0/100")) << read_file(log);
  submission.save("2", answer("2", "kernel.cu"));
  ASSERT_TRUE(comes_to_say(log, "Running the large cases now")) << read_file(log);
  submission.save("2", answer("2", "mistakes/missing_barrier.cu"));
  ASSERT_TRUE(comes_to_say(log, "shared-race")) << read_file(log);
  submission.save("2", answer("2", "kernel.cu"));
  EXPECT_TRUE(comes_to_say(log, "Total: 100/100")) << read_file(log);
}

TEST(Doctor, TriesAGradingAndNamesWhatIsMissing) {
  const Outcome well = warplab({"doctor"});
  EXPECT_EQ(well.code, 0) << well.output;
  EXPECT_THAT(well.output, HasSubstr("the baseline of 01-scalar-product builds"));

  const Outcome ill = warplab({"doctor"}, {"WARPLAB_CLANG=no-such-clang"});
  EXPECT_EQ(ill.code, 2);
  EXPECT_THAT(ill.output,
              AllOf(HasSubstr("PROBLEM: WARPLAB_CLANG"), HasSubstr("cannot grade yet")));
}

// The diagnostics that an editor would show. `--check` also tries refactorings, which may not
// apply.
std::vector<std::string> complaints_of_clangd(const fs::path& file) {
  const Outcome outcome = run({.arguments = {"clangd", "--check=" + file.string()}});
  EXPECT_THAT(outcome.output, HasSubstr("All checks completed"));
  std::vector<std::string> complaints;
  for (const std::string_view line : split_lines(outcome.output)) {
    if (line.starts_with("E[") && line.find("] Line ") != std::string_view::npos)
      complaints.emplace_back(line);
  }
  return complaints;
}

TEST(SlowEditor, ClangdReadsTheLabsWithNoToolkit) {
  if (!find_program("clangd")) GTEST_SKIP() << "clangd is not installed";
  const fs::path root = find_kit().root;
  const ScratchFolder copy;
  for (const char* part : {"labs", "common", "handouts", ".clangd"})
    fs::copy(root / part, copy.path() / part, fs::copy_options::recursive);

  for (const Lab& lab : all_labs(copy.path())) {
    write_file(lab.folder / "kernel.cu", solution_of(lab));
    EXPECT_THAT(complaints_of_clangd(lab.folder / "kernel.cu"), IsEmpty()) << lab.id;
  }
  const fs::path lesson = copy.path() / "handouts/lesson.cu";
  write_file(
      lesson,
      "#include <warplab/gpu.hpp>\n__global__ void k(int* p) { *p = WARP_SIZE + threadIdx.w; }\n");
  EXPECT_THAT(complaints_of_clangd(lesson), ElementsAre(HasSubstr("no member named 'w'")));
}

}  // namespace
}  // namespace warplab
