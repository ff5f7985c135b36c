// The buffers of a case, and the right answer.
#include <warplab/cases.hpp>
#include <warplab/operators.hpp>

namespace warplab {
namespace {

template <typename Op>
void scan_each_warp(const Case& test, const Call& host) {
  const int* in = host.buffer<int>(0);
  int* exclusive = host.buffer<int>(1);
  int* inclusive = host.buffer<int>(2);

  int running = Op::identity;
  for (int i = 0; i < test.n; ++i) {
    if (i % test.warp_size == 0) {
      running = Op::identity;
    }
    exclusive[i] = running;
    running = Op::combine(running, in[i]);
    if (!test.timed) {
      inclusive[i] = running;
    }
  }
}

}  // namespace

Buffers lab_buffers(const Case& test) {
  // A timed call leaves out the second output, whose memory traffic would hide the scan's cost.
  return {{
      input("in", Element::kInt, test.n),
      output("exclusive", Element::kInt, test.n, test.warp_size),
      output("inclusive", Element::kInt, test.timed ? 0 : test.n, test.warp_size),
  }};
}

void lab_reference(const Case& test, const Call& host) {
  if (test.values == Values::kFunctions) {
    scan_each_warp<Compose>(test, host);
  } else {
    scan_each_warp<Add>(test, host);
  }
}

}  // namespace warplab
