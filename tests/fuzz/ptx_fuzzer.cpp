// libFuzzer's entry points for PTX text.
#include "fuzzer.hpp"

using namespace warplab::fuzz;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  run_ptx({data, data + size}, variation_of(size, profile()));
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t room, unsigned seed) {
  if (seed % 3 == 0) return LLVMFuzzerMutate(data, size, room);
  return copy_to_fuzzer(damaged_ptx({data, data + size}, seed), data, room);
}
