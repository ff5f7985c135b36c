// cuSPARSE's types. See README.md.
#pragma once

#include <cuComplex.h>
#include <library_types.h>

using cusparseHandle_t = struct cusparseContext*;
using cusparseMatDescr_t = struct cusparseMatDescr*;
enum cusparseStatus_t { CUSPARSE_STATUS_SUCCESS };
