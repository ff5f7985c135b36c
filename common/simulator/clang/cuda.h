// Programs include this by habit. The driver API, which it would declare, is not supported.
#pragma once

#include <stdint.h>

#include <cuda_runtime.h>

#define CUDA_VERSION CUDART_VERSION
