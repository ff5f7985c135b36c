// Follows an answer to a lab. Only nvcc has these libraries, and a grade must not depend on that.
#pragma once

#if defined(CUB_VERSION) || defined(THRUST_VERSION) || defined(CCCL_VERSION) || \
    defined(_LIBCUDACXX_CUDA_API_VERSION)
#error "warplab: a library is included"
#endif
