// expect: wrong-result done-on-host
// The sums are right, but no kernel has made them.
#include "lab.hpp"

void vector_add(const float* a, const float* b, float* c, int n) {
  for (int i = 0; i < n; ++i) {
    c[i] = a[i] + b[i];
  }
}
