// In what order do blocks run? Each takes a ticket, and signs the list at that place. Run it with
// each --schedule.
#include "00-lesson.hpp"

constexpr int BLOCKS = 8;

__device__ int next_ticket = 0;

__global__ void sign(int* list) { list[atomicAdd(&next_ticket, 1)] = blockIdx.x; }

int main() {
  int* list = nullptr;
  GPU_CHECK(gpuMalloc(&list, BLOCKS * sizeof(int)));
  sign<<<BLOCKS, 1>>>(list);
  show("blocks ran", list);
  GPU_CHECK(gpuFree(list));
}
