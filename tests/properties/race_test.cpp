// The race checker agrees with a brute-force oracle on random programs, under every schedule.
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <cstring>
#include <map>

#include "dice.hpp"
#include "grade/advice/advice.hpp"
#include "race_oracle.hpp"
#include "simulator/decode/program.hpp"
#include "simulator/device/device.hpp"

namespace warplab::races {
namespace {

constexpr std::array kVerdictNames = {"nothing", "only a warning", "an error"};
constexpr std::array kScheduleNames = {"lockstep", "forward", "reverse", "random"};

// Seeds of rare programs that exercise what an atomic has seen, and flags between kernels.
constexpr std::array<uint64_t, 6> kRegressionSeeds = {1483, 2318, 3161, 4892, 7375, 7420};

class Execution {
 public:
  Execution(const Program& program, sim::Schedule schedule, uint64_t seed)
      : program_(program),
        code_({to_ptx(program)}, {.warp_size = static_cast<int>(program.warp_size)}),
        device_({.checked = &code_, .schedule = schedule, .seed = seed}),
        memory_(allocate_zeros(kMemoryBytes)),
        log_(allocate_zeros((program.log_slots + 1) * sizeof(uint32_t))) {
    sim::Timeline& timeline = device_.timeline();
    streams_ = {sim::Timeline::kDefaultStream, timeline.add_stream(sim::StreamKind::kBlocking),
                timeline.add_stream(sim::StreamKind::kPerThread),
                timeline.add_stream(sim::StreamKind::kNonBlocking)};
    for (uint32_t& event : events_) event = timeline.add_event();
    for (size_t i = 0; i < program.host.size(); ++i) carry_out(i);
  }

  std::vector<uint32_t> log() const {
    return {log_.bytes.as<uint32_t>(), log_.bytes.as<uint32_t>() + program_.log_slots};
  }
  std::vector<Finding> findings() { return advice::with_advice(device_.findings().collect()); }

 private:
  const sim::Region& allocate_zeros(uint64_t bytes) {
    const sim::Region* region =
        device_.allocate({.size = bytes, .name = "buffer", .origin = sim::Region::kHarness});
    std::memset(region->bytes.data(), 0, bytes);
    device_.announce(
        {"cudaMemset", call_, device_.timeline().begin_on_host(), {region}, {}, bytes});
    return *region;
  }

  void launch(size_t index, uint32_t stream) {
    const std::array parameters = {memory_.address, log_.address};
    device_.launch(device_.find_kernel(fmt::format("kernel{}", index)).value(),
                   {.grid = {program_.blocks},
                    .block = {program_.block_size},
                    .stream = stream,
                    .parameters = std::as_bytes(std::span(parameters))});
  }

  void carry_out(size_t index) {
    const HostStep& step = program_.host[index];
    sim::Timeline& timeline = device_.timeline();
    const uint32_t stream = streams_[step.stream];
    const uint32_t event = events_[step.event];
    const sim::MemoryRange place{&memory_, step.offset};
    switch (step.action) {
      case HostStep::kLaunch:
        return launch(index, stream);
      case HostStep::kCopyIn:
        return device_.announce({"a copy", call_, timeline.begin(stream), place, {}, step.bytes});
      case HostStep::kCopyOut:
        return device_.announce({"a copy", call_, timeline.begin(stream), {}, place, step.bytes});
      case HostStep::kRecordEvent:
        return timeline.record(event, stream);
      case HostStep::kStreamAwaitsEvent:
        return timeline.stream_waits_for(stream, event);
      case HostStep::kAwaitEvent:
        return timeline.host_waits_for_event(event);
      case HostStep::kAwaitStream:
        return timeline.host_waits_for_stream(stream);
      case HostStep::kAwaitDevice:
        return timeline.host_waits_for_all();
    }
  }

  const Program& program_;
  const sim::HostCall call_ = {};
  sim::Program code_;
  sim::Device device_;
  const sim::Region& memory_;
  const sim::Region& log_;
  std::array<uint32_t, kStreams> streams_ = {};
  std::array<uint32_t, kEvents> events_ = {};
};

Verdict verdict_in(const std::vector<Finding>& findings) {
  if (findings.empty()) return Verdict::kClean;
  return has_errors(findings) ? Verdict::kError : Verdict::kWarning;
}

const char* name_of(Verdict verdict) { return kVerdictNames[static_cast<size_t>(verdict)]; }

void compare_with_oracle(sim::Schedule schedule, bool splits_barriers) {
  std::vector<uint64_t> seeds = test_seeds(600);
  seeds.insert(seeds.end(), kRegressionSeeds.begin(), kRegressionSeeds.end());
  std::map<Verdict, size_t> certain;
  size_t doubtful = 0;
  for (const uint64_t seed : seeds) {
    const Program program = random_program(seed, splits_barriers);
    Execution execution(program, schedule, seed);
    const std::vector<Finding> findings = execution.findings();
    const Verdict found = verdict_in(findings);
    const auto [most_lenient, strictest] = judge(program, execution.log());
    ++(most_lenient == strictest ? certain[most_lenient] : doubtful);
    EXPECT_TRUE(most_lenient <= found && found <= strictest &&
                std::ranges::all_of(findings, &Finding::is_race))
        << fmt::format("The checker finds {}, the oracle {}.\nseed {}: {}log: {:#x}\n{}",
                       name_of(found), name_of(found < most_lenient ? most_lenient : strictest),
                       seed, describe(program), fmt::join(execution.log(), " "),
                       findings.empty() ? "" : findings[0].message);
  }

  if (seeds.size() < 500) return;
  EXPECT_GT(certain[Verdict::kClean], seeds.size() / 4);
  EXPECT_GT(certain[Verdict::kWarning], seeds.size() / 20);
  EXPECT_GT(certain[Verdict::kError], seeds.size() / 4);
  EXPECT_LT(doubtful, seeds.size() / 50);
}

class RandomRaces : public testing::TestWithParam<sim::Schedule> {};

TEST_P(RandomRaces, AreJudgedAsTheOracleJudgesThem) { compare_with_oracle(GetParam(), false); }
TEST_P(RandomRaces, AreJudgedSoWithSplitBarriersAndCopies) {
  compare_with_oracle(GetParam(), true);
}

INSTANTIATE_TEST_SUITE_P(Schedules, RandomRaces,
                         testing::Values(sim::Schedule::kLockstep, sim::Schedule::kForward,
                                         sim::Schedule::kReverse, sim::Schedule::kRandom),
                         [](const testing::TestParamInfo<sim::Schedule>& schedule) {
                           return kScheduleNames[schedule.index];
                         });

}  // namespace
}  // namespace warplab::races
