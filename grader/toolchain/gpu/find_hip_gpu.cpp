// Asks the HIP runtime through a small program, so that the grader need not link against ROCm.
#include <map>

#include "base/fault.hpp"
#include "base/text.hpp"
#include "toolchain/gpu/gpu.hpp"

namespace warplab {

bool has_amd_driver() { return fs::exists("/dev/kfd") || fs::exists("/dev/dxg"); }

std::optional<Gpu> find_hip_gpu(const fs::path& card_finder) {
  const Outcome outcome =
      run({.arguments = {card_finder}, .limits = {.waiting_seconds = 60, .output_bytes = 1 << 16}});
  if (!outcome.succeeded())
    throw Fault("the HIP runtime does not start: " + printable(outcome.output));

  // The program prints lines of KEY=VALUE. The runtime may add warnings of its own.
  std::map<std::string_view, std::string> card;
  for (const std::string_view line : split_lines(outcome.output)) {
    const size_t equals = line.find('=');
    if (equals != std::string_view::npos) card[line.substr(0, equals)] = line.substr(equals + 1);
  }
  if (!card.contains("architecture")) return std::nullopt;
  if (card["lanes"] != "32" && card["lanes"] != "64")
    throw Fault("the AMD card has " + card["lanes"] +
                " lanes in a wave, and the labs serve 32 or 64");

  // The features in "gfx90a:sramecc+:xnack-" are dropped: code built without them runs either way.
  const std::string architecture = card["architecture"].substr(0, card["architecture"].find(':'));
  return Gpu{.name = card["name"].empty() ? "AMD " + architecture : card["name"],
             .target = {GpuTarget::kHip, architecture, std::stoi(card["lanes"])},
             .place = card["place"]};
}

}  // namespace warplab
