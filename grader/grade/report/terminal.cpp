#include "grade/report/terminal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "base/text.hpp"
#include "grade/report/named_scores.hpp"

namespace warplab {
namespace {

constexpr size_t kColumns = 100;
constexpr size_t kMaxFindings = 6;
constexpr size_t kMaxOutputLines = 20;
constexpr size_t kMaxLineLength = 200;

// The parameters of the ANSI escape sequence that sets colours (Select Graphic Rendition).
enum Sgr : uint8_t { kBold = 1, kDim = 2, kRed = 31, kGreen = 32, kYellow = 33 };

std::string styled(std::string_view text, Sgr sgr, Style style) {
  return style.colour ? fmt::format("\033[{}m{}\033[0m", static_cast<int>(sgr), text)
                      : std::string(text);
}

std::string quoted_output(const std::string& output) {
  std::string result;
  std::istringstream lines(output);
  size_t count = 0;
  for (std::string line; std::getline(lines, line);) {
    if (++count <= kMaxOutputLines)
      result += "  | " + printable(line.substr(0, kMaxLineLength)) + "\n";
  }
  if (count > kMaxOutputLines)
    result += fmt::format("  | ({} more lines)\n", count - kMaxOutputLines);
  return result;
}

std::string line_of(const std::string& text, int number) {
  std::istringstream lines(text);
  std::string line;
  while (number-- > 0) {
    if (!std::getline(lines, line)) return "";
  }
  return printable(line.substr(0, kMaxLineLength));
}

std::string place_of(const SourceLine& site, Style style) {
  return fmt::format("{}:{}", printable(style.path_of(site.file)), site.line);
}

std::string quoted_line(const SourceLine& site, const SourceReader& read, Style style) {
  return fmt::format("  {} {}\n", styled(place_of(site, style) + " |", kDim, style),
                     line_of(read(site.file), site.line));
}

std::string render_findings(const std::vector<Finding>& findings, const SourceReader& read,
                            Style style, size_t limit) {
  std::string text;
  for (size_t i = 0; i < std::min(findings.size(), limit); ++i) {
    Finding finding = findings[i];
    // An explanation is not repeated for the next finding of the same kind.
    if (i > 0 && finding.explanation == findings[i - 1].explanation) {
      finding.explanation.clear();
      finding.see = {};
    }
    if (i > 0 && finding.repeat == findings[i - 1].repeat) {
      finding.repeat.clear();
      if (finding.input == findings[i - 1].input) finding.input.clear();
    }
    text += "\n" + render(finding, read, style);
  }
  if (findings.size() > limit)
    text += fmt::format("\n({} more findings; --json lists them all)\n", findings.size() - limit);
  return text;
}

std::string format_duration(double seconds) {
  return seconds < 0.01 ? fmt::format("{:.1f} us", seconds * 1e6)
                        : fmt::format("{:.1f} ms", seconds * 1e3);
}

std::string format_ratio(double ratio) {
  return ratio < 100 ? fmt::format("{:.2f}x", ratio) : fmt::format("{:.0f}x", ratio);
}

std::string limit_text(const sim::Bottleneck& limit, Style style) {
  if (limit.line.line == 0) return "limited by " + limit.what;
  return fmt::format("limited by {}, most of all at {}:{}", limit.what,
                     printable(style.path_of(limit.line.file)), limit.line.line);
}

// A line under a row of points, which starts where the row's remark does.
std::string remark_line(const std::string& text, Style style) {
  return std::string(27, ' ') + styled(text, kDim, style) + "\n";
}

std::string points_rows(std::string_view name, const Score& score, const std::string& remarks,
                        Style style) {
  const Sgr sgr = score.score == score.max_score ? kGreen : score.score == 0 ? kRed : kYellow;
  std::string text = fmt::format(
      "  {:<16}{}  {}", name,
      styled(fmt::format("{:>3}/{:<3}", score.score, score.max_score), sgr, style), remarks);
  for (const Loss& loss : score.losses)
    text += fmt::format("{:>25}  {}\n", fmt::format("-{}", loss.points), printable(loss.reason));
  return text;
}

std::string speed_remarks(const LabReport& part, Style style) {
  std::string text;
  for (const Speed& speed : part.each_speed()) {
    if (speed.source == SpeedSource::kNone) continue;
    text += fmt::format("{:{}}{} the baseline, {}; the target is {}{}\n", "", text.empty() ? 0 : 27,
                        format_ratio(speed.speedup), name_of(speed.source),
                        format_ratio(speed.target), part.is_clean() ? "" : " (does not count yet)");
    if (!part.speeds.empty()) text += remark_line("for " + printable(speed.timed_case), style);
    const std::string spread = speed.source == SpeedSource::kMeasured
                                   ? fmt::format(" (spread {:.1f}%)", 100 * speed.spread)
                                   : "";
    text += remark_line(fmt::format("{}{} against {} on {}", format_duration(speed.seconds), spread,
                                    format_duration(speed.baseline_seconds), speed.card),
                        style);
    if (!speed.extrapolated_from.empty()) {
      text += remark_line("extrapolated from " + printable(speed.extrapolated_from) +
                              ", since the full size is too slow to simulate",
                          style);
    }
    if (speed.is_sampled && !part.provisional)
      text += remark_line("from a sample of the blocks, since all of them are too slow to simulate",
                          style);
    if (speed.limit) text += remark_line("modelled as " + limit_text(*speed.limit, style), style);
  }
  return text.empty() ? "not timed\n" : text;
}

std::string results_remarks(const LabReport& part) {
  if (part.cases == 0) return "nothing could be run\n";
  std::string text = fmt::format("{} of {} cases right", part.cases_passed, part.cases);
  if (!part.all_cases_passed()) return text + "\n";
  text += ", up to " + printable(part.largest_case) + "\n";
  if (part.cases_left_out == 0) return text;
  return text +
         remark_line(fmt::format("{} more would take too long to simulate, and were left out",
                                 part.cases_left_out),
                     {});
}

std::string synchronisation_remark(const LabReport& part) {
  if (part.is_clean()) {
    return fmt::format("no errors{}{}\n", part.has_64_lanes ? " at warp widths 32 and 64" : "",
                       has_kind(part.findings, Kind::kRule) ? "" : ", and every rule kept");
  }
  return part.synchronisation.score > 0 ? "partial credit, since every rule is kept\n"
                                        : "not earned\n";
}

std::string rows_of(const LabReport& part, Style style) {
  std::string text = points_rows("results", part.results, results_remarks(part), style);
  if (part.synchronisation.max_score != 0) {
    text += points_rows(part.synchronisation_name, part.synchronisation,
                        synchronisation_remark(part), style);
  }
  if (part.speed.source != SpeedSource::kNone || part.speed_points.max_score != 0)
    text += points_rows("speed", part.speed_points, speed_remarks(part, style), style);
  return text;
}

std::string hidden_note(const LabReport& lab) {
  if (lab.hidden_cases == HiddenCases::kNone) return "";
  return lab.hidden_cases == HiddenCases::kCounted
             ? "\nThis lab has hidden cases, which count in this grade.\n"
             : "\nThis lab also has hidden cases. They are not run here, but count in your "
               "recorded "
               "grade.\n";
}

std::string unreached_note(const LabReport& lab) {
  std::string ranges;
  const std::vector<int>& lines = lab.unreached_lines;
  for (size_t first = 0, last = 0; first < lines.size(); first = ++last) {
    while (last + 1 < lines.size() && lines[last + 1] == lines[last] + 1) ++last;
    ranges += fmt::format("{}{}", first == 0 ? "" : ", ", lines[first]);
    if (last != first) ranges += fmt::format(" to {}", lines[last]);
  }
  if (ranges.empty()) return "";
  return "\n" + wrapped(fmt::format("No case reached this device code, so it is untested: {} {}.",
                                    lines.size() == 1 ? "line" : "lines", ranges),
                        "");
}

// Returns "2" for 02-tree-reduction.
std::string short_name(const LabReport& lab) {
  const long number = std::strtol(lab.id.c_str(), nullptr, 10);
  return number > 0 ? std::to_string(number) : lab.id;
}

std::string next_step(const LabReport& lab) {
  if (lab.looks_like_skeleton())
    return fmt::format("read handouts/{}.md, and edit {}. If stuck: ./warplab hint {}", lab.id,
                       lab.file, short_name(lab));
  if (lab.cases == 0) return fmt::format("get {} to build.", lab.file);
  const std::string name = short_name(lab);
  const std::string help =
      fmt::format("If stuck: ./warplab hint {0}, or ./warplab explain {0}", name);
  if (!lab.is_clean()) return fmt::format("mend the first error in lab {}. {}", name, help);
  if (std::ranges::count(lab.findings, Severity::kDeduction, &Finding::severity) != 0)
    return fmt::format("lab {} is right; now mend the warning that costs points. {}", name, help);
  return fmt::format("lab {} is right; now make it faster. {}", name, help);
}

SourceReader source_of(const LabReport& lab) {
  return [&lab](const std::string& file) { return file == "kernel.cu" ? lab.source : ""; };
}

}  // namespace

std::string wrapped(const std::string& text, std::string_view indent) {
  std::string result;
  std::string line(indent);
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (line.size() > indent.size() && line.size() + 1 + word.size() > kColumns) {
      result += std::exchange(line, indent) + "\n";
    }
    line += (line.size() > indent.size() ? " " : "") + word;
  }
  return line.size() > indent.size() ? result + line + "\n" : result;
}

