// CUB's reductions and scans at every level, against the host's. With an argument, it misuses CUB.
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <vector>

#include "../program.cuh"

constexpr int kThreads = 96;
constexpr int kValid = 70;
constexpr int kItems = 30'011;  // several tiles, and a part of one

__device__ int sum_below(int count) { return count / 13 * 91 + count % 13 * (count % 13 + 1) / 2; }

// A width that is no power of two goes through shared memory, and not through shuffles.
template <int kWidth, typename T>
__global__ void in_warps(const T* in) {
  __shared__ typename cub::WarpReduce<T, kWidth>::TempStorage for_reduce[2];
  __shared__ typename cub::WarpScan<T, kWidth>::TempStorage for_scan;
  const int t = threadIdx.x;
  if (t >= kWidth) return;
  const T total = cub::WarpReduce<T, kWidth>(for_reduce[0]).Sum(in[t]);
  const T part = cub::WarpReduce<T, kWidth>(for_reduce[1]).Sum(in[t], 5);
  assert(t != 0 || (total == sum_below(kWidth) && part == sum_below(5)));
  T before;
  cub::WarpScan<T, kWidth>(for_scan).ExclusiveSum(in[t], before);
  assert(before == sum_below(t));
}

template <cub::BlockReduceAlgorithm kAlgorithm, typename T>
__global__ void block_reduce(const T* in) {
  using Reduce = cub::BlockReduce<T, kThreads, kAlgorithm>;
  __shared__ typename Reduce::TempStorage storage;
  const int t = threadIdx.x;
  const T total = Reduce(storage).Sum(in[t]);
  __syncthreads();
  T item;  // CUB allows the threads past the end to leave theirs unset
  if (t < kValid) item = in[t];
  const T part = Reduce(storage).Sum(item, kValid);
  assert(t != 0 || (total == sum_below(kThreads) && part == sum_below(kValid)));
}

template <cub::BlockScanAlgorithm kAlgorithm>
__global__ void block_scan(const int* in, bool with_barrier) {
  using Scan = cub::BlockScan<int, kThreads, kAlgorithm>;
  __shared__ typename Scan::TempStorage storage;
  const int t = threadIdx.x;
  int through, total;
  Scan(storage).InclusiveSum(in[t], through, total);  // here
  if (with_barrier) __syncthreads();
  int pair[2] = {in[2 * t], in[2 * t + 1]};
  Scan(storage).ExclusiveSum(pair, pair);  // here
  if (!with_barrier) return;
  assert(through == sum_below(t + 1) && total == sum_below(kThreads));
  assert(pair[0] == sum_below(2 * t) && pair[1] == sum_below(2 * t + 1));
}

// The first call of a device-wide algorithm only says how much storage it needs.
template <typename Algorithm>
bool run(Algorithm algorithm) {
  void* storage = nullptr;
  size_t bytes = 0;
  return algorithm(storage, bytes) == cudaSuccess && cudaMalloc(&storage, bytes) == cudaSuccess &&
         algorithm(storage, bytes) == cudaSuccess;
}

template <typename T>
bool scans_device(const T* in) {
  T* out = device_zeros<T>(kItems);
  bool right = run([&](void* storage, size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(storage, bytes, in, out, kItems);
  });
  std::vector<T> sums(kItems);
  cudaMemcpy(sums.data(), out, kItems * sizeof(T), cudaMemcpyDeviceToHost);
  for (int i = 0, sum = 0; i < kItems; ++i) right &= sums[i] == (sum += i % 13 + 1);
  return right;
}

bool reduces_device(const int* in, int count) {
  int* out = device_zeros(1);
  return run([&](void* storage, size_t& bytes) {
           return cub::DeviceReduce::Sum(storage, bytes, in, out, count);
         }) &&
         fetch(out) == input_sum(count);
}

int main(int argc, char**) {
  const int* ints = device_input(kItems);
  const double* doubles = device_input<double>(kItems);
  if (argc > 1) {
    block_scan<cub::BLOCK_SCAN_WARP_SCANS><<<1, kThreads>>>(ints, false);
    return verdict(true);
  }
  in_warps<32><<<1, 32>>>(ints);
  in_warps<16><<<1, 32>>>(doubles);
  in_warps<7><<<1, 32>>>(ints);
  block_reduce<cub::BLOCK_REDUCE_WARP_REDUCTIONS><<<1, kThreads>>>(ints);
  block_reduce<cub::BLOCK_REDUCE_WARP_REDUCTIONS><<<1, kThreads>>>(doubles);
  block_reduce<cub::BLOCK_REDUCE_RAKING><<<1, kThreads>>>(ints);
  block_reduce<cub::BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY><<<1, kThreads>>>(ints);
  block_scan<cub::BLOCK_SCAN_RAKING><<<1, kThreads>>>(ints, true);
  block_scan<cub::BLOCK_SCAN_RAKING_MEMOIZE><<<1, kThreads>>>(ints, true);
  block_scan<cub::BLOCK_SCAN_WARP_SCANS><<<1, kThreads>>>(ints, true);
  return verdict(reduces_device(ints, 100) && reduces_device(ints, kItems) && scans_device(ints) &&
                 scans_device(doubles));
}
