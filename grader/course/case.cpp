#include "course/case.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/fault.hpp"

namespace warplab {

std::string_view name_of(Tier tier) {
  constexpr std::array<std::string_view, 4> kNames = {"checked", "sweep", "ladder", "timed"};
  return kNames.at(static_cast<size_t>(tier));
}

std::optional<int> Case::find(std::string_view parameter) const {
  for (const Parameter& own : parameters) {
    if (own.name == parameter) return own.value;
  }
  return std::nullopt;
}

int Case::operator[](const char* parameter) const {
  if (const std::optional<int> value = find(parameter)) return *value;
  throw Fault(
      fmt::format("it asks for '{}', but the case has only {}", parameter, describe(*this)));
}

std::string describe(const Case& test) {
  std::string text;
  for (const auto& [name, value, words] : test.parameters) {
    const std::string part = words ? *words : fmt::format("{} = {}", name, value);
    text += (text.empty() || part.empty() ? "" : ", ") + part;
  }
  return text;
}

const problem::Elements* Form::elements_of(const std::string& buffer) const {
  const auto found = std::ranges::find(inputs, buffer, &problem::Elements::buffer);
  return found == inputs.end() ? nullptr : &*found;
}

Case smallest_case(const Form& form, int warp_size) {
  Case test{.tier = Tier::kLadder, .warp_size = warp_size};
  for (const problem::Range& range : form.parameters)
    test.parameters.push_back(parameter_from(range.first));
  return test;
}

Case::Parameter parameter_from(const problem::Parameter& given) {
  Case::Parameter parameter{given.name, given.value};
  if (given.words != nullptr) parameter.words = given.words;
  return parameter;
}

}  // namespace warplab
