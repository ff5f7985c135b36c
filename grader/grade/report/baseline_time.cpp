#include "grade/report/baseline_time.hpp"

#include <fmt/core.h>

#include "base/fault.hpp"
#include "base/text.hpp"
#include "grade/report/named_scores.hpp"

namespace warplab {

std::string baseline_microseconds(const LabReport& baseline) {
  std::vector<std::string> times;
  for (const Speed& speed : baseline.each_speed()) {
    if (speed.source != SpeedSource::kModelled) {
      throw Fault(fmt::format(
          "the baseline of {} gets no modelled time, since {}. If it is right but runs for too "
          "long, give the lab a least_work (docs/writing-a-lab.md)",
          full_name_of(baseline),
          baseline.findings.empty() ? "it is too slow" : baseline.findings.front().message));
    }
    times.push_back(fmt::format("{:.1f}", speed.seconds * 1e6));
  }
  return times.size() == 1 ? times.front() : "[" + join_with(times, ", ") + "]";
}

}  // namespace warplab
