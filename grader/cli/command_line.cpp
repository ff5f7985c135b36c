#include "cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>

#include "cli/commands.hpp"

namespace warplab {
namespace {

// CLI11 would read "-1" as a huge number.
CLI::Validator whole_number() {
  return {[](const std::string& text) {
            const bool digits = !text.empty() && text.size() < 20 &&
                                text.find_first_not_of("0123456789") == std::string::npos;
            return digits ? std::string() : "'" + text + "' is not a whole number";
          },
          ""};
}

// Declares one option to CLI11, by the type of its destination.
struct Declare {
  CLI::App& app;
  const Option& option;

  CLI::Option* operator()(bool* flag) const {
    return app.add_flag(option.name, *flag, option.help);
  }
  CLI::Option* operator()(std::string* text) const {
    return app.add_option(option.name, *text, option.help);
  }
  CLI::Option* operator()(std::vector<std::string>* list) const {
    return app.add_option(option.name, *list, option.help)->allow_extra_args(!option.one_at_a_time);
  }
  CLI::Option* operator()(uint64_t* number) const {
    CLI::Option* added = app.add_option(option.name, *number, option.help)->check(whole_number());
    return *number != 0 ? added->capture_default_str() : added;
  }
  CLI::Option* operator()(std::optional<uint64_t>* number) const {
    const auto set = [number](uint64_t value) { *number = value; };
    return app.add_option_function<uint64_t>(option.name, set, option.help)->check(whole_number());
  }
  CLI::Option* operator()(const Choice& choice) const {
    const auto choose = [&choice](const std::string& word) {
      choice.choose(std::find(choice.words.begin(), choice.words.end(), word) -
                    choice.words.begin());
    };
    return app.add_option_function<std::string>(option.name, choose, option.help)
        ->check(CLI::IsMember(choice.words));
  }
};

void declare(CLI::App& app, const Option& option) {
  CLI::Option* added = std::visit(Declare{app, option}, option.destination);
  added->required(option.required);
  if (option.help.empty()) added->group("");
  if (!option.excludes.empty()) added->excludes(option.excludes);
  if (option.names == Option::kLab) added->type_name("LAB");
  if (option.names != Option::kFile && option.names != Option::kFolder) return;

  const bool is_file = option.names == Option::kFile;
  added->type_name(is_file ? "FILE" : "DIR");
  const CLI::Validator exists =
      is_file ? CLI::Validator(CLI::ExistingFile) : CLI::Validator(CLI::ExistingDirectory);
  if (option.must_exist) added->check(exists.description(""));
}

}  // namespace

int dispatch(const std::vector<Subcommand>& commands, int argc, char** argv) {
  CLI::App app("Labs in GPU synchronisation, graded with or without a GPU.", "warplab");
  app.set_version_flag("--version", "warplab " WARPLAB_VERSION);
  app.require_subcommand(1);

  const Subcommand* chosen = nullptr;
  for (const Subcommand& command : commands) {
    CLI::App& own = *app.add_subcommand(command.name, command.help);
    own.footer(command.footer)->callback([&] { chosen = &command; });
    if (command.help.empty()) own.group("");
    for (const Option& option : command.options) declare(own, option);

    if (command.after_dashes == nullptr || argc < 2 || argv[1] != command.name) continue;
    char** dashes = std::find(argv, argv + argc, std::string_view("--"));
    if (dashes != argv + argc) command.after_dashes->assign(dashes + 1, argv + argc);
    argc = static_cast<int>(dashes - argv);
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (app.get_subcommands().empty() && error.get_exit_code() != 0) {
      std::fputs(app.help().c_str(), stderr);
      return kFault;
    }
    return app.exit(error) == 0 ? kSuccess : kFault;
  }
  return chosen->run();
}

}  // namespace warplab
