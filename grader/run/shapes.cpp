#include "run/shapes.hpp"

#include <algorithm>

namespace warplab {
namespace {

constexpr uint64_t kProbeInstructions = 50'000'000;
constexpr uint64_t kLargestCheckedSize = 2'200'000;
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

// A grid that stops growing must loop over the rest, so it gets a size at which it loops at least
// twice. One that keeps growing gets more partial results than one block has threads.
std::optional<int> telling_size(LabSession& session, const Case& full,
                                const sim::LaunchShape& main) {
  int saturated = full.n;
  while (saturated > 1) {
    const std::optional<sim::LaunchShape> smaller = main_launch_at(session, full, saturated / 2);
    if (!smaller || smaller->blocks != main.blocks) break;
    saturated /= 2;
  }

  const uint64_t threads = main.blocks * main.block_size;
  const uint64_t per_block = std::max<uint64_t>(full.n / main.blocks, 1);
  const bool fixed = saturated != full.n;
  const uint64_t least = (fixed ? 2 * threads : per_block * (main.block_size + 1)) + kRaggedEnd;
  const uint64_t wanted =
      fixed ? std::max<uint64_t>(4 * threads, uint64_t{2} * saturated) + kRaggedEnd : least;
  if (least > kLargestCheckedSize) return std::nullopt;
  return static_cast<int>(std::min(wanted, kLargestCheckedSize - 1));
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
      shapes.telling_size = telling_size(session, full, *main);
  }
  return shapes;
}

}  // namespace warplab
