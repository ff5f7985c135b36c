// expect: clean
// The same launch comes again and again, while its input changes in each way that it can.
#include "program.cuh"

constexpr int kRounds = 30000;

__constant__ int fixed;

__global__ void add(const int* plain, const int* managed, int* total) {
  int sum = 0;
  for (int i = 0; i < kRounds; ++i) sum += *plain + *managed + fixed;
  *total += sum;
}

int main() {
  int* plain = device_zeros(1);
  int* total = device_zeros(1);
  int* managed = nullptr;
  cudaMallocManaged(&managed, sizeof(int));
  *managed = 1;
  const int one = 1;
  const auto always_gives = [&](int sum, bool clears) {
    bool right = true;
    for (int i = 0; i < 4; ++i) {
      if (clears || i == 0) cudaMemset(total, 0, sizeof(int));
      add<<<1, 1>>>(plain, managed, total);
      right &= fetch(total) == sum * kRounds * (clears ? 1 : i + 1);
    }
    return right;
  };

  bool right = always_gives(1, true);
  cudaMemcpy(plain, &one, sizeof one, cudaMemcpyHostToDevice);
  right &= always_gives(2, true);
  *managed = 2;
  right &= always_gives(3, true);
  cudaMemcpyToSymbol(fixed, &one, sizeof one);
  right &= always_gives(4, true);
  *managed = 3;
  right &= always_gives(5, false);
  cudaFree(managed);
  return verdict(right);
}
