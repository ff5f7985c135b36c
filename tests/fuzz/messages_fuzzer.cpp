// libFuzzer's entry points for the messages that host code sends to the simulator.
#include "fuzzer.hpp"

using namespace warplab::fuzz;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  run_messages({reinterpret_cast<const char*>(data), size}, profile());
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t room, unsigned seed) {
  if (seed % 3 != 0) return LLVMFuzzerMutate(data, size, room);
  return copy_to_fuzzer(damaged_messages(seed), data, room);
}
