// warplab explain as a user meets it: the command, its page in a real browser, and the figures.
#include <unistd.h>

#include "../browser.hpp"
#include "../product/grading.hpp"
#include "base/markup.hpp"

namespace warplab {
namespace {

using testing::ContainsRegex;
using testing::EndsWith;
using testing::StartsWith;

fs::path here() { return find_kit().root / "tests/explain"; }

Outcome explain_in(const ScratchFolder& folder, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {program().string(), "explain"});
  return run({.arguments = std::move(arguments), .folder = folder.path()});
}

class SlowBrowser : public testing::Test {
 protected:
  void SetUp() override {
    if (!find_browser()) GTEST_SKIP() << "chromium is not installed";
  }

  // Runs the driver in the page, and returns its report. Angle brackets come back as entities.
  std::map<std::string, std::string> drive(const std::string& page, bool dark,
                                           const char* driver = "drive.js") const {
    const auto script = [](const char* name) {
      return "<script>" + read_file(here() / name) + "</script>";
    };
    const fs::path driven = folder_.path() / "driven.html";
    write_file(driven, edited(read_file(folder_.path() / page), "<body>",
                              "<body>" + script("watch_errors.js")) +
                           script(driver));
    const std::string markup = open_in_browser(driven, dark, "1280,720");
    std::map<std::string, std::string> seen = facts_in(markup);
    EXPECT_EQ(seen["problems"], "none") << markup.substr(0, 2000);
    if (std::string_view(driver) == "drive.js") {
      EXPECT_EQ(seen["links"], "0");
      EXPECT_EQ(seen["intruders"], "0");
    }
    return seen;
  }

  const ScratchFolder& folder() const { return folder_; }

