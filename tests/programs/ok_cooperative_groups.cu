// expect: clean
// Tiles of every kind, coalesced groups, and what they do together.
#include <assert.h>
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "program.cuh"

namespace cg = cooperative_groups;

__device__ int tree_sum(cg::thread_group group, int* room, int value) {
  const int rank = group.thread_rank();
  for (int half = group.size() / 2; half > 0; half /= 2) {
    room[rank] = value;
    group.sync();
    if (rank < half) value += room[rank + half];
    group.sync();
  }
  return value;
}

template <typename Group>
__device__ void check_collectives(const Group& group) {
  const int rank = group.thread_rank();
  const int size = group.size();
  const int total = cg::reduce(group, rank, cg::plus<int>());
  const double largest = cg::reduce(group, rank * 0.5, cg::greater<double>());
  const int through = cg::inclusive_scan(group, rank);
  const int before = cg::exclusive_scan(group, 2);
  const int2 last = group.shfl(make_int2(rank, 7), size - 1);
  const int any = group.any(rank == size - 1);
  const int all = group.all(rank != 1);
  assert(total == size * (size - 1) / 2 && largest == (size - 1) * 0.5 && any && !all);
  assert(through == rank * (rank + 1) / 2 && before == 2 * rank && last.x == size - 1);
}

__global__ void kernel(const int* in, int* sums) {
  __shared__ int room[256];
  __shared__ cg::block_tile_memory<256> memory;
  const cg::thread_block block = cg::this_thread_block(memory);
  const int t = block.thread_rank();

  __shared__ int copy[13];
  cg::memcpy_async(block, copy, in, sizeof(copy));
  cg::wait(block);
  assert(copy[t % 13] == t % 13 + 1);

  const int of_block = tree_sum(block, room, 1);
  if (t == 0) sums[0] = of_block;
  const int of_sixteen = tree_sum(cg::tiled_partition(block, 16), room + t / 16 * 16, 1);
  if (t == 240) sums[1] = of_sixteen;

  const auto wide = cg::tiled_partition<128>(block);
  check_collectives(wide);
  room[t] = t;
  wide.sync();
  assert(room[t ^ 127] == (t ^ 127) && wide.meta_group_rank() == t / 128);

  const cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
  const auto eight = cg::tiled_partition<8>(warp);
  check_collectives(eight);
  const int partner = eight.shfl_xor(t, 3);
  const unsigned equal = eight.match_any(t / 2);
  assert(partner == (t ^ 3) && equal == 3u << (t & 6) && eight.meta_group_size() == 4);

  const cg::coalesced_group third = cg::labeled_partition(warp, t % 3);
  check_collectives(third);
  const unsigned second = third.ballot(third.thread_rank() == 1);
  assert(second == 2);

  if (t % 5 == 0) {
    const cg::coalesced_group here = cg::coalesced_threads();
    if (here.thread_rank() == 0) atomicAdd(&sums[2], here.size());
  }
}

int main() {
  int* sums = device_zeros(3);
  kernel<<<1, 256>>>(device_input(13), sums);
  return verdict(fetch(sums) == 256 && fetch(sums + 1) == 16 && fetch(sums + 2) == 52);
}
