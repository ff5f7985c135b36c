// The buffers of a case, and the right answer.
#include <warplab/cases.hpp>

namespace warplab {

Buffers lab_buffers(const Case& test) {
  return {{
      input("a", Element::kFloat, test.n),
      input("b", Element::kFloat, test.n),
      output("result", Element::kFloat, 1, test.n),
  }};
}

void lab_reference(const Case& test, const Call& host) {
  const float* a = host.buffer<float>(0);
  const float* b = host.buffer<float>(1);
  auto* result = host.buffer<float>(2);

  double sum = 0;
  for (int i = 0; i < test.n; ++i) {
    sum += static_cast<double>(a[i]) * b[i];
  }
  *result = static_cast<float>(sum);
}

}  // namespace warplab
