// Included before every source file that is built for the simulator, by either front end.
#pragma once

#include <cuda_runtime.h>

#include <warplab_sim/device_properties.h>
#include <warplab_sim/warp_functions.h>
