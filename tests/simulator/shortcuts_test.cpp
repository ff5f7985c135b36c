// The simulator's shortcuts must not change what it finds. The kernels here go wrong in the middle
// of a grid, where warps run together as gangs, and which a sample of the blocks leaves unchecked.
#include <fmt/core.h>

#include "../properties/dice.hpp"
#include "../support.hpp"
#include "simulator/decode/program.hpp"
#include "simulator/device/device.hpp"

namespace warplab {
namespace {

using sim::Checks;

constexpr uint32_t kBlocks = 8;
constexpr uint32_t kThreads = 256;
constexpr uint32_t kBytes = 16384;

// In `body`, %set and %unset point to global memory, and %tile to shared memory that is set.
std::string kernel_of(const std::string& body) {
  return fmt::format(R"(.version 7.0
    .entry k(.param .u64 set, .param .u64 unset) {{
      .shared .align 8 .b8 tile[{}];
      .reg .b32 %thread, %block, %i, %j; .reg .b64 %set, %unset, %tile, %at, %value; .reg .pred %p;
      ld.param.u64 %set, [set]; ld.param.u64 %unset, [unset];
      mov.u32 %thread, %tid.x; mov.u32 %block, %ctaid.x; cvt.u64.u32 %value, %thread;
      mov.u64 %tile, tile; cvta.shared.u64 %tile, %tile;
      mov.u32 %i, %thread;
    fill:
      mad.wide.u32 %at, %i, 4, %tile; st.u32 [%at], 0;
      add.u32 %i, %i, {}; setp.lt.u32 %p, %i, {}; @%p bra fill;
      bar.sync 0;
      {}
      ret;
    }})",
                     kBytes, kThreads, kBytes / 4, body);
}

std::string in_block(uint32_t block, const std::string& body) {
  return fmt::format("{{ setp.ne.u32 %p, %block, {}; @%p bra skip; {} skip: }}", block, body);
}

// Launches a kernel for each body in turn.
std::vector<std::string> kinds_found(const std::vector<std::string>& bodies,
                                     sim::DeviceSetup setup = {}) {
  std::vector<std::string> texts;
  std::ranges::transform(bodies, std::back_inserter(texts), kernel_of);
  sim::Program program(texts, {});
  setup.checked = &program;
  sim::Device device(setup);
  const sim::Region* set = device.allocate({.size = kBytes, .name = "set"});
  const sim::Region* unset =
      device.allocate({.size = kBytes, .name = "unset", .origin = sim::Region::kHarness});
  device.announce({"cudaMemset", {}, device.timeline().begin_on_host(), {set}, {}, kBytes});
  const std::array parameters = {set->address, unset->address};
  try {
    for (uint32_t i = 0; i < bodies.size(); ++i) {
      device.launch(device.find_kernel("k", i).value(),
                    {.grid = {kBlocks},
                     .block = {kThreads},
                     .parameters = std::as_bytes(std::span(parameters))});
    }
  } catch (const sim::Stopped&) {
    // A finding says why.
  }
  std::vector<std::string> kinds;
  for (const Finding& finding : device.findings().collect())
    kinds.emplace_back(name_of(finding.kind));
  return kinds;
}

// Each thread's element lies `step` elements after the last one's. No two stores are equal.
struct Sweep {
  bool stores;
  uint32_t bytes;
  uint32_t step;
  uint32_t first;

