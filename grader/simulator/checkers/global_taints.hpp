// Which bits of global memory are unset, region by region.
#pragma once

#include "simulator/checkers/unset_bits.hpp"

namespace warplab::sim {

class GlobalTaints {
 public:
  // With `start`, this begins as a copy of it, except that large regions count as wholly set.
  explicit GlobalTaints(const DeviceMemory& memory, GlobalTaints* start = nullptr)
      : memory_(memory), start_(start) {}

  const DeviceMemory& memory() const { return memory_; }

  MemoryTaints& of(const Region& region) {
    if (regions_.size() <= region.index) regions_.resize(region.index + 1);
    std::unique_ptr<MemoryTaints>& taints = regions_[region.index];
    if (!taints) taints = make(region);
    return *taints;
  }

  void forget(const Region& region) {
    if (region.index < regions_.size()) regions_[region.index].reset();
  }

 private:
  static constexpr uint64_t kLargestCopied = 4 << 20;

  // The simulator does not see the host's writes to managed or pinned memory, so that counts as
  // set.
  std::unique_ptr<MemoryTaints> make(const Region& region) const {
    auto taints = std::make_unique<MemoryTaints>();
    if (region.origin == Region::kVariable || region.host_can_access() ||
        (start_ != nullptr && region.size > kLargestCopied))
      taints->make_all_set();
    taints->set_size(region.size);
    if (start_ != nullptr && !taints->all_set())
      taints->copy(0, start_->of(region), 0, region.size);
    return taints;
  }

  const DeviceMemory& memory_;
  GlobalTaints* start_;
  std::vector<std::unique_ptr<MemoryTaints>> regions_;
};

}  // namespace warplab::sim
