// Turns a mangled symbol back into the name that the student wrote.
#include "base/demangle.hpp"
#include "simulator/decode/program.hpp"

namespace warplab::sim {

std::string source_name(const std::string& symbol) {
  constexpr size_t kMaxNameLength = 60;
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
  if (name.size() > kMaxNameLength) name = name.substr(0, std::min(name.find('<'), kMaxNameLength));
  return name;
}

}  // namespace warplab::sim
