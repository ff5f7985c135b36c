// The toolkit's other name for these.
#pragma once

#include <cuda_pipeline.h>
