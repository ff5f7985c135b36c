// From the times of many calls to one figure.
#pragma once

#include <vector>

#include "gpu/gpu.hpp"
#include "harness/gpu_protocol.hpp"

namespace warplab {

using Samples = std::vector<gpu_protocol::Reply>;

// These need at least one sample.
Timing time_on_default_stream(const Samples& samples);

// The same, plus any work that ran on other streams. A call's whole time holds the work, one
// emptying of the cache and one wait for the card; the baseline shows what those two cost, and
// whatever the submission takes beyond that is work.
Timing time_on_all_streams(const Samples& submission, const Samples& baseline);

// Whether the median is known well enough, or more calls would take too long.
bool is_settled(const Samples& samples);

}  // namespace warplab
