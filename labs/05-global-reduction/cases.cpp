// The buffers of a case, and the right answer.
#include <warplab/cases.hpp>

namespace warplab {

Buffers lab_buffers(const Case& test) {
  return {{
      input("in", Element::kFloat, test.n), output("result", Element::kFloat, 1, test.n),
      scratch("scratch", Element::kFloat, test.n / 16 + 65536),  // as lab.hpp promises
  }};
}

void lab_reference(const Case& test, const Call& host) {
  const float* in = host.buffer<float>(0);
  auto* result = host.buffer<float>(1);

  double sum = 0;
  for (int i = 0; i < test.n; ++i) {
    sum += in[i];
  }
  *result = static_cast<float>(sum);
}

}  // namespace warplab
