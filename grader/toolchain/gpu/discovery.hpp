// Finds a GPU together with a compiler that can build for it.
#pragma once

#include <optional>

#include "course/kit.hpp"
#include "toolchain/gpu/gpu.hpp"

namespace warplab {

// Returns the machine's NVIDIA card, or else its AMD card, or nothing if it has neither. Throws
// Fault if there is a card that cannot be used.
std::optional<Gpu> find_usable_gpu(const Kit& kit);

// Throws Fault if the machine has no card of this platform.
Gpu require_gpu(const Kit& kit, GpuTarget::Platform platform);

}  // namespace warplab
