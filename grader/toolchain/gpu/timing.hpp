// Turns the times of many calls into one figure. All but the last function need at least one
// sample.
#pragma once

#include <vector>

#include "harness/gpu_protocol.hpp"
#include "toolchain/gpu/gpu.hpp"

namespace warplab {

using Samples = std::vector<gpu_protocol::Reply>;

// Returns the time of the work that the calls put on the default stream.
Timing time_on_default_stream(const Samples& samples);

// Also counts work that the submission put on other streams. A call's whole time includes one flush
// of the cache and one wait for the card. The baseline shows what those two cost, and whatever the
// submission takes beyond that is work.
Timing time_on_all_streams(const Samples& submission, const Samples& baseline);

// Returns the bandwidth, read plus written, from samples of Verb::kCopy.
double copy_bytes_per_second(const Samples& copies);

// Says when to stop sampling: the median is known well enough, or more calls would take too long.
bool has_enough_samples(const Samples& samples);

}  // namespace warplab
