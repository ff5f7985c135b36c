#include "score/verify.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "system/text.hpp"

namespace warplab {
namespace {

void add_folder(std::vector<Specimen>& specimens, const Lab& lab, const fs::path& folder,
                Specimen::Role role) {
  for (const char* extension : {".cu", ".diff"}) {
    for (const fs::path& file : files_with_extension(folder, extension))
      specimens.push_back({&lab, file, role});
  }
}

template <typename Predicate>
bool any_finding(const LabReport& report, Predicate predicate) {
  return std::any_of(report.findings.begin(), report.findings.end(), predicate);
}

std::optional<std::string> check_mistake(const fs::path& file, const LabReport& report) {
  constexpr std::string_view kMarker = "// expect: ";
  const std::string text = to_plain_utf8(read_file(file));
  const std::string first_line = text.substr(0, text.find('\n'));
  const std::optional<Kind> kind = first_line.starts_with(kMarker)
                                       ? kind_named(first_line.substr(kMarker.size()))
                                       : std::nullopt;
  if (!kind)
    return fmt::format("its first line should be \"{}KIND\", with a kind of finding", kMarker);
  if (any_finding(report, [&](const Finding& finding) {
        return finding.kind == *kind && finding.severity == Severity::kError;
      })) {
    return std::nullopt;
  }
  return fmt::format("it should get an error of the kind {}", name_of(*kind));
}

}  // namespace

std::vector<Specimen> find_specimens(const Lab& lab, const fs::path& solutions_root) {
  const fs::path solutions = solutions_root / lab.id;
  std::vector<Specimen> specimens = {{&lab, lab.folder / "kernel.cu", Specimen::kSkeleton},
                                     {&lab, lab.folder / "baseline.cu", Specimen::kBaseline},
                                     {&lab, solutions / "kernel.cu", Specimen::kValid}};
  if (fs::exists(solutions / "tuned.cu"))
    specimens.push_back({&lab, solutions / "tuned.cu", Specimen::kTuned});
  add_folder(specimens, lab, solutions / "alternatives", Specimen::kValid);
  add_folder(specimens, lab, solutions / "mistakes", Specimen::kMistake);
  return specimens;
}

std::optional<std::string> check_grade(const Specimen& specimen, const LabReport& report) {
  const bool only_rules =
      !any_finding(report, [](const Finding& finding) { return finding.kind != Kind::kRule; });
  switch (specimen.role) {
    case Specimen::kSkeleton:
      if (report.score() == 0 && report.cases != 0) return std::nullopt;
      return "a skeleton should build, and score 0";
    case Specimen::kBaseline:
      if (report.speed.source == SpeedSource::kModelled && specimen.lab->has_speed() &&
          report.speed.speedup >= specimen.lab->target)
        return "the baseline itself meets the target, so baseline_microseconds in lab.toml is out "
               "of date; `warplab grade --baseline` gives the new value";
      if (report.score() == report.results.max_score && only_rules) return std::nullopt;
      return fmt::format("a baseline should be right and clean, break a rule, and so score {}",
                         report.results.max_score);
    case Specimen::kValid:
      if (report.score() == report.max_score() && report.findings.empty()) return std::nullopt;
      return "a valid answer should get full marks and no finding";
    case Specimen::kTuned:
      if (report.results.score == report.results.max_score && only_rules) return std::nullopt;
      return "a tuned answer should be right and clean";
    case Specimen::kMistake:
      return check_mistake(specimen.file, report);
  }
  return std::nullopt;
}

}  // namespace warplab
