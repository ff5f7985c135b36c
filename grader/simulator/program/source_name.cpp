// Turns a mangled symbol back into the name that the student wrote.
#include <cxxabi.h>

#include <cstdlib>

#include "simulator/program/program.hpp"

namespace warplab::sim {
namespace {

// The demangler's time and stack grow quickly with its input, which is untrusted.
constexpr size_t kLongestDemangled = 400;
constexpr size_t kLongestName = 60;

std::string demangle(const std::string& symbol) {
  if (!symbol.starts_with("_Z") || symbol.size() > kLongestDemangled) return symbol;
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), &std::free);
  return text ? text.get() : symbol;
}

}  // namespace

std::string source_name(const std::string& symbol) {
  // Keep the last word outside all brackets, with its template arguments.
  std::string name;
  int angles = 0;
  int parentheses = 0;
  for (const char c : demangle(symbol)) {
    if (c == '(') ++parentheses;
    if (parentheses == 0) {
      angles += c == '<' ? 1 : c == '>' ? -1 : 0;
      name += c;
      if (angles == 0 && (c == ' ' || c == ':')) name.clear();
    }
    if (c == ')') --parentheses;
  }
  if (name.size() > kLongestName) name = name.substr(0, std::min(name.find('<'), kLongestName));
  return name;
}

}  // namespace warplab::sim
