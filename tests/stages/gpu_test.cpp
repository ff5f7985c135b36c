// Checking and timing on a GPU, with a stand-in for the card.
#include <atomic>
#include <thread>

#include "toolchain/gpu/gpu.hpp"

#include "support.hpp"
#include "toolchain/gpu/timing.hpp"

namespace warplab {
namespace {

Measurement measure(const std::string& submission, const std::string& baseline = "baseline",
                    const ProcessLimits& limits = kGpuLimits, const Gpu& gpu = {}) {
  const ScratchFolder folder;
  for (const std::string& behaviour : {submission, baseline}) {
    if (!behaviour.empty()) fs::create_symlink(test_double("fake_gpu"), folder.path() / behaviour);
  }
  return measure_on_gpu(
      gpu, {.id = "sample"}, Problem(LabLibraryFiles{test_double("libsample_cases.so")}),
      {{folder.path() / submission}, {baseline.empty() ? "" : folder.path() / baseline}, limits},
      1);
}

Finding finding_for(const std::string& submission) { return measure(submission).findings.at(0); }

Samples calls_taking(const std::vector<double>& times) {
  Samples samples;
  for (const double seconds : times) samples.push_back({seconds, seconds});
  return samples;
}

TEST(Gpu, RightSubmissionIsTimedBesideTheBaseline) {
  const Measurement measurement = measure("right");
  EXPECT_TRUE(measurement.findings.empty());
  EXPECT_DOUBLE_EQ(measurement.submission.median_seconds, 300e-6);
  EXPECT_DOUBLE_EQ(measurement.baseline.median_seconds, 600e-6);
  EXPECT_DOUBLE_EQ(measurement.copy_bytes_per_second, 2e12);
}

TEST(Gpu, WithNoBaselineOnlyChecks) {
  EXPECT_TRUE(measure("right", "").findings.empty());
  EXPECT_EQ(measure("swaps", "").findings.at(0).kind, Kind::kWrongResult);
}

TEST(Gpu, AnExclusiveCardGetsOneProgramAtATime) {
  const auto on_card = [](bool is_exclusive) {
    return measure("right-alone", "baseline-alone", kGpuLimits, {.is_exclusive = is_exclusive});
  };
  EXPECT_THAT(fault_from([&] { on_card(false); }), HasSubstr("busy or unavailable"));
  const Measurement measurement = on_card(true);
  EXPECT_DOUBLE_EQ(measurement.submission.median_seconds, 300e-6);
  EXPECT_DOUBLE_EQ(measurement.baseline.median_seconds, 600e-6);
}

TEST(Gpu, WorkOnASideStreamIsCounted) {
  EXPECT_NEAR(measure("side-stream").submission.median_seconds, 300e-6, 1e-9);
}

TEST(Gpu, EveryTimedCallIsCheckedOnFreshInputs) {
  EXPECT_EQ(finding_for("remembers").kind, Kind::kWrongResult);
  EXPECT_THAT(finding_for("slips-once").message, HasSubstr("out[3]"));
  EXPECT_THAT(finding_for("spoils-input").message, HasSubstr("in[5] was changed"));
}

TEST(Gpu, EachKindOfValuesIsChecked) {
  EXPECT_EQ(finding_for("swaps").where,
            "n = 100000, an operator that does not commute, on the GPU");
}

TEST(Gpu, ErrorsAndEarlyEndsAreFindings) {
  EXPECT_EQ(finding_for("faults").kind, Kind::kOutOfBounds);
  EXPECT_THAT(finding_for("exits").message, HasSubstr("exited with status 0"));
  EXPECT_EQ(finding_for("crashes-at-start").kind, Kind::kCrash);
  EXPECT_EQ(measure("hangs", "baseline", {.waiting_seconds = 1}).findings.at(0).kind,
            Kind::kTimeout);
}

TEST(Gpu, FailingBaselineOrCardIsAFault) {
  EXPECT_THAT(fault_from([] { measure("right", "spoils-input"); }),
              HasSubstr("baseline of sample"));
  EXPECT_THAT(fault_from([] { measure("no-card"); }), HasSubstr("no CUDA-capable device"));
}

std::optional<Gpu> amd_card_that_prints(const std::string& text) {
  const ScratchFolder folder;
  const fs::path finder = folder.path() / "finder";
  write_file(finder, "#!/bin/sh\nprintf '" + text + "'\n");
  fs::permissions(finder, fs::perms::owner_all);
  return find_hip_gpu(finder);
}

TEST(Gpu, AnAmdCardSetsTheArchitectureAndTheWaveSize) {
  const Gpu cdna =
      amd_card_that_prints(
          "a warning\nname=AMD Instinct MI210\narchitecture=gfx90a:sramecc+:xnack-\nlanes=64\n")
          .value_or(Gpu{});
  EXPECT_EQ(cdna.name, "AMD Instinct MI210");
  EXPECT_EQ(cdna.target.platform, GpuTarget::kHip);
  EXPECT_EQ(cdna.target.architecture, "gfx90a");
  EXPECT_EQ(cdna.target.warp_size, 64);

  const Gpu rdna = amd_card_that_prints("name=\narchitecture=gfx1030\nlanes=32\n").value_or(Gpu{});
  EXPECT_EQ(rdna.name, "AMD gfx1030");
  EXPECT_EQ(rdna.target.warp_size, 32);
  EXPECT_FALSE(amd_card_that_prints("").has_value());
}

TEST(Gpu, TimingsOnOneCardTakeTurns) {
  const Gpu card{.place = "test"};
  std::atomic<int> timing = 0;
  const auto time = [&] {
    for (int round = 0; round < 20; ++round) {
      const Descriptor lock = lock_gpu(card);
      EXPECT_EQ(++timing, 1);
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      --timing;
    }
  };
  const Descriptor elsewhere = lock_gpu({.place = "another test"});
  const std::jthread other(time);
  time();
}

TEST(Timing, MedianAndSpreadIgnoreOutliers) {
  const Timing timing = time_on_default_stream(calls_taking({90, 10, 9, 11, 1}));
  EXPECT_DOUBLE_EQ(timing.median_seconds, 10);
  EXPECT_DOUBLE_EQ(timing.spread, 0.2);
}

TEST(Timing, NoisyCallsAreRepeatedMoreAndSlowOnesLess) {
  std::vector<double> times(9, 100e-6);
  EXPECT_TRUE(has_enough_samples(calls_taking(times)));
  std::fill_n(times.begin(), 4, 105e-6);
  EXPECT_FALSE(has_enough_samples(calls_taking(times)));
  EXPECT_TRUE(has_enough_samples(calls_taking({1, 2, 3})));
}

}  // namespace
}  // namespace warplab
