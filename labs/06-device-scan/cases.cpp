// The buffers of a case, and the right answer.
#include <warplab/cases.hpp>
#include <warplab/operators.hpp>

namespace warplab {
namespace {

template <typename Op>
void inclusive_scan(const int* in, int* out, int n) {
  int running = Op::identity;
  for (int i = 0; i < n; ++i) {
    running = Op::combine(running, in[i]);
    out[i] = running;
  }
}

}  // namespace

Buffers lab_buffers(const Case& test) {
  return {{
      input("in", Element::kInt, test.n), output("out", Element::kInt, test.n, test.n),
      scratch("scratch", Element::kInt, test.n / 16 + 65536),  // as lab.hpp promises
  }};
}

void lab_reference(const Case& test, const Call& host) {
  const int* in = host.buffer<int>(0);
  int* out = host.buffer<int>(1);

  if (test.values == Values::kFunctions) {
    inclusive_scan<Compose>(in, out, test.n);
  } else {
    inclusive_scan<Add>(in, out, test.n);
  }
}

}  // namespace warplab
