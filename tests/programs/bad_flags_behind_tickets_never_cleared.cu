// expect: uninitialized
// Each block waits for the one with the ticket before its own, but nothing clears the flags. That
// shows only if a later ticket overtakes an earlier one.
#include "program.cuh"

__global__ void chain(int* tickets, int* flags) {
  const int ticket = atomicAdd(tickets, 1);
  if (ticket > 0) {
    while (*static_cast<volatile int*>(&flags[ticket - 1]) == 0) {  // here
    }
  }
  atomicExch(&flags[ticket], 1);
}

int main() {
  int* flags = nullptr;
  cudaMalloc(&flags, 2 * sizeof(int));
  chain<<<2, 1>>>(device_zeros(1), flags);
  return verdict(fetch(flags + 1) == 1);
}
