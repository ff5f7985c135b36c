// warplab complete, which the scripts in completions/ call.
#include "cli/setup.hpp"
#include "course/selection.hpp"

namespace warplab {
namespace {

using Words = std::vector<std::string>;

bool is_positional(const Option& option) { return !option.name.starts_with('-'); }

Words names_of(const Option& option) {
  const size_t comma = option.name.find(',');
  if (comma == std::string::npos) return {option.name};
  return {option.name.substr(0, comma), option.name.substr(comma + 1)};
}

Words values_of(const Option& option) {
  if (const auto* choice = std::get_if<Choice>(&option.destination)) return choice->words;
  Words labs;
  if (option.names == Option::kLab) {
    for (const Lab& lab : all_labs(find_kit().root)) labs.push_back(lab.id);
  }
  return labs;
}

Words offers_within(const Subcommand& command, const std::string& previous,
                    const std::string& begun) {
  Words offers;
  for (const Option& option : command.options) {
    if (option.help.empty()) continue;
    const Words names = is_positional(option) ? Words() : names_of(option);
    const bool takes_value = !std::holds_alternative<bool*>(option.destination);
    if (takes_value && std::count(names.begin(), names.end(), previous) > 0)
      return values_of(option);

    const Words more = begun.starts_with('-')  ? names
                       : is_positional(option) ? values_of(option)
                                               : Words();
    offers.insert(offers.end(), more.begin(), more.end());
  }
  return offers;
}

// The last of the `words` is the one to complete.
Words offers_for(const Words& words) {
  Words offers;
  for (const Subcommand& command : all_commands()) {
    if (words.size() == 1 && !command.help.empty()) offers.push_back(command.name);
    if (words.size() > 1 && command.name == words.front())
      offers = offers_within(command, words[words.size() - 2], words.back());
  }
  std::erase_if(offers, [&](const std::string& offer) { return !offer.starts_with(words.back()); });
  return offers;
}

}  // namespace

Subcommand complete_command() {
  const auto words = std::make_shared<Words>();
  const auto complete = [words] {
    for (const std::string& offer : offers_for(*words)) print(stdout, offer + "\n");
    return kSuccess;
  };
  return {.name = "complete", .run = complete, .after_dashes = words.get()};
}

}  // namespace warplab
