#include "grade/report/baseline_time.hpp"

#include <fmt/core.h>

#include "base/fault.hpp"
#include "grade/report/terminal.hpp"

namespace warplab {

std::string baseline_microseconds(const LabReport& baseline) {
  if (baseline.speed.source != SpeedSource::kModelled)
    throw Fault("the baseline gets no modelled time:\n\n" + render(baseline, {}));
  return fmt::format("{:.1f}", baseline.speed.seconds * 1e6);
}

}  // namespace warplab
