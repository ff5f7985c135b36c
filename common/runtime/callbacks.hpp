// Host functions that are queued in streams. As on a card, they run on a thread of their own.
//
// Once a callback has started, the simulator must assume that it may have signalled the host, which
// can hide a race. So each one starts as late as it can: when a runtime call needs it to have
// returned, or else after a delay, in case the host is waiting for such a signal.
#pragma once

#include "runtime/connection.hpp"

namespace warplab::runtime {

// Returns the callback that the calling thread is running, or kNoCallback.
uint64_t running_callback();

// Has the callback run now, and waits until it returns. The caller must not hold socket_mutex().
void finish_callback(uint64_t callback, const protocol::Trace& caller);

// Returns `status`. If that is cudaErrorNotReady, it first gives pending callbacks a moment to run,
// so that a loop which polls for one does not use up the limit on work.
cudaError_t yield_if_not_ready(cudaError_t status);

}  // namespace warplab::runtime
