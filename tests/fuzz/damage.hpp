// Damage that keeps enough of an input's form to get past the first checks.
#pragma once

#include <cstdint>
#include <string>

namespace warplab::fuzz {

// Changes, drops or repeats a few words or lines.
std::string damaged_ptx(std::string text, uint64_t seed);

// What a correct program might send, with every kind of call. It launches twice.
std::string sample_messages();

// The same with a few calls moved, repeated or given other arguments.
std::string damaged_messages(uint64_t seed);

}  // namespace warplab::fuzz
