#include "run/traced.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "run/full_size.hpp"

namespace warplab {
namespace {

constexpr uint64_t kSeed = 1;  // fixed, so that the same code gives the same picture
constexpr int kSmallestTellingSize = 256;
constexpr uint64_t kTellingBlocks = 3;
constexpr uint64_t kBaseInstructions = 40'000'000;
constexpr uint64_t kInstructionsAnElement = 200;

Case case_of(const Lab& lab, int n, int warp_size) {
  return {n, lab.values.front(), warp_size, false};
}

int telling_size(const Lab& lab, const SimulatorBuild& build, const Reference& reference,
                 int warp_size) {
  std::vector<int> sizes = lab.sizes;
  std::sort(sizes.begin(), sizes.end());
  sizes.erase(sizes.begin(),
              std::lower_bound(sizes.begin(), sizes.end() - 1, kSmallestTellingSize));
  LabSession session(
      build, reference,
      {.warp_size = warp_size, .device = {.skips_kernels = true, .limits = kCaseLimits}});
  for (const int n : sizes) {
    if (!session.is_alive()) break;
    session.call_unjudged(case_of(lab, n, warp_size), kBaseInstructions);
    for (const sim::LaunchShape& launch : session.device().launches()) {
      if (launch.blocks >= kTellingBlocks) return n;
    }
  }
  return sizes.front();
}

void run_case(TracedRun& run, const SimulatorBuild& build, const Reference& reference,
              const Case& test) {
  run.circumstances = describe(test);
  LabSession session(
      build, reference,
      {.warp_size = test.warp_size, .device = {.limits = kCaseLimits, .trace = &run.trace}});
  std::optional<Finding> wrong;
  if (session.is_alive())
    wrong =
        session.call_and_judge(test, kSeed, kBaseInstructions + kInstructionsAnElement * test.n);
  run.findings = session.finish().findings;
  if (wrong) run.findings.push_back(*wrong);

  // A compiler may move several elements as one value.
  for (const Buffer& buffer : reference.buffers(test)) {
    for (sim::TracedBuffer& traced : run.trace.buffers) {
      if (!traced.shared && traced.name == buffer.name) traced.element_bytes = kElementBytes;
    }
  }
}

// Lines of the harness come under the name that the compiler saw.
void name_harness(TracedRun& run, const Lab& lab) {
  for (SourceLine& place : run.trace.places) {
    if (fs::path(place.file).filename() != "harness.cu") continue;
    place.file = "harness.cu";
    if (!run.sources.contains(place.file))
      run.sources[place.file] = text_to_quote(lab.folder / place.file);
  }
}

CountedCode count_lab(Builder& builder, const Lab& lab, const Reference& reference,
                      const sim::CardProfile& profile, std::string name, const std::string& kernel,
                      uint64_t instructions) {
  CountedCode code{std::move(name), {{"kernel.cu", kernel}}};
  const Built<SimulatorBuild> built = builder.lab_for_simulator(lab, kernel, 32, true);
  if (const auto* build = std::get_if<SimulatorBuild>(&built)) {
    FullSizeRun run = model_full_size(lab, *build, reference, profile, instructions);
    if (has_errors(run.findings)) return code;
    code.launches = std::move(run.cost.launches);
    code.modelled_seconds = run.cost.modelled_seconds;
  }
  return code;
}

void read_sources(TracedRun& run) {
  const auto read = [&](const SourceLine& line) {
    if (!run.sources.contains(line.file)) run.sources[line.file] = text_to_quote(line.file);
  };
  std::for_each(run.trace.places.begin(), run.trace.places.end(), read);
  for (const Finding& finding : run.findings)
    std::for_each(finding.sites.begin(), finding.sites.end(), read);
  for (const sim::TracedLaunch& launch : run.trace.launches)
    std::for_each(launch.sites.begin(), launch.sites.end(), read);
}

}  // namespace

TracedRun trace_lab(Builder& builder, const Lab& lab, const std::string& kernel,
                    std::optional<int> size, const TraceOptions& options) {
  TracedRun run{.subject = lab.id,
                .sources = {{"kernel.cu", kernel}},
                .trace = {options.launch, options.block}};
  auto library = std::async(std::launch::async, [&] { return builder.lab_reference(lab); });
  const Built<SimulatorBuild> built = builder.lab_for_simulator(
      lab, kernel, options.warp_size, options.profile != nullptr && options.warp_size == 32);
  const Reference reference(library.get());
  if (const auto* failure = std::get_if<Finding>(&built)) {
    run.findings = {*failure};
    return run;
  }
  try {
    const auto& build = std::get<SimulatorBuild>(built);
    const int n = size ? *size : telling_size(lab, build, reference, options.warp_size);
    run_case(run, build, reference, case_of(lab, n, options.warp_size));
  } catch (const Unloadable& problem) {
    run.findings = {problem.finding};
    return run;
  }
  name_harness(run, lab);
  if (options.profile == nullptr) return run;

  auto baseline = std::async(std::launch::async, [&] {
    return count_lab(builder, lab, reference, *options.profile, "The baseline",
                     text_to_quote(lab.folder / "baseline.cu"), kFullSizeInstructions);
  });
  run.counted = {count_lab(builder, lab, reference, *options.profile, "This code", kernel,
                           has_errors(run.findings) ? kBaseInstructions : kFullSizeInstructions),
                 baseline.get()};
  run.counted_at = fmt::format(
      "the {} at n = {}, with 32 lanes, from a sample of the blocks. A grade takes the baseline's "
      "time from lab.toml instead, since compilers differ on it: {:.1f} µs",
      options.profile->name, lab.full_size, lab.baseline_seconds * 1e6);
  return run;
}

TracedRun trace_program(Builder& builder, ProgramRun request, const TraceOptions& options) {
  TracedRun run{.subject = request.sources.files.front().filename(),
                .trace = {options.launch, options.block}};
  request.warp_size = options.warp_size;
  request.profile = options.profile;
  request.trace = &run.trace;
  RunReport report = run_program(builder, request);
  run.findings = std::move(report.findings);
  run.exit_code = report.exit_code;
  for (const fs::path& file : request.sources.files) run.sources[file] = text_to_quote(file);
  read_sources(run);
  if (options.profile == nullptr) return run;

  CountedCode code{"This code", run.sources, std::move(report.launches)};
  for (const sim::LaunchCost& launch : code.launches)
    code.modelled_seconds += launch.modelled_seconds;
  run.counted = {std::move(code)};
  run.counted_at = "the " + options.profile->name;
  return run;
}

}  // namespace warplab
