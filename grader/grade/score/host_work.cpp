#include "grade/score/host_work.hpp"

#include <algorithm>

#include "grade/run/case_groups.hpp"
#include "grade/run/case_runner.hpp"

namespace warplab {
namespace {

constexpr uint64_t kSampledElements = 4099;
constexpr size_t kSampledLaunches = 16;

// Evenly spaced elements of memory that is laid out like the buffer.
using Sample = std::vector<std::string>;

Sample sample_of(std::span<const std::byte> memory, const Buffer& buffer) {
  const uint64_t count = std::min(buffer.length(), kSampledElements);
  Sample sample;
  for (uint64_t i = 0; i < count; ++i) {
    const uint64_t offset = i * buffer.length() / count * buffer.element_bytes;
    const bool is_inside = offset + buffer.element_bytes <= memory.size();
    sample.push_back(is_inside ? std::string(reinterpret_cast<const char*>(&memory[offset]),
                                             buffer.element_bytes)
                               : "");
  }
  return sample;
}

// What a call without kernels leaves in one output, and in each place where it might have put that
// output for a kernel to copy.
struct HostKnowledge {
  std::vector<Sample> inputs;
  std::vector<Sample> places;
};

HostKnowledge run_host_alone(const Answer& answer, Run run, const Buffer& output, size_t index) {
  HostKnowledge known;
  size_t launches = 0;
  run.purpose = Run::kHostAlone;
  // This allows for its copies, and soon ends a loop that waits for a kernel's word.
  run.budget = 10'000'000 + run.cases.front().bytes / 4;
  run.on_skipped_launch = [&](const sim::DeviceMemory& memory) {
    if (++launches > kSampledLaunches) return;
    for (const std::unique_ptr<sim::Region>& region : memory.regions()) {
      if (!region->freed && region->origin != sim::Region::kHarness && region->size >= output.bytes)
        known.places.push_back(sample_of({region->bytes.data(), region->size}, output));
    }
  };
  CaseRunner runner(answer, run);
  runner.call(run.cases.front());
  const CaseData& data = runner.data_of_last_call();
  known.places.insert(known.places.begin(), sample_of(data.bytes(index), output));
  for (size_t i = 0; i < data.buffers().size(); ++i) {
    if (data.buffers()[i].is_filled())
      known.inputs.push_back(sample_of(data.filled_bytes(i), output));
  }
  return known;
}

// The elements of a result that the host worked out, less those that only kernels could have. The
// host may fill an output with a background, or with a copy of an input, so those count as neither.
// A background is what stays the same in `other`, whose inputs are from another seed.
int64_t hosts_lead(const Sample& result, const HostKnowledge& known, const HostKnowledge& other) {
  // Inputs from a file are the same for every seed. Then the host must have the whole result.
  const bool has_same_inputs = known.inputs == other.inputs;
  const int64_t weight_of_kernels = has_same_inputs ? kSampledElements : 1;
  int64_t best = INT64_MIN;
  for (size_t place = 0; place < std::min(known.places.size(), other.places.size()); ++place) {
    int64_t lead = 0;
    for (size_t i = 0; i < result.size(); ++i) {
      const bool is_background =
          result[i] == (has_same_inputs ? result[i == 0 ? 0 : i - 1] : other.places[place][i]);
      const bool is_copy = std::ranges::any_of(
          known.inputs, [&](const Sample& input) { return input[i] == result[i]; });
      if (known.places[place][i] != result[i])
        lead -= weight_of_kernels;
      else if (!is_background && !is_copy)
        ++lead;
    }
    best = std::max(best, lead);
  }
  return best;
}

// Each run has one case. Returns a result with the finding, if the host leads over all of them.
std::optional<RunResult> find_host_work(const Answer& answer, const std::vector<Run>& runs) {
  int64_t lead = 0;
  std::optional<RunResult> last;
  for (const Run& run : runs) {
    CaseRunner with_kernels(answer, run);
    if (with_kernels.call(run.cases.front()).verdict != CallResult::kRight) continue;
    const CaseData& data = with_kernels.data_of_last_call();
    Run other_seed = run;
    ++other_seed.seed;
    for (size_t i = 0; i < data.buffers().size(); ++i) {
      const Buffer& buffer = data.buffers()[i];
      if (buffer.role != Role::kOutput && buffer.role != Role::kInOut) continue;
      lead += hosts_lead(sample_of(data.bytes(i), buffer), run_host_alone(answer, run, buffer, i),
                         run_host_alone(answer, other_seed, buffer, i));
    }
    last = with_kernels.finish();
  }
  if (!last || lead <= 0) return std::nullopt;
  last->calls[0].verdict = CallResult::kWrong;
  last->wrong = {{.kind = Kind::kWrongResult,
                  .where = describe(last->calls[0].test),
                  .cause = Cause::kDoneOnHost}};
  return last;
}

}  // namespace

// In a small case there may be nothing for a kernel to do, so this takes the largest few that were
// right in each group. Each timed case stands by itself, since the host's time is not modelled.
void look_for_host_work(const Answer& answer, Evidence& evidence) {
  constexpr size_t kCasesOfAGroup = 3;
  if (answer.problem.host_bytes() == 0) return;
  using LargestFirst = std::map<std::pair<uint64_t, uint64_t>, Run, std::greater<>>;
  std::map<std::pair<CaseGroup, uint64_t>, LargestFirst> groups;
  for (const RunResult& result : evidence.results()) {
    if (!result.run.is_judged() || result.run.warp_size != 32) continue;
    Run plain = result.run;
    plain.checks = sim::Checks::kNone;
    plain.card = nullptr;
    plain.pace = {};
    for (const CallResult& call : result.calls) {
      const Case& test = call.test;
      if (call.verdict != CallResult::kRight || !test.is_listed()) continue;
      groups[{group_of(answer.problem, test), test.tier == Tier::kTimed ? test.ordinal : 0}]
          .emplace(std::pair(test.bytes, test.ordinal), plain.with({test}));
    }
  }
  // What the host code does without its kernels must not use up the answer's time.
  SimulatorBuild build = *answer.builds[0];
  build.budget = std::make_shared<AnswerBudget>(AnswerBudget::kForClang);
  Answer apart = answer;
  apart.builds = {&build};
  for (const auto& [group, by_size] : groups) {
    std::vector<Run> runs;
    for (const auto& [size, run] : by_size) {
      if (runs.size() < kCasesOfAGroup) runs.push_back(run);
    }
    if (std::optional<RunResult> found = find_host_work(apart, runs))
      evidence.add(std::move(*found));
  }
}

}  // namespace warplab
