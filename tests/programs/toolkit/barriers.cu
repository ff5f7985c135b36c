// cuda::barrier and cuda::pipeline, with their copies. With an argument, one of them is misused.
#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/pipeline>

#include "../program.cuh"

#pragma nv_diag_suppress static_var_with_dynamic_init

constexpr int kThreads = 64;
constexpr int kTiles = 5;

enum Misuse { kNone, kReadBeforeWait, kSyncInsteadOfWait, kReleaseBeforeRead };

__global__ void with_barrier(const int* in, int* out, Misuse misuse) {
  __shared__ int tile[kThreads];
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  const auto block = cooperative_groups::this_thread_block();
  if (threadIdx.x == 0) init(&barrier, kThreads);
  block.sync();
  int sum = 0;
  for (int i = 0; i < kTiles; ++i) {
    cuda::memcpy_async(block, tile, in + i * kThreads, sizeof tile, barrier);
    auto token = barrier.arrive();
    if (misuse != kReadBeforeWait) barrier.wait(std::move(token));
    sum += tile[kThreads - 1 - threadIdx.x];  // here
    if (misuse == kReadBeforeWait) barrier.wait(std::move(token));
    barrier.arrive_and_wait();
  }
  atomicAdd(out, sum);
}

__global__ void with_own_pipeline(const int* in, int* out, Misuse misuse) {
  __shared__ int slots[kThreads];
  auto pipeline = cuda::make_pipeline();
  for (int i = threadIdx.x; i < kTiles * kThreads; i += kThreads) {
    pipeline.producer_acquire();
    cuda::memcpy_async(&slots[threadIdx.x], in + i, sizeof(int), pipeline);
    pipeline.producer_commit();
    if (misuse == kSyncInsteadOfWait)
      __syncthreads();
    else
      pipeline.consumer_wait();
    atomicAdd(out, slots[threadIdx.x]);  // here
    pipeline.consumer_release();
  }
}

__global__ void with_shared_pipeline(const int* in, int* out, Misuse misuse) {
  __shared__ int tiles[2][kThreads];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const auto block = cooperative_groups::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  for (int i = 0, started = 0; i < kTiles; ++i) {
    for (; started < kTiles && started < i + 2; ++started) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, tiles[started % 2], in + started * kThreads, sizeof tiles[0],
                         pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    if (misuse == kReleaseBeforeRead) pipeline.consumer_release();
    atomicAdd(out, tiles[i % 2][kThreads - 1 - threadIdx.x]);  // here
    if (misuse != kReleaseBeforeRead) pipeline.consumer_release();
  }
}

int main(int argc, char** argv) {
  const auto misuse = static_cast<Misuse>(argc > 1 ? atoi(argv[1]) : 0);
  const int* in = device_input(kTiles * kThreads);
  int* out = device_zeros(1);
  with_barrier<<<1, kThreads>>>(in, out, misuse);
  with_own_pipeline<<<1, kThreads>>>(in, out, misuse);
  with_shared_pipeline<<<1, kThreads>>>(in, out, misuse);
  return verdict(fetch(out) == 3 * input_sum(kTiles * kThreads));
}
