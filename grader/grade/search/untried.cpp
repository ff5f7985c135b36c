#include "grade/search/untried.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"

namespace warplab {
namespace {

// " with op = 1", for a form that has fixed parameters.
std::string condition_of(const Form& form) {
  std::vector<std::string> fixed;
  for (const problem::Range& range : form.parameters) {
    if (range.kind == problem::Range::kFixed)
      fixed.push_back(fmt::format("{} = {}", range.first.name, range.first.value));
  }
  return fixed.empty() ? "" : fmt::format(" with {}", join_with(fixed, ", "));
}

void add_untried_ranges(const Form& form, const std::vector<const Case*>& tried,
                        std::vector<std::string>& parts) {
  for (const problem::Range& range : form.parameters) {
    const auto value_in = [&](const Case* test) { return (*test)[range.first.name]; };
    const auto [least, most] = std::ranges::minmax(tried, {}, value_in);
    const auto add = [&](const char* side, int tried_to, int allowed_to) {
      if (tried_to == allowed_to) return;
      parts.push_back(fmt::format("No case{} has {} {} {}, although the domain reaches {}.",
                                  condition_of(form), range.first.name, side, tried_to,
                                  allowed_to));
    };
    add("below", value_in(least), range.first.value);
    add("above", value_in(most), range.most);
  }
}

}  // namespace

std::vector<std::string> untried_parts(const Problem& problem, std::span<const Case> tried) {
  if (problem.domain().empty())
    return {"The lab has no state_domain, so nothing but its listed cases is tried."};
  std::vector<std::string> parts;
  std::set<std::string> undescribed;
  for (const Form& form : problem.domain()) {
    std::vector<const Case*> own;
    for (const Case& test : tried) {
      if (problem.form_of(test) == &form) own.push_back(&test);
    }
    if (own.empty()) {
      parts.push_back(fmt::format("No case{} is tried.", condition_of(form)));
      continue;
    }
    add_untried_ranges(form, own, parts);
    for (const Buffer& buffer : problem.buffers(*own.front())) {
      if (buffer.is_filled() && form.elements_of(buffer.name) == nullptr)
        undescribed.insert(buffer.name);
    }
  }
  for (const std::string& name : undescribed) {
    parts.push_back(fmt::format(
        "The domain does not describe '{}', so it has only the values from fill_inputs.", name));
  }
  return parts;
}

}  // namespace warplab
