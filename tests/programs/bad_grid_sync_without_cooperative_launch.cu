// expect: invalid-launch
// Only a cooperative launch promises that all blocks run at once.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "program.cuh"

namespace cg = cooperative_groups;

__global__ void sum(const int* in, int* partial, int* out) {
  const cg::grid_group grid = cg::this_grid();
  const cg::thread_block_tile<16> tile = cg::tiled_partition<16>(cg::this_thread_block());
  const int total = cg::reduce(tile, in[grid.thread_rank()], cg::plus<int>());
  if (tile.thread_rank() == 0)
    partial[blockIdx.x * tile.meta_group_size() + tile.meta_group_rank()] = total;
  grid.sync();
  if (grid.thread_rank() == 0) {
    for (int i = 0; i < grid.size() / 16; ++i) *out += partial[i];
  }
}

int main() {
  int* in = device_input(512);
  int* partial = device_zeros(32);
  int* out = device_zeros(1);
  sum<<<8, 64>>>(in, partial, out);  // here
  return verdict(fetch(out) == input_sum(512));
}
