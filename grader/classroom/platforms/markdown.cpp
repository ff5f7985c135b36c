#include "classroom/platforms/markdown.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/markup.hpp"
#include "grade/report/excerpt.hpp"
#include "grade/report/named_scores.hpp"

namespace warplab {
namespace {

// A release's body holds 125,000 characters, and a summary 1 MiB.
constexpr size_t kRoomForDetails = 100'000;

std::string escape_inline(std::string_view text) {
  return replace_all(replace_all(escape_markup(text), "|", "&#124;"), "\n", " ");
}

// The block is indented, because a student's text could close a fenced one.
std::string code_block(const std::string& text, size_t max_bytes) {
  std::string block;
  for (const std::string_view line : split_lines(text)) {
    block += line.empty() ? "\n" : fmt::format("    {}\n", line);
  }
  return excerpt(block, max_bytes);
}

std::string table_row(const LabReport& lab) {
  std::string text = "| " + escape_inline(full_name_of(lab));
  for (const NamedScore& part : three_scores_of(lab))
    text += fmt::format(" | {}/{}", part.score, part.max_score);
  const double speedup = counted_speedup(lab);
  return text + fmt::format(" | {} | **{}/{}** |\n",
                            speedup > 0
                                ? fmt::format("{:.2f}x {}", speedup, name_of(lab.speed.source))
                                : "",
                            lab.score(), lab.max_score());
}

}  // namespace

std::string to_markdown(const Report& report) {
  std::string text = fmt::format("## {}/{} points{}\n\n", report.score(), report.max_score(),
                                 report.is_provisional() ? ", provisional" : "");
  text += "| lab | results | synchronisation | speed | speedup | total |\n";
  text += "|---|--:|--:|--:|--:|--:|\n";
  for (const LabReport& lab : report.labs) {
    text += table_row(lab);
    for (const LabReport& part : lab.parts) text += table_row(part);
  }
  text += fmt::format("\nChecked with {}{}. To repeat these cases: `./warplab grade --seed {}`\n",
                      escape_inline(report.compiler),
                      report.gpu.empty() ? "" : ", and on the " + escape_inline(report.gpu),
                      report.seed);

  const size_t share = kRoomForDetails / std::max<size_t>(report.labs.size(), 1);
  for (const LabReport& lab : report.labs) {
    if (lab.has_full_marks() && lab.findings.empty() && lab.hidden_cases == HiddenCases::kNone)
      continue;
    text += fmt::format("\n### {}\n\n{}", escape_inline(lab.title),
                        code_block(feedback_text(lab), share));
  }
  return text;
}

}  // namespace warplab
