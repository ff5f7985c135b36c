// Device memory, in which every allocation and variable is a region with bounds of its own.
#pragma once

#include <array>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

#include "base/pages.hpp"
#include "simulator/ptx/syntax.hpp"

namespace warplab::sim {

using ptx::Space;

// The return addresses of a runtime call in the student's process, innermost first.
using HostCall = std::array<uint64_t, 12>;

template <class T>
T read_at(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return value;
}

// Reads a value of `type`, and extends it to 64 bits as a load does.
inline uint64_t read_value(const std::byte* bytes, ptx::Type type) {
  const bool is_signed = type.kind == ptx::Type::kSigned;
  if (type.bytes == 8) return read_at<uint64_t>(bytes);
  if (type.bytes == 4)
    return is_signed ? int64_t{read_at<int32_t>(bytes)} : read_at<uint32_t>(bytes);
  if (type.bytes == 2) return is_signed ? read_at<int16_t>(bytes) : read_at<uint16_t>(bytes);
  return is_signed ? read_at<int8_t>(bytes) : read_at<uint8_t>(bytes);
}

struct Region {
  enum Origin : uint8_t {
    kVariable,
    kManagedVariable,
    kHarness,
    kDeviceAllocation,
    kPinned,
    kManaged
  };

  Space space = Space::kGlobal;
  uint32_t index = 0;  // among the device's regions, or among its block's
  uint64_t address = 0;
  uint64_t size = 0;
  Pages bytes = {};
  std::string name = {};  // an allocation has none
  Origin origin = kVariable;
  bool freed = false;
  bool is_only_read = false;  // a kernel that changes it is wrong anyway
  HostCall allocated_at = {};
  HostCall freed_at = {};
  const ptx::DataType* type = nullptr;  // of a variable, if debug information gives it

  bool host_can_access() const {
    return origin == kPinned || origin == kManaged || origin == kManagedVariable;
  }
  bool is_allocation() const { return origin >= kDeviceAllocation; }
  bool holds(uint64_t start, uint64_t count) const {
    return !freed && count <= size && start - address <= size - count;
  }
};

class DeviceMemory {
 public:
  // Gives the region its address and index. This never uses an address twice.
  Region& add(Region region);

  // Whether a region of this size, in the place of another, is still far from the next one.
  static bool fits_any_place(uint64_t size);

  // Returns the region nearest to `address`, even if the address is outside it or it has been
  // freed. Returns null for an address outside the window of global memory.
  Region* near(uint64_t address) const;

  const std::vector<std::unique_ptr<Region>>& regions() const { return regions_; }

 private:
  std::vector<std::unique_ptr<Region>> regions_;
};

}  // namespace warplab::sim
