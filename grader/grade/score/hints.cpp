#include "grade/score/hints.hpp"

#include <algorithm>

namespace warplab {
namespace {

// The topics that a hint for this report may have, with the most specific first.
std::vector<std::string_view> topics_of(const LabReport& report) {
  if (report.findings.empty() || report.findings.front().severity == Severity::kWarning)
    return {Hint::kSpeed};
  if (report.looks_like_skeleton()) return {Hint::kStart, name_of(Kind::kWrongResult)};

  const Finding& first = report.findings.front();
  if (first.kind == Kind::kBuild) return {name_of(first.kind)};
  std::vector<std::string_view> topics;
  if (const auto counter = first.facts.find("counter"); counter != first.facts.end())
    topics.emplace_back(counter->second);
  topics.insert(topics.end(), {name_of(first.kind), Hint::kStart});
  return topics;
}

}  // namespace

const Hint* choose_hint(const Lab& lab, const LabReport& report) {
  const std::span<const LabReport> parts = report.each_part();
  const auto part = std::ranges::find(parts, false, &LabReport::has_full_marks);
  if (part == parts.end()) return nullptr;
  for (const std::string_view topic : topics_of(*part)) {
    for (const Hint& hint : lab.parts.at(part - parts.begin()).hints) {
      if (std::find(hint.on.begin(), hint.on.end(), topic) != hint.on.end()) return &hint;
    }
  }
  return nullptr;
}

}  // namespace warplab
