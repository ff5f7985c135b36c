#include "toolchain/gpu/timing.hpp"

#include <algorithm>
#include <cmath>

#include "base/statistics.hpp"

namespace warplab {
namespace {

using gpu_protocol::Reply;

constexpr size_t kMinCalls = 3;
constexpr size_t kUsualCalls = 9;
constexpr size_t kMaxCalls = 31;
constexpr double kEnoughSeconds = 2;  // on the card, for all the calls of one program

// At this standard error, ten medians lie within 3% of each other with room to spare.
constexpr double kTargetError = 0.004;

// The wait for the card can differ by this much between two processes even if neither uses another
// stream.
constexpr double kJitterSeconds = 10e-6;
constexpr double kJitterShare = 0.03;

template <typename Seconds>
Timing summarise(const Samples& samples, Seconds seconds_of) {
  std::vector<double> times(samples.size());
  std::transform(samples.begin(), samples.end(), times.begin(), seconds_of);
  std::sort(times.begin(), times.end());
  const size_t last = times.size() - 1;
  const double median = median_of(times);
  const double interquartile_range = times[last - last / 4] - times[last / 4];
  return {median, median > 0 ? interquartile_range / median : 0};
}

Timing overhead_of(const Samples& samples) {
  return summarise(samples,
                   [](const Reply& call) { return call.whole_seconds - call.work_seconds; });
}

}  // namespace

Timing time_on_default_stream(const Samples& samples) {
  return summarise(samples, [](const Reply& call) { return call.work_seconds; });
}

Timing time_on_all_streams(const Samples& submission, const Samples& baseline) {
  const Timing baseline_overhead = overhead_of(baseline);
  const double excess = overhead_of(submission).median_seconds - baseline_overhead.median_seconds;
  const double jitter =
      std::max(kJitterSeconds, baseline_overhead.median_seconds *
                                   std::max(kJitterShare, 2 * baseline_overhead.spread));
  if (excess <= jitter) return time_on_default_stream(submission);
  return summarise(submission, [&](const Reply& call) {
    return call.whole_seconds - baseline_overhead.median_seconds;
  });
}

double copy_bytes_per_second(const Samples& copies) {
  return static_cast<double>(copies.front().bytes_moved) /
         time_on_default_stream(copies).median_seconds;
}

bool has_enough_samples(const Samples& samples) {
  if (samples.size() < kMinCalls) return false;
  double spent = 0;
  for (const Reply& call : samples) spent += call.whole_seconds;
  if (spent >= kEnoughSeconds || samples.size() >= kMaxCalls) return true;

  // For a normal distribution, the median's standard error is about the spread over sqrt(n).
  const double error =
      time_on_default_stream(samples).spread / std::sqrt(static_cast<double>(samples.size()));
  return samples.size() >= kUsualCalls && error <= kTargetError;
}

}  // namespace warplab
