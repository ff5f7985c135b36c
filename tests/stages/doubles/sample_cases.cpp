// A lab for tests: the sum of each 256 floats, and an inclusive scan of each warp's ints.
#include <algorithm>

#include <warplab/cases.hpp>
#include <warplab/operators.hpp>

namespace warplab {

Buffers lab_buffers(const Case& test) {
  if (test.values == Values::kFunctions) {
    return {
        {input("in", Element::kInt, test.n), output("out", Element::kInt, test.n, test.warp_size)}};
  }
  return {{input("in", Element::kFloat, test.n),
           output("out", Element::kFloat, (test.n + 255) / 256, 256),
           scratch("scratch", Element::kFloat, 16)}};
}

void lab_reference(const Case& test, const Call& host) {
  if (test.values == Values::kFunctions) {
    int* out = host.buffer<int>(1);
    for (int i = 0; i < test.n; ++i) {
      const int before = i % test.warp_size == 0 ? Compose::identity : out[i - 1];
      out[i] = Compose::combine(before, host.buffer<int>(0)[i]);
    }
    return;
  }
  for (int first = 0; first < test.n; first += 256) {
    double sum = 0;
    for (int i = first; i < std::min(test.n, first + 256); ++i) sum += host.buffer<float>(0)[i];
    host.buffer<float>(1)[first / 256] = static_cast<float>(sum);
  }
}

}  // namespace warplab
