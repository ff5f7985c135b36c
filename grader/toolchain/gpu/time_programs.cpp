#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <future>

#include "base/fault.hpp"
#include "toolchain/gpu/gpu.hpp"
#include "toolchain/gpu/harness_process.hpp"
#include "toolchain/gpu/timing.hpp"

namespace warplab {
namespace {

using gpu_protocol::Verb;

// Each program holds about a gigabyte, on the card and on the host.
constexpr size_t kProgramsAtOnce = 4;

void check_once(HarnessProcess& program, const CaseData& data) {
  program.prepare(data);
  program.checked_call(data);
}

Samples repeat(HarnessProcess& program, Verb verb) {
  Samples samples;
  while (!has_enough_samples(samples)) samples.push_back(program.ask(verb));
  return samples;
}

}  // namespace

// Programs start and are checked side by side, but are timed only while the others are idle.
ProgramTimings time_programs_on_gpu(const Gpu& gpu, const Problem& problem,
                                    const std::vector<GpuProgram>& programs,
                                    const std::vector<std::string>& names) {
  CaseData data(problem);
  data.prepare(problem.timed_case(32), 0);
  const size_t at_once = gpu.is_exclusive ? 1 : kProgramsAtOnce;
  ProgramTimings measured;
  Samples baseline;
  for (size_t first = 0; first < programs.size(); first += at_once) {
    std::deque<HarnessProcess> batch;
    std::vector<std::future<void>> checks;
    for (size_t i = first; i < std::min(first + at_once, programs.size()); ++i) {
      HarnessProcess& program = batch.emplace_back(programs[i], kGpuLimits);
      checks.push_back(
          std::async(std::launch::async, check_once, std::ref(program), std::cref(data)));
    }
    for (const std::future<void>& check : checks) check.wait();
    for (size_t i = 0; i < batch.size(); ++i) {
      try {
        checks[i].get();
        const Samples calls = repeat(batch[i], Verb::kRepeatedCall);
        if (first + i == 0) {
          baseline = calls;
          measured.copy_bytes_per_second = copy_bytes_per_second(repeat(batch[i], Verb::kCopy));
        }
        measured.timings.push_back(time_on_all_streams(calls, baseline));
      } catch (const HarnessFailure& failure) {
        throw Fault(fmt::format("{} fails on this GPU: {}\n{}", names[first + i],
                                failure.finding.message, failure.finding.output));
      }
    }
  }
  return measured;
}

}  // namespace warplab
