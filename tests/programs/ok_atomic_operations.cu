// expect: clean
// Every operation of cuda::atomic and cuda::atomic_ref gives the same on the device and the host.
#include <cuda/atomic>

#include "program.cuh"

enum class Colour : unsigned char { kRed, kBlue };
struct alignas(8) Pair {
  int state;
  float value;
};

template <typename T, typename Atomic>
__host__ __device__ bool counts(Atomic& number) {
  number = T(5);
  T expected = 1;
  return number.fetch_add(3, cuda::memory_order_relaxed) == 5 && number.fetch_sub(2) == 8 &&
         number.fetch_max(9, cuda::memory_order_release) == 6 && number.fetch_min(4) == 9 &&
         !number.compare_exchange_strong(expected, 2) && expected == 4 &&
         number.compare_exchange_strong(expected, 7, cuda::memory_order_release,
                                        cuda::memory_order_relaxed) &&
         number.exchange(1, cuda::memory_order_acq_rel) == 7 && (number += 2) == 3 &&
         number.load(cuda::memory_order_acquire) == 3;
}

template <typename T>
__host__ __device__ bool is_signed_integer(T* place) {
  cuda::atomic_ref<T, cuda::thread_scope_block> number(*place);
  return counts<T>(number) && (number |= 12) == 15 && (number &= 6) == 6 && (number ^= 3) == 5 &&
         number++ == 5 && --number == 5 && number.fetch_min(-1) == 5 && number.fetch_max(0) == -1 &&
         *place == 0;
}

struct Values {
  int small;
  long long large;
  double real;
  Pair pair;
  bool flag;
  cuda::atomic<float, cuda::thread_scope_device> sum;
  cuda::atomic<unsigned> count;
  cuda::atomic<signed char> byte;
  cuda::std::atomic<Colour> colour;
  cuda::atomic<double*> pointer;
};

__host__ __device__ bool all_work(Values& values) {
  cuda::atomic_ref<double> real(values.real);
  cuda::atomic_ref<Pair, cuda::thread_scope_device> pair(values.pair);
  cuda::atomic_ref<bool> flag(values.flag);
  pair.store({2, 0.5f}, cuda::memory_order_release);
  flag = true;
  flag.wait(false);
  flag.notify_all();
  values.colour = Colour::kBlue;
  values.pointer = &values.real;
  cuda::atomic_thread_fence(cuda::std::memory_order_seq_cst, cuda::thread_scope_block);
  return is_signed_integer(&values.small) && is_signed_integer(&values.large) &&
         counts<double>(real) && counts<float>(values.sum) && counts<unsigned>(values.count) &&
         counts<signed char>(values.byte) && values.byte.fetch_sub(4) == 3 &&
         values.byte.fetch_max(1) == -1 && values.byte == 1 && pair.load().value == 0.5f && flag &&
         values.colour.exchange(Colour::kRed) == Colour::kBlue &&
         ++values.pointer == &values.real + 1 && values.pointer.load() == &values.real + 1;
}

__device__ cuda::atomic<int, cuda::thread_scope_device> calls{40};

__global__ void try_all(Values* values, int* right) { *right = all_work(*values) && ++calls == 41; }

int main() {
  int* right = device_zeros(1);
  try_all<<<1, 1>>>(device_zeros<Values>(1), right);
  Values on_host{};
  return verdict(fetch(right) == 1 && all_work(on_host));
}
