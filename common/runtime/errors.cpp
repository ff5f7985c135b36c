// Each thread's last error, and the names of errors.
#include <utility>

#include "runtime/connection.hpp"

namespace {

thread_local cudaError_t last_error = cudaSuccess;

struct ErrorText {
  const char* name;
  const char* meaning;
};

ErrorText text_of(cudaError_t error) {
#define WARPLAB_CASE(name, code, meaning) \
  case name:                              \
    return {#name, meaning};
  switch (error) { WARPLAB_CUDA_ERRORS(WARPLAB_CASE) }
#undef WARPLAB_CASE
  return {"unrecognized error code", "unrecognized error code"};
}

}  // namespace

cudaError_t warplab::runtime::set_last_error(cudaError_t error) { return last_error = error; }

extern "C" {

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return last_error; }
const char* cudaGetErrorName(cudaError_t error) { return text_of(error).name; }
const char* cudaGetErrorString(cudaError_t error) { return text_of(error).meaning; }
}