 private:
  ScratchFolder folder_;
};

TEST_F(SlowBrowser, StepsByKeyboardThroughARacyProgramWhoseTextLooksLikeMarkup) {
  const std::string name = "<img id=intruder> & @data@.cu";
  fs::copy_file(here() / "programs/markup.cu", folder().path() / name);
  const Outcome outcome = explain_in(folder(), {name, "--view", "warp", "-o", "page.html"});
  ASSERT_EQ(outcome.code, 1) << outcome.output;
  std::map<std::string, std::string> seen = drive("page.html", false);

  EXPECT_EQ(seen["heading"], escape_markup(name));
  EXPECT_THAT(seen["first line"], AllOf(StartsWith("// &lt;/script&gt;&lt;script&gt;"),
                                        EndsWith("&lt;!-- @data@ &amp;amp;")));
  EXPECT_THAT(seen["picture"], StartsWith("Warp 0 in block 0 of swap_pairs&lt;img&lt;int&gt;"));
  EXPECT_THAT(seen["finding"], HasSubstr("thread 1 reads s[0] while thread 0 writes it"));
  EXPECT_EQ(seen["race label"], "race 1: thread 1 reads s[0] while thread 0 writes it");
  EXPECT_EQ(seen["colours"], "rgb(243, 245, 248) rgb(255, 255, 255)");

  EXPECT_EQ(seen["start"],
            "Warp | Step 3 of 4 | row 2 | line 10 | Thread 1 reads s[0] = 0 (written by thread 0 "
            "in step 1); writes out[1] ← 0.");
  EXPECT_EQ(seen["r"], "Fault | Finding 1 | row -1 | line 10 | thread 1 of block 0: reads s[0].");
  EXPECT_EQ(seen["Home"], "Warp | Step 1 of 4 | row 0 | line 8 | Thread 0 writes s[0] ← 0.");
  EXPECT_EQ(seen["ArrowUp"], seen["Home"]);
  EXPECT_EQ(seen["ArrowDown"], "Warp | Step 2 of 4 | row 1 | line 9 | Thread 0 waits.");
  EXPECT_EQ(seen["ArrowDown ArrowRight"], seen["start"]);
  EXPECT_THAT(seen["w"], HasSubstr("Thread 32 reads s[33] = 330"));
  EXPECT_THAT(seen["End"], StartsWith("Warp | Step 4 of 4"));
  EXPECT_THAT(seen["v v v"], StartsWith("Launches | Launch 1 of 2 | row 0 | line 19"));
  EXPECT_THAT(seen["v Home"], StartsWith("Block | Step 1 of 4"));
  EXPECT_THAT(seen["from the menu"], StartsWith("Block | Step 2 of 4"));
  EXPECT_EQ(seen["zoom"], "1.5");

  seen = drive("page.html", false, "history.js");
  EXPECT_THAT(seen["left"], StartsWith("Memory Step 1 of 4"));
  EXPECT_EQ(seen["reloaded"], seen["left"]);
  EXPECT_THAT(seen["back"], StartsWith("Warp Step 4 of 4"));
}

TEST_F(SlowBrowser, ShowsATilesBanksAndAnAccesssSectors) {
  const auto with_padding = [&](const std::string& columns) {
    const Outcome outcome = explain_in(folder(), {(here() / "programs/transpose.cu").string(), "-D",
                                                  "PADDING=" + columns, "-o", "page.html"});
    EXPECT_EQ(outcome.code, 0) << outcome.output;
    return drive("page.html", false);
  };
  const std::string coalesced = "4 sectors: 128 bytes move, and 128 are used";
  std::map<std::string, std::string> seen = with_padding("0");
  EXPECT_THAT(seen["start"], AllOf(StartsWith("Memory | Step 3 of 3"),
                                   HasSubstr("Thread (0, 0) reads tile[0][0]")));
  EXPECT_EQ(seen["costs"], "Bank conflict: 32 passes, where 1 would do | " + coalesced);
  EXPECT_EQ(seen["cells"], "96 64 992");
  EXPECT_EQ(seen["first costs"],
            "32 sectors: 1024 bytes move, and 128 are used | No bank conflict: 1 pass");

  seen = with_padding("1");
  EXPECT_EQ(seen["costs"], "No bank conflict: 1 pass | " + coalesced);
  EXPECT_EQ(seen["cells"], "96 0 992");
}

using LongBrowser = SlowBrowser;

TEST_F(LongBrowser, OpensWithEveryShippedMistakeInSightAndLegible) {
  int pages = 0;
  for (const Lab& lab : all_labs(find_kit().root)) {
    const fs::path mistakes = find_kit().root / "solutions" / lab.id / "mistakes";
    for (const fs::path& file : fs::directory_iterator(mistakes)) {
      SCOPED_TRACE(file);
      const std::vector<Finding> findings = grade(lab, read_answer(file)).findings;
      if (!has_errors(findings) || findings[0].sites.empty()) continue;
      explain_in(folder(), {file.string(), "-o", "page.html"});
      EXPECT_LT(fs::file_size(folder().path() / "page.html"), 3'000'000);
      std::map<std::string, std::string> seen = drive("page.html", false, "glance.js");
      fs::remove(folder().path() / "page.html");
      ++pages;

      const Finding& finding = findings[0];
      EXPECT_THAT(seen["finding"], HasSubstr(name_of(finding.kind)));
      EXPECT_THAT(finding.sites,
                  Contains(testing::Field(&SourceLine::line, std::stoi(seen["line"]))));
      EXPECT_EQ(seen["in sight"], "true");
      EXPECT_GE(std::stod(seen["smallest label"]), 11);
      if (!finding.is_race() || !finding.cited_steps) continue;
      EXPECT_THAT(
          seen["blamed"],
          testing::MatchesRegex("(reads|writes|atomic on) .* [|] (reads|writes|atomic on) .*"));
    }
  }
  EXPECT_GE(pages, 25);
}

TEST_F(SlowBrowser, ShowsALabsLaunchesAndItsCountersBesideTheBaselinesInTheDark) {
  const Outcome outcome = explain_in(folder(), {"5", "--solution"});
  ASSERT_EQ(outcome.code, 0) << outcome.output;
  EXPECT_THAT(outcome.output, HasSubstr("explain-05-global-reduction.html"));
  EXPECT_THAT(read_file(folder().path() / "explain-05-global-reduction.html"),
              AllOf(Not(HasSubstr("url(")), Not(HasSubstr("@import")), Not(HasSubstr("https:"))));
  std::map<std::string, std::string> seen = drive("explain-05-global-reduction.html", true);
  EXPECT_EQ(seen["picture"], "2 launches");
  EXPECT_THAT(seen["ArrowDown"], StartsWith("Launches | Launch 2 of 2 | row 1"));
  EXPECT_THAT(seen["counters"], ContainsRegex("This code: .* modelled, in 2 launches . "
                                              "The baseline: .* modelled, in 4 launches"));
  EXPECT_THAT(seen["kernel"],
              ContainsRegex("partial_sums.*limited by memory bandwidth.*About [0-9]+ "
                            "registers a thread. Occupancy is 100%"));
  EXPECT_THAT(seen["chosen row"], ContainsRegex(R"(sum \+= in\[i\]; . [89][0-9]%)"));
  EXPECT_THAT(seen["ptx"], HasSubstr("ld.global"));
  EXPECT_THAT(seen["nsight"], HasSubstr("l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"));
  EXPECT_EQ(seen["colours"], "rgb(8, 11, 16) rgb(15, 20, 27)");
}

TEST_F(SlowBrowser, AnAnswerThatLaunchesNothingStillGetsAPage) {
  const fs::path answer = folder().path() / "labs/05-global-reduction/kernel.cu";
  make_folders(answer.parent_path());
  write_file(answer,
             "#include \"lab.hpp\"\nvoid global_sum(const float*, float*, float*, int) {}\n");
  EXPECT_EQ(explain_in(folder(), {"5", "--from", ".", "-o", "page.html"}).code, 1);
  std::map<std::string, std::string> seen = drive("page.html", false);
  EXPECT_THAT(seen["finding"], HasSubstr("wrong-result"));
  EXPECT_THAT(seen["End"], StartsWith("Launches | No launch"));
}

TEST(Explain, ABrokenRuleIsShownButLeavesTheStatusAtZero) {
  const fs::path file = find_kit().root / "solutions/04-warp-scan/mistakes/block_barriers.cu";
  const Outcome outcome = explain_in(ScratchFolder(), {file.string(), "-o", "figure.svg"});
  EXPECT_EQ(outcome.code, 0);
  EXPECT_THAT(outcome.output, HasSubstr("error[rule]"));
}

TEST(SlowExplain, TakesAnAnswerThatSpeaksOfMainAndTheSeedOfItsInputs) {
  const ScratchFolder folder;
  const fs::path answer = folder.path() / "02-tree-reduction/mine.cu";
  make_folders(answer.parent_path());
  write_file(answer, "// It has no int main().\n" + solution_of(lab_numbered("2")));
  const auto picture = [&](const std::string& seed) {
    const Outcome outcome = explain_in(
        folder, {answer, "--size", "40", "--seed", seed, "--view", "warp", "-o", "x.svg"});
    EXPECT_EQ(outcome.code, 0) << outcome.output;
    return read_file(folder.path() / "x.svg");
  };
  const std::string first = picture("7");
  EXPECT_EQ(picture("7"), first);
  EXPECT_NE(picture("8"), first);
}

TEST(SlowExplain, CodeThatDoesNotBuildGetsItsFindingAndNoPage) {
  const ScratchFolder folder;
  write_file(folder.path() / "broken.cu", "int main() { return nothing; }\n");
  const Outcome outcome = explain_in(folder, {"broken.cu"});
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.output, AllOf(HasSubstr("error[build]"), HasSubstr("broken.cu:1")));
  EXPECT_FALSE(fs::exists(folder.path() / "explain-broken.html"));
}

