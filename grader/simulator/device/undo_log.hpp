// Lets a launch's stores be undone, by saving each page of global memory before the first store to
// it.
#pragma once

#include <unordered_map>

#include "simulator/exec/observer.hpp"

namespace warplab::sim {

class UndoLog final : public Observer {
 public:
  void on_access(const Access& access) override {
    if (access.instruction.op == Op::kLoad || access.region.space != Space::kGlobal) return;
    uint64_t last = UINT64_MAX;
    for (const int lane : LanesOf(access.mask)) {
      const uint64_t start = access.offset(lane) / kPageBytes * kPageBytes;
      if (std::exchange(last, start) == start) continue;
      std::byte* page = access.region.bytes.data() + start;
      saved_.try_emplace(page, page, page + std::min(kPageBytes, access.region.size - start));
    }
  }

  void restore() const {
    for (const auto& [page, bytes] : saved_) std::copy(bytes.begin(), bytes.end(), page);
  }

 private:
  static constexpr uint64_t kPageBytes = 4096;

  std::unordered_map<std::byte*, std::vector<std::byte>> saved_;
};

}  // namespace warplab::sim
