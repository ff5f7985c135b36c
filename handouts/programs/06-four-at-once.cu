// One thread moves four consecutive ints with one load and one store, and reverses them on the way.
//
//   aligned      the four start at element 4
//   misaligned   they start at element 1
#include "00-lesson.hpp"

enum Variant { ALIGNED, MISALIGNED };

__global__ void reverse_four(int* values, int i) {
  const int4 four = *reinterpret_cast<const int4*>(values + i);
  *reinterpret_cast<int4*>(values + i) = make_int4(four.w, four.z, four.y, four.x);
}

int main(int argc, char** argv) {
  const Variant variant = choose<Variant>(argc, argv, {"aligned", "misaligned"});
  const int start[] = {0, 1, 2, 3, 4, 5, 6, 7};
  int* values = nullptr;
  GPU_CHECK(gpuMalloc(&values, sizeof(start)));
  GPU_CHECK(gpuMemcpy(values, start, sizeof(start), gpuMemcpyHostToDevice));
  reverse_four<<<1, 1>>>(values, variant == ALIGNED ? 4 : 1);
  show("values", values);
  GPU_CHECK(gpuFree(values));
}
