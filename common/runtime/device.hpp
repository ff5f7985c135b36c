// The device as a whole.
#pragma once

#include <warplab_clang/api.h>

#include <initializer_list>

namespace warplab::runtime {

// Succeeds for device 0. One that a machine with several cards would have ends the run.
cudaError_t check_devices(std::initializer_list<int> devices);

}  // namespace warplab::runtime
