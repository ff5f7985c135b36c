// The header's name up to CUDA 12.
#pragma once

#include <nvtx3/nvToolsExt.h>