std::string render(const Finding& finding, const SourceReader& read, Style style) {
  std::string details = finding.where;
  if (finding.count > 1)
    details += fmt::format("{}{} more like it", details.empty() ? "" : "; ", finding.count - 1);
  const std::string label =
      fmt::format("{}[{}]:", name_of(finding.severity), name_of(finding.kind));
  std::string text = fmt::format(
      "{} {}{}\n", styled(label, finding.severity == Severity::kError ? kRed : kYellow, style),
      styled(printable(finding.message), kBold, style),
      details.empty() ? "" : " (" + printable(details) + ")");
  if (finding.kind != Kind::kBuild || finding.output.empty()) {
    constexpr size_t kMaxSites = 8;
    for (const SourceLine& site :
         std::span(finding.sites).first(std::min(finding.sites.size(), kMaxSites)))
      text += quoted_line(site, read, style);
    if (finding.sites.size() > kMaxSites)
      text += fmt::format("  and {}\n", counted(finding.sites.size() - kMaxSites, "more line"));
  }
  text += quoted_output(
      finding.kind == Kind::kBuild
          ? replace_all(finding.output, "kernel.cu:", style.path_of("kernel.cu") + ":")
          : finding.output);
  if (!finding.input.empty()) text += wrapped("Here " + printable(finding.input) + ".", "  ");
  text += wrapped(printable(finding.explanation), "  ");
  for (const Insertion& line : finding.fix) {
    const std::string added =
        fmt::format("{:>{}} | {}", "+", place_of(line.after, style).size(), printable(line.text));
    text += quoted_line(line.after, read, style) + "  " + styled(added, kGreen, style) + "\n";
  }
  if (!finding.see.title.empty())
    text += fmt::format("  See {}, \"{}\".\n", finding.see.file, finding.see.title);
  if (!finding.repeat.empty())
    text += fmt::format("  To repeat it, give grade or explain --case '{}'.\n",
                        printable(finding.repeat));
  return text;
}

