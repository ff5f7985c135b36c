// Shell completion, read from CLI11's own description of the commands.
#include <algorithm>
#include <sstream>

#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "course/kit.hpp"
#include "course/selection.hpp"
#include "grade/report/console.hpp"

namespace warplab {
namespace {

using Strings = std::vector<std::string>;

// Returns "-o" and "--out", or nothing for a positional argument.
Strings names_of(const CLI::Option& option) {
  Strings names;
  for (const std::string& name : option.get_snames()) names.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) names.push_back("--" + name);
  return names;
}

Strings values_of(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  Strings values;
  if (type == kLabType) {
    for (const Lab& lab : all_labs(find_kit().root)) values.push_back(lab.id);
  } else if (const size_t brace = type.find('{'); brace != std::string::npos) {
    // CLI11 tells an option's choices only through the name of its type: "TEXT:{clang,nvcc}".
    std::istringstream choices(type.substr(brace + 1, type.find('}') - brace - 1));
    for (std::string choice; std::getline(choices, choice, ',');) values.push_back(choice);
  }
  return values;
}

Strings completions_within(const CLI::App& command, const std::string& previous,
                           const std::string& prefix) {
  Strings completions;
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_group().empty() || option == command.get_help_ptr()) continue;
    const Strings names = names_of(*option);
    const bool takes_value = option->get_expected_min() > 0;
    if (takes_value && std::ranges::count(names, previous) > 0) return values_of(*option);

    const Strings more = prefix.starts_with('-') ? names
                         : names.empty()         ? values_of(*option)
                                                 : Strings();
    completions.insert(completions.end(), more.begin(), more.end());
  }
  return completions;
}

Strings completions_for(const CLI::App& app, const Strings& words) {
  Strings completions;
  // With an empty filter, CLI11 lists every command, and not only the one that was parsed.
  for (const CLI::App* command : app.get_subcommands({})) {
    if (words.size() == 1 && !command->get_group().empty())
      completions.push_back(command->get_name());
    if (words.size() > 1 && command->get_name() == words.front())
      completions = completions_within(*command, words[words.size() - 2], words.back());
  }
  std::erase_if(completions,
                [&](const std::string& word) { return !word.starts_with(words.back()); });
  return completions;
}

}  // namespace

void add_complete_command(CLI::App& app, const std::vector<std::string>& words) {
  app.add_subcommand("complete")->group(kHidden)->callback([&app, words] {
    for (const std::string& completion : completions_for(app, words))
      print(stdout, completion + "\n");
  });
}

}  // namespace warplab
