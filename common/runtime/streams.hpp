// Streams, as the simulator knows them.
#pragma once

#include "runtime/connection.hpp"

namespace warplab::runtime {

// The calling thread's own stream is created on first use.
uint64_t handle_of(cudaStream_t stream);

// For a call that takes a stream, but adds nothing to it.
cudaError_t check_stream(cudaStream_t stream);

}  // namespace warplab::runtime