std::string render(const Finding& finding, const LabReport& lab, Style style) {
  return render(finding, source_of(lab), style);
}

std::string render(const LabReport& lab, Style style) {
  const auto heading = [&](const std::string& name, const LabReport& own) {
    return styled(fmt::format("{}: {}/{}", printable(name), own.score(), own.max_score()), kBold,
                  style);
  };
  std::string text = heading(full_name_of(lab), lab) +
                     (lab.provisional ? " (provisional: the large cases were not run)\n" : "\n");
  for (const LabReport& part : lab.each_part())
    text +=
        (lab.parts.empty() ? "" : "\n " + heading(part.part, part) + "\n") + rows_of(part, style);

  text +=
      render_findings(lab.findings, source_of(lab), style, kMaxFindings + 2 * lab.parts.size()) +
      unreached_note(lab) + hidden_note(lab);
  const bool shown = std::any_of(lab.findings.begin(), lab.findings.end(),
                                 [](const Finding& finding) { return !finding.output.empty(); });
  if (!lab.output.empty() && !shown)
    text += "\nYour code printed, from the smallest case on:\n" + quoted_output(lab.output);
  return text + "\n";
}

std::string render(const RunReport& report, const SourceReader& read, Style style) {
  std::string text = render_findings(report.findings, read, style, 2 * kMaxFindings);
  const auto errors =
      std::count_if(report.findings.begin(), report.findings.end(),
                    [](const Finding& finding) { return finding.severity == Severity::kError; });
  const auto warnings = static_cast<ptrdiff_t>(report.findings.size()) - errors;
  const std::string verdict = report.findings.empty()
                                  ? "no findings"
                                  : counted(errors, "error") + ", " + counted(warnings, "warning");
  const std::string status =
      report.exit_code != 0 && errors == 0
          ? fmt::format(", but the program's exit status is {}", report.exit_code)
          : "";
  return text + (text.empty() ? "" : "\n") +
         styled("warplab: " + verdict + status, report.is_clean() ? kGreen : kRed, style) + "\n";
}

