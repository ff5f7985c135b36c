#include "classroom/term.hpp"

#include <fmt/core.h>

#include "base/fault.hpp"
#include "base/settings.hpp"
#include "classroom/times.hpp"
#include "course/lab.hpp"
#include "course/selection.hpp"

namespace warplab::classroom {
namespace {

// Calls `read`. If that throws a Fault, this adds the setting's file and line to the message.
template <typename Read>
auto at_line_of(const Setting& setting, std::string_view demand, Read read) {
  try {
    return read();
  } catch (const Fault& fault) {
    setting.must(fmt::format("{}: {}", demand, fault.what()));
  }
}

LabPolicy read_lab_policy(const Setting& table) {
  table.allow_only({"due", "weight", "written_points", "column"});
  LabPolicy policy;
  if (const auto due = table.find("due"))
    policy.due =
        at_line_of(*due, "be a deadline", [&] { return parse_deadline(due->date_or_text()); });
  if (const auto weight = table.find("weight")) policy.weight = weight->number_from(0);
  if (const auto points = table.find("written_points"))
    policy.written_points = points->number_from(0);
  if (const auto column = table.find("column")) policy.column = column->text();
  return policy;
}

}  // namespace

Term read_term(const fs::path& file, const fs::path& kit_root) {
  constexpr int kFormat = 1;
  constexpr int kDaysOfAYear = 366;
  const Setting whole = Setting::load(file, kFormat, {"format", "late", "labs"});
  Term term;
  if (const auto late = whole.find("late")) {
    late->allow_only({"grace_minutes", "percent_per_day", "free_days"});
    if (const auto grace = late->find("grace_minutes"))
      term.grace_seconds = 60 * grace->whole_number(0, int64_t{kDaysOfAYear} * 24 * 60);
    if (const auto percent = late->find("percent_per_day")) {
      term.percent_per_day = percent->number_from(0);
      if (term.percent_per_day > 100) percent->must("be at most 100");
    }
    if (const auto days = late->find("free_days"))
      term.free_days = static_cast<int>(days->whole_number(0, kDaysOfAYear));
  }

  const Setting labs = whole["labs"];
  for (const std::string& name : labs.keys()) {
    const std::string id = at_line_of(labs[name], "be a lab",
                                      [&] { return select_labs(kit_root, {name}).front().id; });
    if (!term.labs.emplace(id, read_lab_policy(labs[name])).second)
      labs[name].must("not be a second table for " + id);
  }
  if (term.labs.empty()) labs.must("have a table for each lab, such as [labs.02-tree-reduction]");
  return term;
}

}  // namespace warplab::classroom
