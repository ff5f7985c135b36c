// The simulator's end of the socket to a program's host code.
#pragma once

#include <cstddef>
#include <span>

namespace warplab::sim {

class Channel {
 public:
  virtual ~Channel() = default;

  // Both move whole buffers, and return false once the other end is gone.
  virtual bool receive(std::span<std::byte> bytes) = 0;
  virtual bool send(std::span<const std::byte> bytes, int descriptor_to_pass) = 0;
};

}  // namespace warplab::sim
