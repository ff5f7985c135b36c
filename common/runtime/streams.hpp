// The runtime calls that create and wait for streams, and the simulator's handles for streams.
#pragma once

#include "runtime/connection.hpp"

namespace warplab::runtime {

// Returns the simulator's handle for a stream. The per-thread default stream is created on first
// use.
uint64_t handle_of(cudaStream_t stream);

// Checks that the stream exists, for a call that takes a stream but queues nothing in it.
cudaError_t check_stream(cudaStream_t stream);

}  // namespace warplab::runtime
