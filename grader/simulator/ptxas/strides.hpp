// Which loops walk through memory by a step that is known when they are compiled.
#pragma once

#include <span>

#include "simulator/ir/function.hpp"

namespace warplab::sim {

// `body` has the positions of a loop's instructions, in the order in which they run.
bool has_constant_stride(const Function& function, std::span<const uint32_t> body);

}  // namespace warplab::sim
