// The toolkit's other header for the primitives in cuda_pipeline.h.
#pragma once

#include <cuda_pipeline.h>
