// HIP's name for a header that the simulator has.
#pragma once

#include <hip/hip_runtime.h>
