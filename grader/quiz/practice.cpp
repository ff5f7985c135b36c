#include "quiz/practice.hpp"

#include <fmt/core.h>

#include <iostream>

#include "base/regex.hpp"
#include "base/text.hpp"
#include "course/selection.hpp"
#include "grade/choices.hpp"
#include "grade/report/console.hpp"
#include "quiz/pages.hpp"

namespace warplab::quiz {
namespace {

// The numbers of a text, with those of a position such as "(5, 2)" kept together if `by_position`.
std::vector<std::string> numbers_in(const std::string& text, bool by_position) {
  const Regex number(by_position ? R"(\([^)]*\)|\b[0-9]+)" : R"(-?\b[0-9]+)");
  std::vector<std::string> numbers;
  for (const Regex::Match& match : number.find_all(text))
    numbers.push_back(replace_all(std::string(match[0]), " ", ""));
  return numbers;
}

std::string first_word(std::string_view text) {
  return letters_and_digits(split_at(one_line(text), ' ').front());
}

void show_question(const Question& question, size_t number, const std::string& source) {
  print(stdout, "\n" + wrapped(fmt::format("{}. {}", number, question.text), ""));
  for (size_t i = 0; i < question.choices.size(); ++i)
    print(stdout, fmt::format("  ({}) {}\n", letter_of(i), question.choices[i]));
  if (question.line == 0) return;
  print(stdout, fmt::format("{:>6} | {}\n", question.line,
                            one_line(split_lines(source).at(question.line - 1))));
}

}  // namespace

bool is_right_reply(const Question& question, std::string_view reply) {
  constexpr size_t kLongestReply = 200;
  const std::string given(reply.substr(0, kLongestReply));
  const bool by_position = std::ranges::count(question.answer, '(') > 1;
  std::vector<std::string> wanted = numbers_in(question.answer, by_position);
  if (wanted.empty() || !question.choices.empty())
    return first_word(given) == first_word(question.answer);
  std::vector<std::string> own = numbers_in(given, by_position);
  if (question.is_list && (by_position || question.answer.find('(') == std::string::npos)) {
    std::ranges::sort(wanted);
    std::ranges::sort(own);
  }
  return own == wanted;
}

ExitStatus practise(const PracticeRequest& request) {
  const Kit kit = find_kit();
  const Lab lab = select_labs(kit.root, {request.lab}).front();
  const fs::path file = answers_folder(kit, request.from) / lab.id / "kernel.cu";
  const uint64_t seed = request.seed.value_or(fresh_seed());
  Builder builder(kit, Frontend::kAuto);
  show_progress(fmt::format("running {}...", lab.id));
  const LabReport report =
      Grader(builder, grade_options(kit, {.seed = seed, .quick = true})).grade_file(lab, file);
  const Problem problem(builder.lab_problem(lab));
  const Quiz quiz =
      make_quiz(builder, {lab, problem, report.source, report.findings, seed, Audience::kPractice});
  clear_progress();
  if (quiz.questions.empty()) {
    print(stdout, fmt::format("There is nothing to ask about {} yet: {}. `./warplab grade {}` says "
                              "more.\n",
                              report.file, quiz.shortfall, request.lab));
    return ExitStatus::kFailure;
  }

  print(stdout, wrapped(fmt::format("These questions are about {}, so keep it open. {}",
                                    report.file, conventions()),
                        ""));
  size_t right = 0;
  for (size_t i = 0; i < quiz.questions.size(); ++i) {
    const Question& question = quiz.questions[i];
    if (i == 0 || quiz.questions[i - 1].call != question.call) {
      print(stdout, "\n" + wrapped(fmt::format("{} call: {}", i == 0 ? "The" : "Another",
                                               join_with(quiz.calls[question.call].sentences, " ")),
                                   ""));
    }
    show_question(question, i + 1, report.source);
    print(stdout, "Your answer: ");
    std::string reply;
    if (!std::getline(std::cin, reply) || !is_terminal(stdin)) print(stdout, "\n");
    const bool is_right = is_right_reply(question, reply);
    right += is_right ? 1 : 0;
    print(stdout, wrapped(fmt::format("{} {}. {}", is_right ? "Right:" : "The answer is",
                                      question.answer, question.reason),
                          "  "));
  }
  print(stdout, fmt::format("\n{} of {} right. Run it again for other questions, or with --seed {} "
                            "for these.\n",
                            right, quiz.questions.size(), seed));
  return ExitStatus::kSuccess;
}

}  // namespace warplab::quiz
