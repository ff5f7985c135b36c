// The buffers of one call that a lab keeps in host memory. Their bytes come from the grader before
// the call, and go back to it afterwards. Neither transfer counts as a copy of the answer's.
#pragma once

#include <span>
#include <vector>

#include <warplab/call.hpp>

namespace warplab::runtime {

class HostBuffers {
 public:
  HostBuffers() = default;
  HostBuffers(const HostBuffers&) = delete;
  HostBuffers& operator=(const HostBuffers&) = delete;
  ~HostBuffers();

  // Reads the bytes that follow the reply with this call, and points the call at them.
  void receive(Call& call);
  void send_back() const;

 private:
  std::span<std::byte> allocate(size_t bytes);

  std::vector<std::span<std::byte>> buffers_;
  std::vector<std::span<std::byte>> mappings_;
};

}  // namespace warplab::runtime
