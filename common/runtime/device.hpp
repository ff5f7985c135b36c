// The runtime calls that select, query, synchronise and reset the device. The simulator has only
// one.
#pragma once

#include <warplab_clang/api.h>

#include <initializer_list>

namespace warplab::runtime {

// Succeeds if each number is 0. A number that could be valid on a machine with several cards ends
// the run as unsupported, and any other is an invalid device.
cudaError_t check_devices(std::initializer_list<int> devices);

}  // namespace warplab::runtime
