// HIP's name for a header that the simulator has.
#pragma once

#include <cooperative_groups.h>
#include <hip/hip_runtime.h>
