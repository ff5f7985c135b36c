// Programs include this by habit; everything it would declare is in cuda_runtime.h.
#pragma once

#include <cuda_runtime.h>
