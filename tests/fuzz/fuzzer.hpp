// What the two libFuzzer programs share. They run from the root of the repository.
#pragma once

#include <algorithm>

#include "course/profile_file.hpp"
#include "damage.hpp"
#include "targets.hpp"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t room);

namespace warplab::fuzz {

inline const sim::CardProfile& profile() {
  static const sim::CardProfile loaded = load_profile("profiles/h100.toml");
  return loaded;
}

inline size_t copy_to_fuzzer(const std::string& input, uint8_t* data, size_t room) {
  return std::copy_n(input.begin(), std::min(input.size(), room), data) - data;
}

}  // namespace warplab::fuzz
