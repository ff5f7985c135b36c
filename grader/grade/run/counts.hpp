// What a run counted, for a lab's rules.
#pragma once

#include <functional>
#include <map>

#include "base/finding.hpp"
#include "course/lab.hpp"

namespace warplab {

struct Count {
  uint64_t value = 0;
  std::vector<SourceLine> sites = {};
  std::function<std::optional<SourceLine>()> host_site = {};  // takes a while to look up
};

struct Counts {
  int warp_size = 32;
  double units = 1;  // of work, in the largest case that was run
  std::map<Counter, Count> of = {};
};

}  // namespace warplab
