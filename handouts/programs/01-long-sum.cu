// Why is one atomic an element so far off at 2^26 elements?
//
// Atomics on one address take turns, so together they are a plain loop that adds to one float. The
// host runs that loop at full size, since the simulator would take long over it. Then a kernel
// carries on from the host's sum with real atomics.
//
//   products   each term is x * y, for random x and y between 0 and 1
//   squares    each term is x * x
//   ones       each term is 1
#include <math.h>

#include "00-lesson.hpp"

enum Variant { PRODUCTS, SQUARES, ONES };

constexpr int N = 1 << 26;
constexpr int GROUP = 1 << 13;
constexpr int MORE = 1000;

// The same "random" numbers on every machine.
__host__ __device__ float next_fraction(unsigned long long& state) {
  state = state * 6364136223846793005ull + 1442695040888963407ull;
  return static_cast<int>(state >> 40) * 0x1p-24f;
}

__host__ __device__ float next_term(Variant variant, unsigned long long& state) {
  if (variant == ONES) {
    return 1.0f;
  }
  const float x = next_fraction(state);
  return x * (variant == SQUARES ? x : next_fraction(state));
}

__device__ float sum;

__global__ void add_more_terms(Variant variant, unsigned long long state, float so_far) {
  sum = so_far;
  double exact = 0;
  for (int k = 0; k < MORE; ++k) {
    const float term = next_term(variant, state);
    atomicAdd(&sum, term);
    exact += term;
  }
  printf("%d more atomics should add %.0f, and add %.0f\n", MORE, exact, sum - so_far);
}

void report(const char* label, double total, double exact) {
  printf("%-22s%10.0f  %4.1f%% off\n", label, total, 100 * fabs(total - exact) / exact);
}

int main(int argc, char** argv) {
  const Variant variant = choose<Variant>(argc, argv, {"products", "squares", "ones"});

  unsigned long long state = 1;
  double exact = 0;
  float one_by_one = 0;
  float in_groups = 0;
  for (int first = 0; first < N; first += GROUP) {
    float group = 0;
    for (int k = 0; k < GROUP; ++k) {
      const float term = next_term(variant, state);
      exact += term;
      one_by_one += term;
      group += term;
    }
    in_groups += group;
  }
  printf("%-22s%10.0f\n", "in a double", exact);
  report("in a float, one by one", one_by_one, exact);
  report("in floats, by groups", in_groups, exact);

  add_more_terms<<<1, 1>>>(variant, state, one_by_one);
  GPU_CHECK(gpuDeviceSynchronize());
}
