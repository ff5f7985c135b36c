// The runtime calls that allocate, copy and fill memory.
#pragma once

#include "runtime/connection.hpp"

namespace warplab::runtime {

// Makes a copy even if a stream is being captured. The host's bytes have been read or written when
// it returns.
cudaError_t copy_now(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, uint64_t stream,
                     protocol::Copier copier, protocol::Rows rows = {});

}  // namespace warplab::runtime
