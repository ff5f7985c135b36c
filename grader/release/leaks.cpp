#include "release/leaks.hpp"

#include <fmt/core.h>

#include <cctype>

#include "base/parallel.hpp"
#include "base/settings.hpp"
#include "base/text.hpp"
#include "course/selection.hpp"
#include "grade/score/answer_file.hpp"
#include "release/allow_list.hpp"

namespace warplab {
namespace {

// Returns the source without its line comments and its white space.
std::string normalised_code(const fs::path& file) {
  const std::string source = read_answer(file);
  std::string code;
  for (const std::string_view line : split_lines(source)) code += line.substr(0, line.find("//"));
  std::erase_if(code, [](unsigned char letter) { return std::isspace(letter) != 0; });
  return code;
}

std::string leak_warning(const Lab& lab, const std::string& other, const std::string& how) {
  return fmt::format("labs/{}/baseline.cu gives away {}: {}. Release it once that lab is due.",
                     lab.id, other, how);
}

std::map<std::string, std::string> declared_leaks(const Kit& kit, const Lab& lab) {
  constexpr int kFormat = 1;
  std::map<std::string, std::string> leaks;
  const fs::path file = kit.root / "solutions" / lab.id / "release.toml";
  if (!fs::exists(file)) return leaks;
  const Setting settings = Setting::load(file, kFormat, {"format", "gives_away"});
  for (const Setting& leak : settings["gives_away"].list()) {
    leak.allow_only({"lab", "how"});
    // A course may have dropped the other lab.
    if (fs::exists(kit.root / "labs" / leak["lab"].text()))
      leaks[leak["lab"].text()] = leak["how"].text();
  }
  return leaks;
}

// Returns a warning if the baseline of `lab`, handed in as an answer to `other`, is right and keeps
// its rules, or if that is the same lab, gets full marks. Otherwise it returns "".
std::string graded_leak(Grader& grader, Builder& builder, const Lab& lab, const Lab& other) try {
  const std::string baseline = read_answer(lab.baseline());
  // Most baselines do not even build for another lab, and one build shows that sooner than grading.
  if (std::holds_alternative<Finding>(builder.lab_for_simulator(other, baseline, 32, false)))
    return "";
  const LabReport report = grader.grade_text(other, baseline);
  const std::string score = fmt::format("it scores {}/{}", report.score(), report.max_score());
  if (lab.id == other.id) {
    return report.has_full_marks()
               ? fmt::format(
                     "students get labs/{}/baseline.cu, and {}. A lab with no [speed] needs none.",
                     lab.id, score)
               : "";
  }
  const bool answers_a_part = std::ranges::any_of(report.each_part(), &LabReport::is_clean);
  return answers_a_part ? leak_warning(lab, other.id, "handed in there, " + score) : "";
} catch (const LabFault&) {
  return "";  // that lab need not be among those released, and those are checked by themselves
}

}  // namespace

std::optional<std::string> skeleton_leak(Grader& grader, const Kit& kit, const Lab& lab) {
  const fs::path skeleton = lab.folder / "kernel.cu";
  const std::string name = fmt::format("labs/{}/kernel.cu", lab.id);
  const LabReport report = grader.grade_file(lab, skeleton);
  if (report.score() > 0)
    return fmt::format("{} scores {}/{}", name, report.score(), report.max_score());
  if (report.cases == 0) return name + " does not build";

  // A mistake may score nothing, and still be one line from the answer.
  const std::string code = normalised_code(skeleton);
  const fs::path solutions = kit.root / "solutions" / lab.id;
  for (const fs::path& file : files_under(solutions)) {
    const bool is_answer = file.extension() == ".cu" || file.extension() == ".diff";
    if (is_answer && normalised_code(solutions / file) == code)
      return fmt::format("{} is solutions/{}/{}", name, lab.id, file.string());
  }
  return std::nullopt;
}

std::vector<std::string> baseline_leaks(Grader& grader, Builder& builder, const Kit& kit,
                                        const std::vector<Lab>& released) {
  const std::vector<Lab> all = all_labs(kit.root);
  std::vector<std::string> warnings;
  std::vector<std::pair<const Lab*, const Lab*>> pairs;
  for (const Lab& lab : released) {
    if (!lab.has_baseline()) continue;
    if (!lab.has_speed()) pairs.emplace_back(&lab, &lab);
    const std::map<std::string, std::string> declared = declared_leaks(kit, lab);
    for (const auto& [other, how] : declared) warnings.push_back(leak_warning(lab, other, how));
    for (const Lab& earlier : all) {
      if (earlier.id < lab.id && !declared.contains(earlier.id)) pairs.emplace_back(&lab, &earlier);
    }
  }
  in_parallel(
      pairs.size(),
      [&](size_t i) { return graded_leak(grader, builder, *pairs[i].first, *pairs[i].second); },
      [&](size_t, const std::string& leak) {
        if (!leak.empty()) warnings.push_back(leak);
      });
  std::sort(warnings.begin(), warnings.end());
  return warnings;
}

}  // namespace warplab
