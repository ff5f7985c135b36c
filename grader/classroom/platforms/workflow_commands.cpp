#include "classroom/platforms/workflow_commands.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <random>

#include "grade/report/excerpt.hpp"

namespace warplab {
namespace {

constexpr int kMaxAnnotationsPerSeverity = 10;
constexpr size_t kMaxAnnotationBytes = 4000;

// The older form of command, "##[error]", works anywhere in a line, and the log's viewer reads it
// too.
std::string without_legacy_commands(std::string_view text) {
  return replace_all(printable(text), "##[", "## [");
}

std::string escape_text(std::string_view text) {
  return replace_all(
      replace_all(excerpt(without_legacy_commands(text), kMaxAnnotationBytes), "%", "%25"), "\n",
      "%0A");
}

std::string escape_property(std::string_view text) {
  return replace_all(replace_all(escape_text(text), ":", "%3A"), ",", "%2C");
}

std::string annotation(const Finding& finding, const LabReport& lab) {
  const auto site = std::find_if(finding.sites.begin(), finding.sites.end(), [](const auto& place) {
    return place.file == "kernel.cu" && place.line > 0;
  });
  return fmt::format("::{} file={},line={},title={}::{}\n", name_of(finding.severity),
                     escape_property(lab.file), site == finding.sites.end() ? 1 : site->line,
                     escape_property(fmt::format("{}: {}", lab.id, name_of(finding.kind))),
                     escape_text(render(finding, lab, {})));
}

}  // namespace

std::string to_annotations(const Report& report) {
  size_t most_findings = 0;
  for (const LabReport& lab : report.labs)
    most_findings = std::max(most_findings, lab.findings.size());

  // The labs take turns, so that one lab's many findings cannot crowd out another's first.
  std::string text;
  std::map<std::string_view, int> shown;
  for (size_t round = 0; round < most_findings; ++round) {
    for (const LabReport& lab : report.labs) {
      if (round < lab.findings.size() &&
          ++shown[name_of(lab.findings[round].severity)] <= kMaxAnnotationsPerSeverity)
        text += annotation(lab.findings[round], lab);
    }
  }
  return text;
}

std::string error_annotation(std::string_view title, std::string_view text) {
  return fmt::format("::error title={}::{}\n", escape_property(title), escape_text(text));
}

std::string without_commands(std::string_view text) {
  std::random_device random;
  std::string token;
  for (int word = 0; word < 4; ++word) token += fmt::format("{:08x}", random());
  return fmt::format("::stop-commands::{0}\n{1}{2}::{0}::\n", token, without_legacy_commands(text),
                     text.ends_with('\n') ? "" : "\n");
}

}  // namespace warplab
