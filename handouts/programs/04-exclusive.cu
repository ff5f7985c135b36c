// How can an inclusive scan give the exclusive one? Each lane finds its inclusive scan the slow
// way, and then tries two short cuts.
//
//   sum   the running total
//   max   the largest value so far
#include "00-lesson.hpp"

enum Variant { SUM, MAX };

// The values are not negative, so 0 is the identity of both operators.
__device__ const int VALUES[WARP_SIZE] = {3, 1, 4, 1, 5, 9, 2, 6};

struct Rows {
  int value[WARP_SIZE];
  int inclusive[WARP_SIZE];
  int exclusive[WARP_SIZE];
  int shifted[WARP_SIZE];
  int subtracted[WARP_SIZE];
};

__device__ int combine_first(int count, Variant variant) {
  int total = 0;
  for (int k = 0; k < count; ++k) {
    total = variant == SUM ? total + VALUES[k] : max(total, VALUES[k]);
  }
  return total;
}

__global__ void compare(Variant variant, Rows* rows) {
  const int lane = threadIdx.x;
  const int inclusive = combine_first(lane + 1, variant);
  const int from_before = __shfl_up_sync(FULL_MASK, inclusive, 1);

  rows->value[lane] = VALUES[lane];
  rows->inclusive[lane] = inclusive;
  rows->exclusive[lane] = combine_first(lane, variant);
  rows->shifted[lane] = lane > 0 ? from_before : 0;
  rows->subtracted[lane] = inclusive - VALUES[lane];
}

int main(int argc, char** argv) {
  const Variant variant = choose<Variant>(argc, argv, {"sum", "max"});
  Rows* rows = nullptr;
  GPU_CHECK(gpuMalloc(&rows, sizeof(Rows)));
  compare<<<1, WARP_SIZE>>>(variant, rows);
  show("value", rows->value);
  show("inclusive", rows->inclusive);
  show("exclusive", rows->exclusive);
  show("shifted", rows->shifted);
  show("subtracted", rows->subtracted);
  GPU_CHECK(gpuFree(rows));
}
