// Structure-aware mutators for the simulator's two untrusted inputs. They keep enough of an input's
// form for it to get past the first checks.
#pragma once

#include <cstdint>
#include <string>

namespace warplab::fuzz {

// Changes, drops or repeats a few words or lines.
std::string damaged_ptx(std::string text, uint64_t seed);

// Returns the messages of a correct program that makes every kind of call, and two launches.
std::string sample_messages();

// Returns the same messages with a few calls moved, repeated or given other arguments.
std::string damaged_messages(uint64_t seed);

}  // namespace warplab::fuzz
