// cuda::atomic, atomic_ref and __managed__ variables. With an argument, one of them is misused.
#include <cuda/atomic>

#include "../program.cuh"

using cuda::memory_order;

template <cuda::thread_scope kScope>
__global__ void hand_over(int* data, int* flag, memory_order writing, memory_order reading) {
  cuda::atomic_ref<int, kScope> ready(*flag);
  if (blockIdx.x == 0) {
    data[0] = 42;             // here
    ready.store(1, writing);  // here
  } else {
    while (ready.load(reading) == 0) {  // here
    }
    data[1] = data[0];  // here
  }
}

struct Totals {
  cuda::atomic<int, cuda::thread_scope_device> lock;
  cuda::atomic<float, cuda::thread_scope_device> sum;
  cuda::atomic<unsigned long long> largest;
  cuda::atomic<unsigned char, cuda::thread_scope_device> small[4];
  int guarded;
};

__managed__ int visits = 1000;

__global__ void update(Totals* totals) {
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  cuda::atomic_ref<int, cuda::thread_scope_block>(count).fetch_add(1, cuda::memory_order_relaxed);
  atomicAdd(&visits, 1);  // here
  totals->sum += 0.5f;
  totals->largest.fetch_max(threadIdx.x);
  totals->small[threadIdx.x % 4].fetch_add(1, cuda::memory_order_relaxed);
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (int open = 0; !totals->lock.compare_exchange_weak(open, 1, cuda::memory_order_acquire);)
    open = 0;
  totals->guarded += count;
  cuda::atomic_thread_fence(cuda::memory_order_release, cuda::thread_scope_device);
  totals->lock.store(0, cuda::memory_order_relaxed);
}

template <cuda::thread_scope kScope>
bool hands_over(memory_order writing, memory_order reading) {
  int* data = device_zeros(2);
  hand_over<kScope><<<2, 1>>>(data, device_zeros(1), writing, reading);
  return fetch(data + 1) == 42;
}

int main(int argc, char** argv) {
  using namespace cuda;
  if (argc > 1 && strcmp(argv[1], "relaxed") == 0)
    return verdict(hands_over<thread_scope_device>(memory_order_relaxed, memory_order_relaxed));
  if (argc > 1 && strcmp(argv[1], "block") == 0)
    return verdict(hands_over<thread_scope_block>(memory_order_release, memory_order_acquire));

  Totals* totals = nullptr;
  cudaMallocManaged(&totals, sizeof(Totals));
  cudaMemset(totals, 0, sizeof(Totals));
  ++visits;
  update<<<3, 40>>>(totals);
  if (argc > 1) return verdict(visits == 1121);  // here
  cudaDeviceSynchronize();
  return verdict(totals->sum == 60.0f && totals->largest == 39 && totals->small[3] == 30 &&
                 totals->guarded == 120 && visits == 1121 &&
                 hands_over<thread_scope_device>(memory_order_release, memory_order_acquire) &&
                 hands_over<thread_scope_system>(memory_order_seq_cst, memory_order_seq_cst));
}
