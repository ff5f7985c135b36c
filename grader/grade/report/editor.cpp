#include "grade/report/editor.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "grade/report/terminal.hpp"

namespace warplab {
namespace {

std::string editor_lines(const std::vector<Finding>& findings, const std::string& file,
                         Style style) {
  std::string text;
  const auto add = [&](const SourceLine& site, std::string_view severity,
                       const std::string& words) {
    text += fmt::format("{}:{}: {}: {}\n", one_line(style.path_of(site.file)),
                        std::max(site.line, 1), severity, one_line(words));
  };
  for (const Finding& finding : findings) {
    add(finding.sites.empty() ? SourceLine{file, 1} : finding.sites.front(),
        name_of(finding.severity),
        fmt::format("{}{}. {} [{}]", finding.message,
                    finding.where.empty() ? "" : " (" + finding.where + ")", finding.explanation,
                    name_of(finding.kind)));
    for (size_t i = 1; i < finding.sites.size(); ++i)
      add(finding.sites[i], "note", "this line is part of it: " + finding.message);
    for (const Insertion& line : finding.fix)
      add(line.after, "note", "after this line, add " + one_line(line.text));
  }
  return text;
}

}  // namespace

std::string render_for_editor(const RunReport& report, const std::string& file) {
  return editor_lines(report.findings, file, {});
}

std::string render_for_editor(const LabReport& lab) {
  return editor_lines(lab.findings, lab.file, {.answer_path = lab.file});
}

}  // namespace warplab
