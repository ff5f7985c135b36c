#include "classroom/platforms/platform_results.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "grade/report/excerpt.hpp"
#include "grade/report/named_scores.hpp"

namespace warplab {
namespace {

using Json = nlohmann::json;

std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t start = 0; start < bytes.size(); start += 3) {
    const std::string_view group = bytes.substr(start, 3);
    uint32_t bits = 0;
    for (size_t i = 0; i < group.size(); ++i)
      bits |= uint32_t{static_cast<unsigned char>(group[i])} << (16 - 8 * i);
    for (size_t i = 0; i < 4; ++i)
      text += i <= group.size() ? kDigits[bits >> (18 - 6 * i) & 63] : '=';
  }
  return text;
}

template <typename Convert>
Json test_for_each_part(const Report& report, Convert convert) {
  Json tests = Json::array();
  for (const LabReport& lab : report.labs) {
    for (const NamedScore& part : all_scores_of(lab))
      tests.push_back(convert(lab.id + ": " + part.name, part));
  }
  return tests;
}

}  // namespace

std::string to_reporter_result(const Report& report) {
  const auto test = [](const std::string& name, const NamedScore& part) {
    return Json{{"name", name},        {"status", part.passed() ? "pass" : "fail"},
                {"score", part.score}, {"message", ""},
                {"test_code", ""},     {"line_no", 0}};
  };
  return base64(json_text({{"version", 1},
                           {"status", report.has_full_marks() ? "pass" : "fail"},
                           {"max_score", report.max_score()},
                           {"tests", test_for_each_part(report, test)}}));
}

std::string to_classroom50_result(const Report& report, const Classroom50Job& job) {
  const auto test = [](const std::string& name, const NamedScore& part) {
    return Json{{"test-name", name},
                {"passed", part.passed()},
                {"score", part.score},
                {"max-score", part.max_score}};
  };
  return json_text({{"schema", "classroom50/result/v1"},
                    {"classroom", job.classroom},
                    {"assignment", job.assignment},
                    {"assignment_type", job.assignment_type},
                    {"owner", job.owner},
                    {"submission", job.submission},
                    {"commit", job.commit},
                    {"release", job.release},
                    {"review", job.review},
                    {"datetime", job.datetime},
                    {"score", report.score()},
                    {"max-score", report.max_score()},
                    {"tests", test_for_each_part(report, test)}});
}

// Gradescope's default formats render HTML, so each text is marked as plain.
std::string to_gradescope_results(const Report& report, bool confined) {
  Json tests = Json::array();
  Json leaderboard = Json::array();
  leaderboard.push_back({{"name", "points"}, {"value", report.score()}});
  for (const LabReport& lab : report.labs) {
    for (const LabReport& part : lab.each_part()) {
      tests.push_back({{"name", lab.id + ": " + (part.part.empty() ? lab.title : part.part)},
                       {"name_format", "text"},
                       {"score", part.score()},
                       {"max_score", part.max_score()},
                       {"status", part.has_full_marks() ? "passed" : "failed"},
                       {"output", feedback_text(part)},
                       {"output_format", "text"}});
    }
    leaderboard.push_back(
        {{"name", lab.id + " speedup"}, {"value", std::round(100 * counted_speedup(lab)) / 100}});
  }
  return json_text(
      {{"score", report.score()},
       {"output", printable(render_summary(report, {}))},
       {"output_format", "text"},
       {"visibility", "visible"},
       {"extra_data",
        {{"seed", report.seed}, {"compiler", report.compiler}, {"confined", confined}}},
       {"tests", tests},
       {"leaderboard", leaderboard}});
}

}  // namespace warplab
