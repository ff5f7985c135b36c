#pragma once
#include <warplab/gpu.hpp>
// y = A x, with A in CSR form.
void spmv(const int* offsets, const int* columns, const float* values, const float* x, float* y,
          int n);
