// expect: clean
// A kernel waits for ten billion ticks, which takes the simulator a moment.
#include "program.cuh"

__global__ void linger(long long ticks, long long* waited) {
  const long long start = clock64();
  while (clock64() - start < ticks) {
  }
  *waited = clock64() - start;
}

int main() {
  constexpr long long kTicks = 10'000'000'000;
  long long* waited = device_zeros<long long>(1);
  linger<<<1, 1>>>(kTicks, waited);
  return verdict(fetch(waited) >= kTicks && fetch(waited) < 2 * kTicks);
}
