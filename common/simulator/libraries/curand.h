// The types of cuRAND's host functions. See README.md.
#pragma once

using curandGenerator_t = struct curandGenerator_st*;
enum curandStatus { CURAND_STATUS_SUCCESS };
using curandStatus_t = curandStatus;
