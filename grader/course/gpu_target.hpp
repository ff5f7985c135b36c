// The kind of card that a lab is built for.
#pragma once

#include <cstdint>
#include <string>

namespace warplab {

struct GpuTarget {
  enum Platform : uint8_t { kCuda, kHip };

  Platform platform = kCuda;
  std::string architecture;  // "sm_90", "gfx90a"
  int warp_size = 32;

  // For CUDA: 90 for "sm_90".
  uint32_t capability() const { return std::stoi(architecture.substr(std::size("sm"))); }
};

}  // namespace warplab
