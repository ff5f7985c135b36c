#include "run/shapes.hpp"

#include <algorithm>

namespace warplab {
namespace {

constexpr uint64_t kProbeInstructions = 50'000'000;
constexpr uint64_t kRaggedEnd = 37;

std::optional<sim::LaunchShape> main_launch_at(LabSession& session, Case test, int n) {
  const size_t before = session.device().launches().size();
  test.n = n;
  if (session.is_alive()) session.call_unjudged(test, kProbeInstructions);
  const std::span<const sim::LaunchShape> launches =
      std::span(session.device().launches()).subspan(before);
  const auto largest =
      std::max_element(launches.begin(), launches.end(), [](const auto& a, const auto& b) {
        return a.blocks * a.block_size < b.blocks * b.block_size;
      });
  if (largest == launches.end()) return std::nullopt;
  return *largest;
}

// A grid that keeps growing gets more partial results than one block has threads. One that stops
// must loop over the rest, and gets a size at which some blocks start a third round: a mistake in
// what one round hands to the next may not show sooner.
uint64_t telling_size(const Lab& lab, LabSession& session, const Case& full,
                      const sim::LaunchShape& main) {
  const auto third_round = [&](uint64_t tile) { return tile * main.blocks * 9 / 4 + kRaggedEnd; };
  for (int n = full.n / 2; n > 0; n /= 2) {
    const std::optional<sim::LaunchShape> smaller = main_launch_at(session, full, n);
    if (!smaller) break;
    // Where each block's share is rounded up to whole tiles, the grid wavers, but never halves.
    if (2 * smaller->blocks > main.blocks + 1) continue;
    const uint64_t tile = std::max<uint64_t>(n / smaller->blocks, main.block_size);
    return n == full.n / 2 ? tile * (main.block_size + 1) + kRaggedEnd : third_round(tile);
  }
  // The grid never changes, so nothing shows how much a block takes in a round. Where order
  // matters, a thread usually takes several neighbours.
  return third_round(main.block_size * (most_telling_values(lab) == Values::kFunctions ? 4 : 2));
}

}  // namespace

Shapes probe_shapes(const Lab& lab, const SimulatorBuild& build, const Reference& reference,
                    int warp_size) {
  LabSession session(
      build, reference,
      {.warp_size = warp_size,
       .device = {.skips_kernels = true, .counts_usage = true, .limits = kFullSizeLimits}});
  const Case full = full_size_case(lab, warp_size);
  const std::optional<sim::LaunchShape> main = main_launch_at(session, full, full.n);
  Shapes shapes{.known = session.is_alive(),
                .launches = session.device().launches().size(),
                .bytes_to_host = session.device().usage().bytes_to_host.value};
  if (!shapes.known) {
    shapes.findings = session.finish().findings;
    return shapes;
  }

  // The smaller sizes that follow are the checked cases' business.
  shapes.findings = session.device().findings().collect();
  if (main) {
    shapes.main_blocks = main->blocks;
    shapes.main_block_size = main->block_size;
    if (lab.student_launches) shapes.main_sites = session.device().findings().lines_of(main->call);
    if (lab.student_launches && shapes.bytes_to_host == 0)
      shapes.telling_size = telling_size(lab, session, full, *main);
  }
  return shapes;
}

}  // namespace warplab
