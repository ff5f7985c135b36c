#include <fmt/core.h>

#include <algorithm>

#include "gpu/gpu.hpp"
#include "gpu/harness_process.hpp"
#include "gpu/timing.hpp"
#include "system/fault.hpp"
#include "system/random.hpp"

namespace warplab {
namespace {

using gpu_protocol::Reply;
using gpu_protocol::Verb;

Reply checked_call(HarnessProcess& program, const CaseData& data) {
  const Reply reply = program.ask(Verb::kCheckedCall);
  if (std::optional<Finding> wrong = data.judge(program.buffers())) {
    throw HarnessFailure(*wrong, false);
  }
  return reply;
}

// The baseline's process holds no student code, so whatever goes wrong there is a Fault.
class Baseline {
 public:
  Baseline(const Lab& lab, const fs::path& program) : lab_(lab), process_(program, kGpuLimits) {}

  // The first call is checked, and warms the program up.
  void prepare(const Case& test, const CaseData& data) {
    guarded([&] {
      process_.prepare(test, data);
      checked_call(process_, data);
      process_.ask(Verb::kCopy);
    });
  }

  void take_sample() {
    guarded([&] {
      if (!is_settled(calls_)) calls_.push_back(process_.ask(Verb::kRepeatedCall));
      copies_.push_back(process_.ask(Verb::kCopy));
    });
  }

  const Samples& calls() const { return calls_; }
  const Samples& copies() const { return copies_; }

 private:
  template <typename Action>
  void guarded(Action action) {
    try {
      action();
    } catch (const HarnessFailure& failure) {
      throw Fault(fmt::format("the baseline of {} fails on this GPU: {}\n{}", lab_.id,
                              failure.finding.message, failure.finding.output));
    }
  }

  const Lab& lab_;
  HarnessProcess process_;
  Samples calls_;
  Samples copies_;
};

// The lab has not been called yet, so an error from the runtime means that the card is full or
// taken. A crash is still the student's: a global variable's constructor has run by now.
void prepare_first_case(HarnessProcess& submission, const Case& test, const CaseData& data) {
  try {
    submission.prepare(test, data);
  } catch (const HarnessFailure& failure) {
    if (!failure.reported_by_runtime) throw;
    throw Fault("cannot run a second program on this GPU: " + failure.finding.message);
  }
}

Measurement time_both(HarnessProcess& submission, Baseline& baseline, const Case& test,
                      CaseData& data, uint64_t seed) {
  baseline.prepare(test, data);
  prepare_first_case(submission, test, data);
  checked_call(submission, data);  // to warm up

  // Turn and turn about, so that a drift in the card's speed touches both alike.
  Random seeds(seed);
  Samples calls;
  while (!is_settled(calls) || !is_settled(baseline.calls())) {
    baseline.take_sample();
    if (is_settled(calls)) continue;
    submission.change_inputs(data.redraw_some(seeds.next()));
    calls.push_back(checked_call(submission, data));
  }

  const Samples& copies = baseline.copies();
  return {.submission = time_on_all_streams(calls, baseline.calls()),
          .baseline = time_on_default_stream(baseline.calls()),
          .copy_bytes_per_second = static_cast<double>(copies.front().bytes_moved) /
                                   time_on_default_stream(copies).median_seconds};
}

// The full-size cases that the timed calls have not already covered.
std::vector<Case> further_cases(const Lab& lab, const Reference& reference, const Case& timed) {
  std::vector<Case> cases;
  for (const Values values : lab.values) {
    if (values == Values::kReals) continue;
    const Case test{timed.n, values == Values::kIntegers ? Values::kSigns : values, timed.warp_size,
                    false};
    if (test.values != timed.values ||
        bytes_needed(reference.buffers(test)) != bytes_needed(reference.buffers(timed))) {
      cases.push_back(test);
    }
  }
  return cases;
}

}  // namespace

Measurement measure_on_gpu(const Lab& lab, const Reference& reference, const GpuPrograms& programs,
                           uint64_t seed) {
  const Case timed = full_size_case(lab, programs.warp_size);
  Case current = timed;
  Measurement measurement;
  try {
    HarnessProcess submission(programs.submission, programs.limits);
    {
      Baseline baseline(lab, programs.baseline);
      CaseData data(reference, timed, seed);
      measurement = time_both(submission, baseline, timed, data, seed);
    }
    for (const Case& test : further_cases(lab, reference, timed)) {
      current = test;
      const CaseData data(reference, test, seed);
      submission.prepare(test, data);
      checked_call(submission, data);
    }
  } catch (const HarnessFailure& failure) {
    measurement.findings = {failure.finding};
    measurement.findings.front().where = describe(current) + ", on the GPU";
  }
  return measurement;
}

}  // namespace warplab
