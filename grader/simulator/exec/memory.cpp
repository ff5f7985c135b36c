#include "simulator/exec/memory.hpp"

#include <algorithm>

#include "simulator/ir/address_space.hpp"

namespace warplab::sim {
namespace {

// Unused space at both ends of the window. An int index reaches 16 GiB either way, so an access
// with a wild index still falls inside the window and is attributed to a region.
constexpr uint64_t kMargin = uint64_t{1} << 35;

}  // namespace

Region& DeviceMemory::add(Region region) {
  region.address = kGlobalWindowStart + kMargin;
  if (!regions_.empty()) {
    const Region& last = *regions_.back();
    // Leave a gap at least as large as either neighbour.
    const uint64_t gap = std::max({kGlobalSpacing, last.size, region.size});
    region.address = round_up(last.address + last.size + gap, kGlobalSpacing);
  }
  if (region.address + region.size + kMargin > kGlobalWindowEnd) throw std::bad_alloc();
  region.index = static_cast<uint32_t>(regions_.size());
  return *regions_.emplace_back(std::make_unique<Region>(std::move(region)));
}

bool DeviceMemory::fits_any_place(uint64_t size) { return size <= kGlobalSpacing / 4; }

Region* DeviceMemory::near(uint64_t address) const {
  if (address < kGlobalWindowStart || address >= kGlobalWindowEnd || regions_.empty())
    return nullptr;
  const auto above =
      std::upper_bound(regions_.begin(), regions_.end(), address,
                       [](uint64_t a, const auto& region) { return a < region->address; });
  if (above == regions_.begin()) return above->get();
  Region* below = std::prev(above)->get();
  const uint64_t end = below->address + below->size;
  if (above == regions_.end() || address < end) return below;
  return address - end < (*above)->address - address ? below : above->get();
}

}  // namespace warplab::sim