  uint32_t start(uint32_t thread) const { return (first + thread * step) * bytes; }
  std::string ptx(const char* base) const {
    return fmt::format("mad.lo.u32 %i, %thread, {}, {}; mul.wide.u32 %at, %i, {};", step, first,
                       bytes) +
           fmt::format(fmt::runtime(stores ? "add.u64 %at, {}, %at; st.u{} [%at], %value;"
                                           : "add.u64 %at, {}, %at; ld.u{} %at, [%at];"),
                       base, 8 * bytes);
  }
};

Sweep random_sweep(Dice& dice) {
  const bool stores = dice.one_in(2);
  return {stores, dice.pick({1U, 4U, 4U, 4U, 8U}), dice.pick({stores ? 1U : 0U, 1U, 1U, 2U}),
          dice.pick({0U, 0U, 0U, 1U, 255U, 256U, 512U})};
}

bool conflict(const Sweep& a, const Sweep& b, bool same_threads) {
  for (uint32_t i = 0; i < kThreads && (a.stores || b.stores); ++i) {
    for (uint32_t j = 0; j < kThreads; ++j) {
      if ((i != j || !same_threads) && a.start(i) < b.start(j) + b.bytes &&
          b.start(j) < a.start(i) + a.bytes)
        return true;
    }
  }
  return false;
}

TEST(Gangs, HideNoRaceAndInventNone) {
  std::array<int, 2> verdicts = {};
  for (const uint64_t seed : test_seeds(400)) {
    Dice dice(seed);
    const Sweep a = random_sweep(dice);
    const Sweep b = random_sweep(dice);
    const bool in_shared = dice.one_in(2);
    const bool same_block = in_shared || dice.one_in(2);
    const bool has_barrier = dice.one_in(4);
    const char* base = in_shared ? "%tile" : "%set";
    const std::string body = in_block(3, a.ptx(base)) + (has_barrier ? "bar.sync 0;" : "") +
                             "add.u64 %value, %value, 77;" +
                             in_block(same_block ? 3 : 5, b.ptx(base));
    const bool races = conflict(a, b, same_block) && !(has_barrier && same_block);
    ++verdicts[races ? 1 : 0];
    if (races)
      EXPECT_THAT(kinds_found({body}), Contains(in_shared ? "shared-race" : "global-race")) << body;
    else
      EXPECT_THAT(kinds_found({body}), IsEmpty()) << body;
  }
  EXPECT_GT(std::ranges::min(verdicts), 50);
}

const std::string kUseAt = "setp.eq.u64 %p, %at, 0; @%p st.u32 [%tile], 1;";

TEST(Gangs, HideNoUnsetValue) {
  const std::string fill = in_block(3, Sweep{true, 4, 1, 0}.ptx("%unset"));
  const auto use = [](uint32_t first) {
    return in_block(4, Sweep{false, 4, 1, first}.ptx("%unset") + kUseAt);
  };
  EXPECT_THAT(kinds_found({fill, use(0)}), Not(Contains("uninitialized")));
  EXPECT_THAT(kinds_found({fill, use(1)}), Contains("uninitialized"));
}

TEST(MemoryThatIsSetFromEndToEnd, CanStillBecomeUnset) {
  const std::string spoil = "ld.u32 %i, [%unset]; st.u32 [%tile+40], %i; bar.sync 0;";
  const std::string refill = Sweep{true, 4, 1, 0}.ptx("%tile") + "bar.sync 0;";
  const auto found = [](const std::string& before, int offset) {
    return kinds_found(
        {in_block(3, fmt::format("{} ld.u32 %at, [%tile+{}]; {}", before, offset, kUseAt))});
  };
  EXPECT_THAT(found(spoil, 36), Not(Contains("uninitialized")));
  EXPECT_THAT(found(spoil, 40), Contains("uninitialized"));
  EXPECT_THAT(found(spoil, 44), Not(Contains("uninitialized")));
  EXPECT_THAT(found(spoil + refill, 40), Not(Contains("uninitialized")));
}

TEST(EveryBlock, IsHeldToItsBounds) {
  for (const Checks checks : {Checks::kAll, Checks::kByPath, Checks::kNone}) {
    const auto found = [&](uint32_t first) {
      return kinds_found({in_block(4, Sweep{true, 4, 1, first}.ptx("%set"))},
                         {.checks = checks, .sample_instructions = 0, .cores = 2});
    };
    EXPECT_THAT(found(kBytes / 4 - kThreads), IsEmpty());
    EXPECT_THAT(found(kBytes / 4 - kThreads + 1), ElementsAre("out-of-bounds"));
  }
}

const sim::DeviceSetup kSmallestSample = {.checks = Checks::kByPath, .sample_instructions = 0};

TEST(ASampleOfBlocks, HasOneOfEachPath) {
  for (uint32_t block = 0; block < kBlocks; ++block) {
    const std::string race = in_block(block, "st.u32 [%tile], %thread;");
    EXPECT_THAT(kinds_found({race}, kSmallestSample), Contains("shared-race")) << block;
  }
}

// Every block takes the same path, and the last writes where the one before it did.
TEST(ASampleOfBlocks, SeesRacesBetweenTheOthers) {
  const auto stores_up_to = [](uint32_t last) {
    return fmt::format(
        "min.u32 %i, %block, {}; mad.lo.u32 %i, %i, {}, %thread; mad.wide.u32 %at, %i, 4, %set;"
        "st.u32 [%at], %block;",
        last, kThreads);
  };
  EXPECT_THAT(kinds_found({stores_up_to(kBlocks - 1)}, kSmallestSample), IsEmpty());
  EXPECT_THAT(kinds_found({stores_up_to(kBlocks - 2)}, kSmallestSample), Contains("global-race"));
}

TEST(ASampleOfBlocks, TakesWhatTheOthersWroteAsSet) {
  const std::string fill = Sweep{true, 4, 1, 0}.ptx("%own");
  const std::string own =
      fmt::format(".reg .b64 %own; mad.wide.u32 %own, %block, {}, %unset;", 4 * kThreads);
  const std::string use = in_block(0, Sweep{false, 4, 1, 3 * kThreads}.ptx("%unset") + kUseAt);
  EXPECT_THAT(kinds_found({own + fill, use}, kSmallestSample), Not(Contains("uninitialized")));
  EXPECT_THAT(kinds_found({"", use}, kSmallestSample), Contains("uninitialized"));
}

// Each block waits for the one before it, and the last reads what the first wrote.
TEST(ASampleOfBlocks, ReportsNoRaceThatTheOthersOrder) {
  const std::string chain = R"(
      setp.ne.u32 %p, %thread, 0; @%p ret;
    wait:
      ld.acquire.gpu.u32 %i, [%set]; setp.ne.u32 %p, %i, %block; @%p bra wait;
      st.u32 [%set+4], %block; add.u32 %i, %i, 1; st.release.gpu.u32 [%set], %i;)";
  EXPECT_THAT(kinds_found({chain}), IsEmpty());
  EXPECT_THAT(kinds_found({chain}, kSmallestSample), IsEmpty());
}

TEST(TheDefaultLimit, IsOnTheWorkBetweenBlocksAndNotOnTheLaunch) {
  const auto count_to = [](int last) {
    return fmt::format(
        "mov.u32 %i, 0; more: add.u32 %i, %i, 1; setp.lt.u32 %p, %i, {}; @%p bra more;", last);
  };
  for (const Checks checks : {Checks::kAll, Checks::kNone}) {
    const sim::DeviceSetup setup = {
        .checks = checks, .cores = 2, .limits = {.instructions_between_blocks = 1'000'000}};
    EXPECT_THAT(kinds_found({count_to(20'000)}, setup), IsEmpty());
    EXPECT_THAT(kinds_found({in_block(5, count_to(200'000))}, setup), ElementsAre("timeout"));
  }
}

}  // namespace
}  // namespace warplab
