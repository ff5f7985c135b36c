// HIP's name for a header that the simulator has.
#pragma once

#include <cuda_fp16.h>
#include <hip/hip_runtime.h>
