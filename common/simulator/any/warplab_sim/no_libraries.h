// The grader includes this at the end of an answer to a lab, to reject CUB, Thrust and libcu++.
// Only nvcc has those libraries, and a grade must not depend on the front end.
#pragma once

#if defined(CUB_VERSION) || defined(THRUST_VERSION) || defined(CCCL_VERSION) || \
    defined(_LIBCUDACXX_CUDA_API_VERSION)
#error "warplab: a library is included"
#endif
