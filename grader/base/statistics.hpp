// Summaries of a few measurements.
#pragma once

#include <algorithm>
#include <vector>

namespace warplab {

// There must be at least one value.
inline double median_of(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace warplab
