#include "base/demangle.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace warplab {
namespace {

// The demangler's time and stack grow quickly with its input, which is untrusted.
constexpr size_t kLongestDemangled = 400;

// A reference to an earlier part, such as "S0_" or "T_", can make the text half as long again. A
// pack's expansion, "Dp" or "sp", can do as much as a dozen of those.
constexpr size_t kMostGrowth = 28;
constexpr size_t kPackGrowth = 12;

size_t growth_of(std::string_view symbol) {
  // Without a template parameter, "sp" is only part of a name such as "transpose".
  const size_t pack_growth = symbol.find('T') == std::string_view::npos ? 0 : kPackGrowth;
  size_t growth = 0;
  bool in_reference = false;
  char previous = '\0';
  for (const char c : symbol) {
    if (c == '_' && in_reference) ++growth;
    if (c == 'p' && (previous == 'D' || previous == 's')) growth += pack_growth;
    const bool is_numeral = (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z');
    in_reference = c == 'S' || c == 'T' || (in_reference && is_numeral);
    previous = c;
  }
  return growth;
}

}  // namespace

std::string demangle(const std::string& symbol) {
  if (!symbol.starts_with("_Z") || symbol.size() > kLongestDemangled ||
      growth_of(symbol) > kMostGrowth)
    return symbol;
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), &std::free);
  return text ? text.get() : symbol;
}

}  // namespace warplab
