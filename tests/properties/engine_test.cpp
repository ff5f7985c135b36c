// A program without races gives the same bits however it is run: with checks or without, on each
// instruction set, and on one core or several. docs/design.md says how to run this under
// ThreadSanitizer.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "dice.hpp"
#include "engine_program.hpp"
#include "simulator/decode/program.hpp"
#include "simulator/device/device.hpp"

namespace warplab::engines {
namespace {

// The output and the sums, as the kernel leaves them.
std::vector<uint32_t> run(const Program& program, sim::DeviceSetup setup, bool optimised = false) {
  sim::Program code({program.ptx}, {.warp_size = program.warp_size, .optimised = optimised});
  setup.checked = &code;
  sim::Device device(setup);
  Dice dice(1);
  const auto allocate = [&](uint64_t bytes) {
    const sim::Region* region = device.allocate({.size = bytes, .name = "buffer"});
    std::generate_n(region->bytes.as<uint64_t>(), bytes / 8, [&] { return dice.bits(); });
    device.announce({"cudaMemcpy", {}, device.timeline().begin_on_host(), {region}, {}, bytes});
    return region;
  };
  const std::array buffers = {
      allocate(kInputBytes),
      allocate(program.blocks * program.block.count() * kOutputBytesPerThread),
      allocate(kSumBytes)};
  const std::array parameters = {buffers[0]->address, buffers[1]->address, buffers[2]->address};
  EXPECT_NO_THROW(device.launch(device.find_kernel("k").value(),
                                {.grid = {program.blocks},
                                 .block = program.block,
                                 .parameters = std::as_bytes(std::span(parameters))}));
  for (const Finding& finding : device.findings().collect()) ADD_FAILURE() << name_of(finding.kind);

  std::vector<uint32_t> words;
  for (const sim::Region* buffer : {buffers[1], buffers[2]}) {
    const uint32_t* first = buffer->bytes.as<uint32_t>();
    words.insert(words.end(), first, first + buffer->size / 4);
  }
  return words;
}

testing::AssertionResult same(const std::vector<uint32_t>& a, const std::vector<uint32_t>& b) {
  if (a == b) return testing::AssertionSuccess();
  const auto [in_a, in_b] = std::ranges::mismatch(a, b);
  return testing::AssertionFailure()
         << fmt::format("word {} is {:#x}, not {:#x}", in_a - a.begin(), *in_b, *in_a);
}

TEST(SlowRandomKernels, GiveTheSameBitsHoweverTheyAreRun) {
  using sim::Checks;
  for (const uint64_t seed : test_seeds(24)) {
    const Program program = random_program(seed);
    SCOPED_TRACE(fmt::format("seed {}:\n{}", seed, program.ptx));
    const std::vector<uint32_t> checked = run(program, {.vector_unit = sim::vector_units().back()});

    for (const sim::VectorUnit* unit : sim::vector_units()) {
      EXPECT_TRUE(same(checked, run(program, {.checks = Checks::kNone, .vector_unit = unit})))
          << unit->name;
    }
    EXPECT_TRUE(same(checked, run(program, {})));
    EXPECT_TRUE(same(checked, run(program, {.checks = Checks::kNone, .cores = 4})));
    EXPECT_TRUE(same(checked, run(program, {.checks = Checks::kByPath, .cores = 3}, true)));
    EXPECT_TRUE(same(
        checked, run(program, {.checks = Checks::kByPath, .sample_instructions = 0, .cores = 2})));
    // This schedule forms no gangs, and so shares the least code with the others.
    if (!program.depends_on_order) {
      EXPECT_TRUE(same(checked, run(program, {.schedule = sim::Schedule::kReverse})));
    }
    if (HasFailure()) return;
  }
}

}  // namespace
}  // namespace warplab::engines
