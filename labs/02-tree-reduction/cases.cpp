// The buffers of a case, and the right answer.
#include <warplab/cases.hpp>

#include "shape.hpp"

namespace warplab {

Buffers lab_buffers(const Case& test) {
  const int blocks = (test.n + BLOCK_SIZE - 1) / BLOCK_SIZE;
  return {{
      input("in", Element::kFloat, test.n),
      output("out", Element::kFloat, blocks, BLOCK_SIZE),
  }};
}

void lab_reference(const Case& test, const Call& host) {
  const float* in = host.buffer<float>(0);
  auto* out = host.buffer<float>(1);

  for (int first = 0; first < test.n; first += BLOCK_SIZE) {
    double sum = 0;
    for (int i = first; i < first + BLOCK_SIZE && i < test.n; ++i) {
      sum += in[i];
    }
    out[first / BLOCK_SIZE] = static_cast<float>(sum);
  }
}

}  // namespace warplab
