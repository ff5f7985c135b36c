// How a command describes itself. The parser and the shell completions both read this, and it keeps
// the parsing library, which is slow to compile, out of the commands' own files.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace warplab {

// One word out of a few.
struct Choice {
  std::vector<std::string> words;
  std::function<void(size_t)> choose;
};

template <typename Value, typename Destination>
Choice one_of(Destination& destination, const std::vector<std::pair<std::string, Value>>& table) {
  Choice choice{
      .choose = [&destination, table](size_t index) { destination = table[index].second; }};
  for (const auto& entry : table) choice.words.push_back(entry.first);
  return choice;
}

struct Option {
  // What a value names: shown in the help, and offered by the shell.
  enum Names : uint8_t { kText, kFile, kFolder, kLab };

  std::string name;  // "--json", "-o,--out", or "LAB" for one that goes by its position
  std::variant<bool*, std::string*, std::vector<std::string>*, uint64_t*, std::optional<uint64_t>*,
               Choice>
      destination;
  std::string help;  // without any, the option is hidden
  Names names = kText;
  bool required = false;
  bool must_exist = false;
  bool one_at_a_time = false;  // a list that takes one value each time that it is named
  std::string excludes = {};   // an earlier option
};

struct Subcommand {
  std::string name;
  std::string help;  // without any, the command is hidden
  std::vector<Option> options;
  std::function<int()> run;  // owns the destinations; returns the exit status, or throws Fault
  std::string footer = {};
  std::vector<std::string>* after_dashes = nullptr;  // takes whatever follows "--"
};

inline std::vector<Option> operator+(std::vector<Option> options, const std::vector<Option>& more) {
  options.insert(options.end(), more.begin(), more.end());
  return options;
}

// Runs the command that the arguments name.
int dispatch(const std::vector<Subcommand>& commands, int argc, char** argv);

}  // namespace warplab
