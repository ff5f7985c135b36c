// expect: warning leak
// An allocation is never freed.
#include "program.cuh"

int main() {
  int* lost = nullptr;
  cudaMalloc(&lost, 64);  // here
  puts("OK");
}
