// cuFFT's types. See README.md.
#pragma once

#include <cuComplex.h>

using cufftHandle = int;
using cufftReal = float;
using cufftDoubleReal = double;
using cufftComplex = cuComplex;
using cufftDoubleComplex = cuDoubleComplex;
enum cufftResult_t { CUFFT_SUCCESS };
using cufftResult = cufftResult_t;
