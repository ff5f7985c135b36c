#include <map>

#include "gpu/gpu.hpp"
#include "system/fault.hpp"
#include "system/text.hpp"

namespace warplab {

bool has_amd_driver() { return fs::exists("/dev/kfd") || fs::exists("/dev/dxg"); }

std::optional<Gpu> find_hip_gpu(const fs::path& card_finder) {
  const Outcome outcome =
      run({.arguments = {card_finder}, .limits = {.waiting_seconds = 60, .output_bytes = 1 << 16}});
  if (!outcome.succeeded())
    throw Fault("the HIP runtime does not start: " + printable(outcome.output));

  // The runtime may print warnings of its own among these.
  std::map<std::string_view, std::string> card;
  for (const std::string_view line : split_lines(outcome.output)) {
    const size_t equals = line.find('=');
    if (equals != std::string_view::npos) card[line.substr(0, equals)] = line.substr(equals + 1);
  }
  if (!card.contains("architecture")) return std::nullopt;
  if (card["lanes"] != "32" && card["lanes"] != "64")
    throw Fault("the AMD card has " + card["lanes"] +
                " lanes in a wave, and the labs serve 32 or 64");

  // "gfx90a:sramecc+:xnack-" names features, and code that names none runs with any.
  const std::string architecture = card["architecture"].substr(0, card["architecture"].find(':'));
  return Gpu{.name = card["name"].empty() ? "AMD " + architecture : card["name"],
             .target = {GpuTarget::kHip, architecture, std::stoi(card["lanes"])},
             .place = card["place"]};
}

}  // namespace warplab
