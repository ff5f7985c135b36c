#include "classroom/html.hpp"

#include <fmt/core.h>

#include "base/markup.hpp"
#include "classroom/names.hpp"

namespace warplab::embedded {
extern const std::string_view class_page_css;
extern const std::string_view class_page_html;
extern const std::string_view class_parts_html;
}  // namespace warplab::embedded

namespace warplab::classroom {

std::string html_fragment(std::string_view name, Values text, Values markup) {
  const std::string_view parts = embedded::class_parts_html;
  const size_t start = parts.find('\n', parts.find(fmt::format("-- {} --", name))) + 1;
  for (auto& [key, value] : text) value = escape_markup(value);
  text.merge(markup);
  return fill_template(parts.substr(start, parts.find("\n<!", start) - start), text);
}

std::string html_page(const std::string& title, const std::string& subtitle,
                      const std::string& body) {
  return fill_template(embedded::class_page_html, {{"css", std::string(embedded::class_page_css)},
                                                   {"title", escape_markup(title)},
                                                   {"subtitle", escape_markup(subtitle)},
                                                   {"body", body}});
}

std::string mistake_in_words(const std::string& kind) {
  const std::optional<Kind> known = kind_named(kind);
  if (!known) return kind == "slow" ? "Right, but short of the target speed" : kind;
  switch (*known) {
    case Kind::kSharedRace:
      return "Race in shared memory";
    case Kind::kGlobalRace:
      return "Race in global memory";
    case Kind::kBarrierDivergence:
      return "A barrier that some threads miss";
    case Kind::kWarpMask:
      return "A warp's mask names the wrong lanes";
    case Kind::kUninitialized:
      return "Uses a value that was never set";
    case Kind::kOutOfBounds:
      return "Reads or writes out of bounds";
    case Kind::kMisaligned:
      return "Misaligned access";
    case Kind::kHostPointer:
      return "Mixes up host and device pointers";
    case Kind::kDeadlock:
      return "Deadlock";
    case Kind::kInvalidLaunch:
      return "A launch that a card refuses";
    case Kind::kWrongResult:
      return "Wrong result";
    case Kind::kRule:
      return "Breaks a rule of the lab";
    case Kind::kBuild:
      return "Does not build";
    case Kind::kCrash:
      return "Crashes";
    case Kind::kTimeout:
      return "Runs for too long";
    case Kind::kUnsupported:
      return "Uses what the simulator does not support";
    case Kind::kLeak:
      return "Leaks memory";
  }
  return kind;
}

std::string first_cause(const StudentAnswer& answer, const GradedLab& lab) {
  const Mark& mark = answer.mark;
  if (answer.grade.score >= lab.max_score()) return "";
  if (answer.adjustment.score) return "Set by hand: " + joined(answer.adjustment.reasons, "; ");
  if (answer.status != Status::kGraded) return "No grade: " + answer.reason;
  if (answer.sha256 == lab.skeleton) return "Unchanged from the skeleton";
  if (!mark.first_error.detail.empty())
    return mistake_in_words(mark.first_error.kind) + ": " + mark.first_error.detail;
  if (!mark.mistakes.empty()) return mistake_in_words(mark.mistakes.front().kind);
  return answer.grade.days_late > 0 ? counted(answer.grade.days_late, "day") + " late" : "";
}

}  // namespace warplab::classroom
