// Why does a tile loop have two barriers? In each of two rounds, eight threads fill a tile, and
// each then adds up all of it. The tiles hold ones and then tens, so every thread should get 88.
//
//   both          a barrier after the tile is written, and one after it is read
//   only-first    none after it is read
//   only-second   none after it is written
#include "00-lesson.hpp"

enum Variant { BOTH, ONLY_FIRST, ONLY_SECOND };

constexpr int TILE = 8;

__global__ void add_tiles(Variant variant, int* result) {
  __shared__ int tile[TILE];
  int sum = 0;
  for (int value = 1; value <= 10; value *= 10) {
    tile[threadIdx.x] = value;
    if (variant != ONLY_SECOND) {
      __syncthreads();
    }
    for (const int element : tile) {
      sum += element;
    }
    if (variant != ONLY_FIRST) {
      __syncthreads();
    }
  }
  result[threadIdx.x] = sum;
}

int main(int argc, char** argv) {
  const Variant variant = choose<Variant>(argc, argv, {"both", "only-first", "only-second"});
  int* result = nullptr;
  GPU_CHECK(gpuMalloc(&result, TILE * sizeof(int)));
  add_tiles<<<1, TILE>>>(variant, result);
  show("sums", result);
  GPU_CHECK(gpuFree(result));
}
