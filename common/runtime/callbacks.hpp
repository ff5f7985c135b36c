// Host functions that are queued in streams. As on a card, they run on a thread of their own.
//
// Each starts as late as it can, since from then on the simulator must assume that it has signalled
// the host: when a call needs it to have returned, or else after a delay, in case the host is
// waiting for such a signal.
#pragma once

#include "runtime/connection.hpp"

namespace warplab::runtime {

// The callback that the calling thread is running, or kNoCallback.
uint64_t running_callback();

// Returns when the callback has. The caller must not hold socket_mutex().
void finish_callback(uint64_t callback, const protocol::Trace& caller);

// Keeps a loop that polls for a callback from using up the limit on work.
cudaError_t yield_if_not_ready(cudaError_t status);  // returns it

}  // namespace warplab::runtime