std::string render_counters(const std::vector<sim::LaunchCost>& launches) {
  std::string text;
  for (const sim::LaunchCost& launch : launches) {
    text +=
        fmt::format("\n{}: {} modelled, {}\n", printable(launch.kernel),
                    format_duration(launch.modelled_seconds), limit_text(launch.bottleneck, {}));
    const sim::Occupancy& occupancy = launch.occupancy;
    text += fmt::format("  about {} registers a thread; occupancy {:.0f}%, limited by {}\n",
                        occupancy.registers, 100 * occupancy.share, occupancy.limit);
    for (const auto& [name, value] : launch.counters) {
      const std::string_view in_nsight = sim::nsight_name(name);
      if (value == 0) continue;
      text += fmt::format("  {:<24}{:>14}{}{}\n", name, value, in_nsight.empty() ? "" : "  ",
                          in_nsight);
    }
  }
  return text;
}

std::string render_summary(const Report& report, Style style) {
  const bool full = report.has_full_marks();
  std::string text = styled(fmt::format("Total: {}/{}", report.score(), report.max_score()),
                            full ? kGreen : kBold, style);
  text += fmt::format(" (to repeat these cases, add --seed {})\n", report.seed);
  for (const auto& [id, fault] : report.lab_faults)
    text += fmt::format("{} is not graded, through a fault of the lab's own.\n", id);
  if (report.has_other_compiler) {
    text +=
        fmt::format("This grade is provisional: it is from {}, and the course grades with {}.\n",
                    report.compiler, report.course_compiler);
  }
  const auto unfinished = std::find_if(report.labs.begin(), report.labs.end(),
                                       [](const LabReport& lab) { return !lab.has_full_marks(); });
  if (unfinished != report.labs.end())
    text += "Next: " + next_step(*unfinished) + "\n";
  else if (std::ranges::any_of(report.labs, &LabReport::provisional))
    text += "Next: grade without --quick, to run the large cases too.\n";
  else if (!report.labs.empty())
    text +=
        fmt::format("Next: answer the questions that end handouts/{}.md.\n", report.labs.back().id);
  return text;
}

}  // namespace warplab
