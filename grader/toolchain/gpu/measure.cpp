#include <fmt/core.h>

#include <algorithm>

#include <warplab/random.hpp>
#include "base/fault.hpp"
#include "toolchain/gpu/gpu.hpp"
#include "toolchain/gpu/harness_process.hpp"
#include "toolchain/gpu/timing.hpp"

namespace warplab {
namespace {

using gpu_protocol::Verb;

// The baseline's process holds no student code, so whatever goes wrong there is a Fault.
class BaselineProcess {
 public:
  BaselineProcess(const Lab& lab, const GpuProgram& program)
      : lab_(lab), process_(std::in_place, program, kGpuLimits) {}

  // The first call is checked, and warms the program up.
  void prepare(const CaseData& data) {
    failing_as_fault([&] {
      process_->prepare(data);
      process_->checked_call(data);
      process_->ask(Verb::kCopy);
    });
  }

  void take_sample() {
    if (!process_) return;
    failing_as_fault([&] {
      if (!has_enough_samples(calls_)) calls_.push_back(process_->ask(Verb::kRepeatedCall));
      copies_.push_back(process_->ask(Verb::kCopy));
    });
  }

  // Takes all its samples now and ends the process, for a card that allows only one at a time.
  void finish() {
    while (!has_enough_samples(calls_)) take_sample();
    process_.reset();
  }

  const Samples& calls() const { return calls_; }
  const Samples& copies() const { return copies_; }

 private:
  template <typename Action>
  void failing_as_fault(Action action) {
    try {
      action();
    } catch (const HarnessFailure& failure) {
      throw Fault(fmt::format("the baseline of {} fails on this GPU: {}\n{}", lab_.id,
                              failure.finding.message, failure.finding.output));
    }
  }

  const Lab& lab_;
  std::optional<HarnessProcess> process_;
  Samples calls_;
  Samples copies_;
};

// The lab has not been called yet, so an error from the runtime means that the card is full or
// taken. A crash is still the student's: a global variable's constructor has run by now.
void prepare_first_case(HarnessProcess& submission, const CaseData& data) {
  try {
    submission.prepare(data);
  } catch (const HarnessFailure& failure) {
    if (!failure.reported_by_runtime) throw;
    throw Fault("cannot run a second program on this GPU: " + failure.finding.message);
  }
}

Measurement time_both(HarnessProcess& submission, BaselineProcess& baseline, const Case& test,
                      CaseData& data, uint64_t seed) {
  prepare_first_case(submission, data);
  submission.checked_call(data);  // to warm up

  // The samples are interleaved, so that a drift in the card's speed affects both programs alike.
  Random seeds(seed);
  Samples calls;
  while (!has_enough_samples(calls) || !has_enough_samples(baseline.calls())) {
    baseline.take_sample();
    if (has_enough_samples(calls)) continue;
    data.prepare(test, seeds.next());  // so that an answer kept from an earlier call is wrong
    calls.push_back(submission.checked_call(data));
  }

  return {.submission = time_on_all_streams(calls, baseline.calls()),
          .baseline = time_on_default_stream(baseline.calls()),
          .copy_bytes_per_second = copy_bytes_per_second(baseline.copies())};
}

}  // namespace

Measurement measure_on_gpu(const Gpu& gpu, const Lab& lab, const Problem& problem,
                           const GpuPrograms& programs, uint64_t seed) {
  const Case timed = problem.timed_case(gpu.target.warp_size);
  Case current = timed;
  CaseData data(problem);
  Measurement measurement;
  try {
    std::optional<HarnessProcess> submission;
    const bool is_timed = !programs.baseline.harness.empty();
    if (!gpu.is_exclusive || !is_timed) submission.emplace(programs.submission, programs.limits);
    if (!is_timed) {
      data.prepare(timed, seed);
      prepare_first_case(*submission, data);
      submission->checked_call(data);
    } else {
      BaselineProcess baseline(lab, programs.baseline);
      data.prepare(timed, seed);
      baseline.prepare(data);
      if (gpu.is_exclusive) {
        baseline.finish();
        submission.emplace(programs.submission, programs.limits);
      }
      measurement = time_both(*submission, baseline, timed, data, seed);
    }
    for (const Case& test : problem.cases(Tier::kTimed, gpu.target.warp_size)) {
      if (test.ordinal == timed.ordinal) continue;
      current = test;
      data.prepare(test, seed);
      submission->prepare(data);
      submission->checked_call(data);
    }
  } catch (const HarnessFailure& failure) {
    measurement.findings = {failure.finding};
    measurement.findings.front().where = describe(current) + ", on the GPU";
  }
  return measurement;
}

}  // namespace warplab
