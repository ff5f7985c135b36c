#include "grade/report/junit.hpp"

#include <fmt/core.h>

#include "base/markup.hpp"
#include "grade/report/excerpt.hpp"
#include "grade/report/named_scores.hpp"

namespace warplab {
namespace {

using Attributes = std::vector<std::pair<std::string_view, std::string>>;

std::string element(std::string_view name, const Attributes& attributes,
                    const std::string& markup = "") {
  std::string start(name);
  for (const auto& [key, value] : attributes)
    start += fmt::format(" {}=\"{}\"", key, escape_markup(value));
  return fmt::format("<{}>{}</{}>\n", start, markup, name);
}

std::string property(const std::string& name, uint64_t value) {
  return element("property", {{"name", name}, {"value", std::to_string(value)}});
}

int failures_in(const LabReport& lab) {
  int failures = 0;
  for (const NamedScore& part : all_scores_of(lab)) failures += part.passed() ? 0 : 1;
  return failures;
}

std::string suite(const LabReport& lab, uint64_t seed) {
  std::string markup =
      "\n" + element("properties", {},
                     property("score", lab.score()) + property("max_score", lab.max_score()) +
                         property("seed", seed));
  const std::string details = escape_markup(feedback_text(lab));
  for (const NamedScore& part : all_scores_of(lab)) {
    const std::string points = fmt::format("{} of {} points", part.score, part.max_score);
    markup += element("testcase", {{"classname", lab.id}, {"name", part.name}, {"file", lab.file}},
                      part.passed() ? "" : element("failure", {{"message", points}}, details));
  }
  return element("testsuite",
                 {{"name", lab.id},
                  {"tests", std::to_string(all_scores_of(lab).size())},
                  {"failures", std::to_string(failures_in(lab))},
                  {"errors", "0"}},
                 markup + element("system-out", {}, details));
}

}  // namespace

std::string to_junit(const Report& report) {
  std::string suites = "\n";
  size_t tests = 0;
  int failures = 0;
  for (const LabReport& lab : report.labs) {
    suites += suite(lab, report.seed);
    tests += all_scores_of(lab).size();
    failures += failures_in(lab);
  }
  for (const auto& [id, fault] : report.lab_faults) {
    suites +=
        element("testsuite", {{"name", id}, {"tests", "1"}, {"failures", "0"}, {"errors", "1"}},
                element("testcase", {{"classname", id}, {"name", "not graded"}},
                        element("error", {{"message", fault}})));
    ++tests;
  }
  return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n" +
         element("testsuites",
                 {{"name", "warplab"},
                  {"tests", std::to_string(tests)},
                  {"failures", std::to_string(failures)}},
                 suites);
}

}  // namespace warplab
