// The header of cuBLAS's first interface.
#pragma once

#include <cublas_v2.h>
