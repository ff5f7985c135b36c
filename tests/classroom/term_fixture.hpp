// Plays a term through all four stages, with a stand-in for the grader, so that nothing is built.
#pragma once

#include "base/fault.hpp"
#include "classes.hpp"
#include "classroom/class_run.hpp"
#include "classroom/times.hpp"

namespace warplab::classroom {

constexpr const char* kLab2 = "02-tree-reduction";
constexpr const char* kLab3 = "03-subgroup-reduction";

// The stand-in gives this file that score. Files with different `remark`s differ.
inline std::string scoring(int score, const std::string& remark = "") {
  return "// scores " + std::to_string(score) + " " + remark + "\n";
}

inline LabReport report_on(const Lab& lab, const std::string& kernel) {
  const int score = kernel.starts_with("// scores ") ? std::stoi(kernel.substr(10)) : 20;
  return {.id = lab.id, .results = {score, 100}, .cases_passed = 1, .cases = 1};
}

// Noon in UTC on that day of March 2026. Lab 2 is due on day 1, and day 0 is the day before.
inline time_t march(int day) { return 1'772'366'400 + (day - 1) * kSecondsOfADay; }

struct CommitAt {
  std::string kernel;
  time_t time;
};

class TermFixture {
 public:
  // Grades that download. The options that a test has set hold for this run only.
  ClassOutcome grade(const std::string& download, const Strings& labs = {kLab2}) {
    ClassRequest request = std::exchange(options, {});
    request.submissions = root / download;
    request.output = out;
    request.now = now;
    for (const std::string& id : labs)
      request.labs.push_back(load_lab(fs::exists(root / id) ? root / id : kit.root / "labs" / id));
    const auto tools = [&](const std::vector<Lab>&, size_t) {
      return GradingTools{environment,
                          [&](uint64_t) {
                            return [&](const Lab& lab, const std::string& kernel, bool) {
                              return grader(lab, kernel);
                            };
                          },
                          jobs};
    };
    ClassOutcome outcome =
        grade_class(request, {kit, tools, true, [](const std::string&) {}, [](size_t, size_t) {}});
    notices.clear();
    for (const auto& [title, lines] : outcome.notices.all()) {
      for (const std::string& line : lines) notices += title + ": " + line + "\n";
    }
    return outcome;
  }

  // Returns the message of a run that must stop, and checks that it leaves the gradebook alone.
  std::string refusal(const std::string& download, const Strings& labs = {kLab2}) {
    const std::string before = read_source_or_empty(out / "details.csv");
    std::string message = fault_of([&] { grade(download, labs); });
    EXPECT_EQ(read_source_or_empty(out / "details.csv"), before);
    return message;
  }

  TermFixture& roster(const std::string& text) {
    options.roster = read_roster(save(root / "roster.csv", text));
    return *this;
  }
  TermFixture& term(const std::string& late = "percent_per_day = 10",
                    const std::string& lab_2 = "due = 2026-03-01T12:00:00Z") {
    const std::string text =
        "format = 1\ntime_zone = \"UTC\"\n[late]\n" + late + "\n[labs.2]\n" + lab_2;
    options.term = read_term(save(root / "term.toml", text), kit.root);
    return *this;
  }
  TermFixture& adjust(const std::string& rows, const std::string& file = "adjustments.csv") {
    options.adjustments = {save(root / file, "student,lab,due,score,reason,submitted\n" + rows)};
    return *this;
  }

  void hand_in(const std::string& folder, const std::string& kernel,
               const std::string& lab = kLab2) const {
    save(root / folder / "labs" / lab / "kernel.cu", kernel);
  }
  void zip(const std::string& name, const std::vector<Entry>& entries) const {
    save(root / name, zip_of(entries));
  }

  // Gives the repository exactly this history, as a rebase or a forced push would.
  void commit(const std::string& folder, const std::vector<CommitAt>& commits,
              const std::string& lab = kLab2) const {
    std::string stream;
    for (const auto& [kernel, time] : commits) {
      stream += "commit refs/heads/main\ncommitter S <s@example.edu> " + std::to_string(time) +
                " +0000\ndata 0\nM 644 inline labs/" + lab + "/kernel.cu\ndata " +
                std::to_string(kernel.size()) + "\n" + kernel + "\n";
    }
    hand_in(folder, commits.back().kernel, lab);
    save(root / "stream", stream);
    shell(
        "git init -q --template= -b main \"$0\" && git -C \"$0\" fast-import --quiet --force "
        "<stream",
        folder);
  }
  void shell(const std::string& script, const std::string& argument = "") const {
    const Outcome outcome = run({.arguments = {"sh", "-c", script, argument},
                                 .folder = root,
                                 .environment = {"GIT_CONFIG_GLOBAL=/dev/null"}});
    ASSERT_TRUE(outcome.succeeded()) << outcome.output;
  }

  Strings column(const std::string& title, const std::string& file = "gradebook.csv") const {
    return column_of(out / file, title);
  }
  std::string output(const std::string& name) const { return read_file(out / name); }

  // NOLINTBEGIN(misc-non-private-member-variables-in-classes)
  ScratchFolder scratch;
  fs::path root = scratch.path();
  fs::path out = root / "out";
  Kit kit = find_kit();
  ClassRequest options;
  GradingEnvironment environment{.kit = "this one", .compiler = "clang", .toolchain = "a"};
  std::function<LabReport(const Lab&, const std::string&)> grader = report_on;
  size_t jobs = 1;
  time_t now = march(100);
  std::string notices;  // of the last run, as lines of "title: line"
  // NOLINTEND(misc-non-private-member-variables-in-classes)
};

class Term : public testing::Test, public TermFixture {};

class TermWithGit : public Term {
 protected:
  void SetUp() override {
    if (!find_program("git")) GTEST_SKIP() << "git is not installed";
  }
};

}  // namespace warplab::classroom
