// The kinds of option, and the options themselves, that several commands share.
#pragma once

#include <CLI/CLI.hpp>

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/exit_status.hpp"
#include "grade/choices.hpp"

namespace warplab {

// The help shows this as the type of an option that names a lab, and completion offers labs for it.
constexpr const char* kLabType = "LAB";

// CLI11 leaves the commands and options of this group out of the help.
constexpr const char* kHidden = "";

// Ends a command. CLI11's callbacks return nothing, so the status travels to main() as an
// exception.
[[noreturn]] inline void exit_with(ExitStatus status) {
  throw CLI::RuntimeError(static_cast<int>(status));
}

// Makes `command` call `run` once the command line is parsed, and returns the request for its
// options to fill in.
template <typename Request>
Request& dispatch_to(CLI::App& command, ExitStatus (*run)(const Request&)) {
  const auto request = std::make_shared<Request>();
  command.callback([request, run] { exit_with(run(*request)); });
  return *request;
}

// Adds an option that takes one of a few words, each of which stands for a value.
template <typename Value, typename Destination>
CLI::Option* add_choice(CLI::App& command, const std::string& name, Destination& destination,
                        const std::vector<std::pair<std::string, Value>>& choices,
                        const std::string& help) {
  std::vector<std::string> words;
  words.reserve(choices.size());
  for (const auto& choice : choices) words.push_back(choice.first);
  const auto choose = [&destination, choices](const std::string& chosen) {
    for (const auto& [word, value] : choices) {
      if (word == chosen) destination = value;
    }
  };
  return command.add_option_function<std::string>(name, choose, help)->check(CLI::IsMember(words));
}

// Adds an option that takes a whole number. `Number` is uint64_t, or an optional one.
template <typename Number>
CLI::Option* add_number(CLI::App& command, const std::string& name, Number& number,
                        const std::string& help) {
  // Without this check, CLI11 would read "-1" as a huge number.
  const auto objection = [](const std::string& text) {
    const bool is_whole = !text.empty() && text.size() < 20 &&
                          text.find_first_not_of("0123456789") == std::string::npos;
    return is_whole ? std::string() : "'" + text + "' is not a whole number";
  };
  const auto set = [&number](uint64_t value) { number = value; };
  return command.add_option_function<uint64_t>(name, set, help)->check(objection);
}

void add_labs(CLI::App& command, const std::string& name, std::vector<std::string>& labs);
void add_junit(CLI::App& command, std::string& file);
CLI::Option* add_frontend(CLI::App& command, Frontend& frontend);
void add_schedule(CLI::App& command, sim::Schedule& schedule);

// Adds an option for each of the choices except the labs, which commands take in different ways.
void add_grading_options(CLI::App& command, GradingChoices& choices);

}  // namespace warplab
