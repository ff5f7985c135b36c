// The buffers of a case, and the right answer.
#include <warplab/cases.hpp>

namespace warplab {

Buffers lab_buffers(const Case& test) {
  return {{
      input("in", Element::kFloat, test.n),
      output("result", Element::kFloat, 1, test.n),
  }};
}

void lab_reference(const Case& test, const Call& host) {
  const float* in = host.buffer<float>(0);

  double sum = 0;
  for (int i = 0; i < test.n; ++i) {
    sum += static_cast<double>(in[i]) * in[i + 1 < test.n ? i + 1 : 0];
  }
  *host.buffer<float>(1) = static_cast<float>(sum);
}

}  // namespace warplab