TEST(Explain, RefusesABadCallAndOverwritesOnlyItsOwnPages) {
  const ScratchFolder folder;
  const fs::path page = folder.path() / "explain-02-tree-reduction.html";
  write_file(page, "my notes");
  write_file(folder.path() / "own.cu", "int main() {}\n");
  const std::vector<std::pair<std::vector<std::string>, std::string>> calls = {
      {{"2"}, "is not a page that explain wrote"},
      {{"99"}, "there is no lab '99'"},
      {{"missing.cu"}, "there is no file missing.cu"},
      {{"2", "3"}, "one lab"},
      {{"2", "-o", "own.cu"}, "looks like a source file"},
      {{"2", "-o", "notes.md"}, "ends in .html"},
      {{"2", "--view", "memory", "-o", "x.svg"}, "only the page has the view of memory"},
      {{"2", "--size", "0"}, "--size must be"},
      {{"2", "--solution", "--baseline"}, "choose one"},
      {{"2", "--from", "."}, "there is no file"},
      {{"2", "--", "x"}, "for a program"},
      {{"own.cu", "--size", "5"}, "--size is for a lab"},
      {{"2", "--baseline", "-o", "x.svg", "--launch", "2"}, "there is no launch 2"},
      {{"2", "--baseline", "-o", "x.svg", "--block", "4"}, "there is no block 4"},
      {{"2", "--baseline", "-o", "x.svg", "--thread", "256"}, "there is no thread 256"}};
  for (const auto& [arguments, complaint] : calls) {
    const Outcome outcome = explain_in(folder, arguments);
    EXPECT_EQ(outcome.code, 2) << complaint;
    EXPECT_THAT(outcome.output, HasSubstr(complaint));
  }
  EXPECT_EQ(read_file(page), "my notes");
  for (int time = 0; time < 2; ++time) EXPECT_EQ(explain_in(folder, {"own.cu"}).code, 0);
}

TEST(SlowFigures, AreWhatTheProductDrawsTodayAndQuoteNoSolution) {
  const fs::path root = find_kit().root;
  const ScratchFolder folder;
  const Outcome outcome =
      run({.arguments = {(root / "solutions/figures/draw.sh").string(), folder.path().string()},
           .environment = {"WARPLAB=" + program().string()}});
  ASSERT_TRUE(outcome.succeeded()) << outcome.output;

  std::string figures;
  for (const fs::directory_entry& entry : fs::directory_iterator(root / "handouts/figures")) {
    const std::string figure = read_file(entry.path());
    EXPECT_TRUE(figure == read_file(folder.path() / entry.path().filename()))
        << entry.path() << " is out of date: run solutions/figures/draw.sh";
    EXPECT_THAT(figure, AllOf(HasSubstr("<title>"), HasSubstr("<desc>")));
    EXPECT_LT(figure.size(), 50'000);
    fs::remove(folder.path() / entry.path().filename());
    figures += figure;
  }
  EXPECT_TRUE(fs::is_empty(folder.path())) << "a figure is drawn, but not committed";

  constexpr size_t kShortestTellingLine = 12;
  for (const Lab& lab : all_labs(root)) {
    const std::string solution = solution_of(lab);
    for (std::string_view line : split_lines(solution)) {
      line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
      if (line.size() < kShortestTellingLine) continue;
      EXPECT_EQ(figures.find(escape_markup(line)), std::string::npos) << line;
    }
  }
}

}  // namespace
}  // namespace warplab
