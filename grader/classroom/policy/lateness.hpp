// Decides how late each version of an answer is, and which versions may count.
#pragma once

#include "classroom/ledger/ledger.hpp"

namespace warplab::classroom {

struct Lateness {
  // From the strongest evidence in a student's favour to no evidence at all.
  enum State : uint8_t { kOnTime, kLate, kLateByUnknownTime, kUnknown };

  State state = kUnknown;
  int days = 0;  // if kLate
  std::optional<time_t> time = {};
  Evidence evidence = Evidence::kNone;
};

// One of a student's accepted submissions, with the time that an adjustment may have given it.
struct DatedVersion {
  const Submission* submission = nullptr;
  std::optional<time_t> time;
  Evidence evidence = Evidence::kNone;
};

struct Contender {
  const Submission* submission = nullptr;
  Lateness lateness;
};

// The better of `on_time` and `latest` counts, after its penalty.
struct Contenders {
  std::optional<Contender> on_time;  // the last version on time, if there is a later one
  std::optional<Contender> latest;   // the latest that can earn anything
  std::optional<Contender> held;     // a still later one, whose penalty cannot be known
};

// `versions` are in the order in which they were added. `cutoff` is the last second that is on
// time. With no `policy`, lateness is only noted, and the latest version alone contends.
// `free_days` are those that the student has left.
Contenders contenders_among(const std::vector<DatedVersion>& versions, std::optional<time_t> cutoff,
                            const LatePolicy* policy, int free_days = 0);

}  // namespace warplab::classroom
