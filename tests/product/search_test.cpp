// The search finds the input that breaks an answer, shrinks it, and says how to repeat it.
#include "grade/search/search.hpp"

#include "base/parallel.hpp"
#include "course/case_text.hpp"
#include "grade/score/verify.hpp"
#include "grade/search/untried.hpp"
#include "grading.hpp"

namespace warplab {
namespace {

Problem problem_of(const std::string& number) {
  return Problem(builder_for("default")->lab_problem(lab_numbered(number)));
}

// Runs none of the lab's listed cases.
bool search_alone_catches(const Lab& lab, const std::string& source) {
  const auto builder = builder_for("default");
  const Problem problem(builder->lab_problem(lab));
  const auto narrow = std::get<SimulatorBuild>(builder->lab_for_simulator(lab, source, 32, true));
  const auto wide = std::get<SimulatorBuild>(builder->lab_for_simulator(lab, source, 64, false));
  const Answer answer{.lab = lab, .problem = problem, .builds = {&narrow, &wide}};
  return std::ranges::any_of(std::array{32, 64}, [&](int warp_size) {
    const RunResult last =
        search_for_failure(answer, Plan(answer, 1), warp_size, source, true).back();
    return !last.is_right() || has_errors(last.findings);
  });
}

TEST(LongSearch, AloneCatchesEveryShippedWrongResultRaceAndBadAccess) {
  const std::vector<Lab> labs = all_labs(find_kit().root);
  std::vector<ShippedAnswer> mistakes;
  for (const Lab& lab : labs) {
    for (const ShippedAnswer& shipped : find_shipped_answers(lab, find_kit().root / "solutions")) {
      const std::string text = read_file(shipped.file);
      // Such an answer gives the right values for every input.
      if (text.starts_with("// expect: wrong-result done-on-host")) continue;
      for (const std::string kind :
           {"wrong-result", "shared-race", "global-race", "out-of-bounds"}) {
        if (text.starts_with("// expect: " + kind)) mistakes.push_back(shipped);
      }
    }
  }
  ASSERT_GT(mistakes.size(), 50);
  in_parallel(
      mistakes.size(),
      [&](size_t i) {
        return search_alone_catches(*mistakes[i].lab, read_answer(mistakes[i].file));
      },
      [&](size_t i, bool is_caught) { EXPECT_TRUE(is_caught) << mistakes[i].file; });
}

TEST(SlowSearch, ShrinksAFailureAndTheCaseShowsItAgain) {
  const Lab lab = lab_numbered("7");
  const std::string wrong = other_answer("07-zero-word-skipped");
  const Finding finding = grade(lab, wrong, Depth::kWhole).findings.at(0);
  EXPECT_THAT(finding.where, HasSubstr("n = 4,"));
  EXPECT_THAT(finding.input, HasSubstr("is 0, 0, 0, 0"));

  const Submission work;
  const std::vector<std::string> command = {"grade",        "7",      "--case",
                                            finding.repeat, "--from", work.root()};
  work.save("7", wrong);
  const Outcome again = warplab(command);
  EXPECT_EQ(again.code, 1);
  EXPECT_THAT(again.output, HasSubstr("error[wrong-result]: " + finding.message));
  work.save("7", solution_of(lab));
  EXPECT_EQ(warplab(command).code, 0);
}

TEST(SlowSearch, NamesTheLinesThatNoCaseReached) {
  const Lab lab = lab_numbered("2");
  const std::string answer =
      edited(solution_of(lab), "  if (t == 0) {", "  if (n < 0)\n    out[0] = 1;\n  if (t == 0) {");
  const auto line = std::ranges::count(answer.substr(0, answer.find("out[0] = 1")), '\n') + 1;
  const LabReport report = grade(lab, answer, Depth::kWhole);
  EXPECT_THAT(report.unreached_lines, ElementsAre(line));
  EXPECT_EQ(report.score(), 100);
}

TEST(Patterns, AreReadAsTheyAreWrittenAndFillABuffer) {
  const problem::Elements elements{"in", problem::Elements::kSigned, -100, 100};
  const auto filled = [&](const std::string& text) {
    const Pattern pattern = parse_pattern("in", text);
    EXPECT_EQ(to_text(pattern), text);
    std::vector<int> values(6, 7);
    const bool is_allowed =
        apply(pattern, {std::as_writable_bytes(std::span(values)), 4, elements});
    return is_allowed ? values : std::vector<int>();
  };
  EXPECT_THAT(filled("1;0@2-3"), ElementsAre(1, 1, 0, 0, 1, 1));
  EXPECT_THAT(filled("5|-5*2"), ElementsAre(5, 5, -5, -5, 5, 5));
  EXPECT_THAT(filled("10:2"), ElementsAre(10, 12, 14, 16, 18, 20));
  EXPECT_THAT(filled("0@1/3"), ElementsAre(7, 0, 7, 7, 0, 7));
  EXPECT_THAT(filled("101"), IsEmpty());
  EXPECT_EQ(to_words(parse_pattern("in", "1;0@64-127")), "all ones, but zeros at 64 to 127");
}

TEST(CaseText, OutsideTheDomainGetsAMessageThatSaysWhy) {
  const Problem problem = problem_of("2");
  const std::string both = "n=4099 then n=256,in=1;0@64-127";
  EXPECT_EQ(to_text(problem, parse_cases(problem, both, 32).back()), both);
  for (const auto& [text, message] : {std::pair{"n=0", "with n from 1 to"},
                                      {"n=many", "must be a whole number"},
                                      {"n=5,out=1", "no parameter or input 'out'"},
                                      {"n=5,in=1e38", "does not allow those values"},
                                      {"n=5,in=1@x", "is not a pattern"},
                                      {"256", "Its cases look like"}}) {
    const std::string own = text;
    EXPECT_THAT([&] { parse_cases(problem, own, 32); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr(message)))
        << text;
  }
}

TEST(Domain, ItsUntriedPartsAreNamed) {
  const Problem problem = problem_of("7");
  CaseSequence tried = parse_cases(problem, "n=5,skew=0 then n=300,skew=0", 32).back();
  EXPECT_THAT(untried_parts(problem, tried),
              ElementsAre("No case with skew = 0 has n below 5, although the domain reaches 1.",
                          HasSubstr("has n above 300"), "No case with skew = 1 is tried.",
                          "No case with skew = 2 is tried."));
}

}  // namespace
}  // namespace warplab
