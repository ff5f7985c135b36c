// A section of a handout, to which advice can point for further reading.
#pragma once

#include <string_view>

namespace warplab {

struct Section {
  std::string_view file;
  std::string_view title;
};

// The sections that the advice in <warplab/problem/> cites.
namespace sections {

constexpr Section kBounds{"handouts/00-introduction.md", "Staying in bounds"};
constexpr Section kUnset{"handouts/01-scalar-product.md", "Nothing starts at zero"};
constexpr Section kWidths{"handouts/03-subgroup-reduction.md", "From 32 lanes to 64"};

}  // namespace sections
}  // namespace warplab
