// The stencil of lab 9.
#pragma once

#include <warplab/operators.hpp>

// A cell's next value, from its own and its neighbours'. The sums wrap round at 2^32.
WARPLAB_HOST_DEVICE unsigned next_value(unsigned left, unsigned centre, unsigned right) {
  return left + 2 * centre + 3 * right;
}
