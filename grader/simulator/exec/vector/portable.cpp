// The handlers for any processor, in whatever vector code the compiler's baseline has.
#include "simulator/exec/vector/make_unit.hpp"

namespace warplab::sim {
namespace {

struct Portable {
  template <Body kBody>
  [[gnu::flatten]] static const MicroOp* handler(const MicroOp* op, std::byte* rows, Gang& gang) {
    return run_and_continue<kBody>(op, rows, gang);
  }

  template <auto kFunction, class... Arguments>
  [[gnu::flatten, gnu::noinline]] static auto compiled(Arguments... arguments) {
    return std::invoke(kFunction, arguments...);
  }

  static uint32_t nonzero(const uint32_t* words) {
    uint32_t lanes = 0;
    for (int lane = 0; lane < kGroupLanes; ++lane) lanes |= words[lane] != 0 ? kLaneBits[lane] : 0;
    return lanes;
  }

  static uint32_t lanes_with_low_bit(const uint32_t* words) {
    uint32_t lanes = 0;
    for (int lane = 0; lane < kGroupLanes; ++lane)
      lanes |= (0 - (words[lane] & 1)) & kLaneBits[lane];
    return lanes;
  }

  static void copy(void* to, const void* from, uint32_t lanes) {
    if (lanes == UINT32_MAX) {
      std::memmove(to, from, kGroupBytes);
      return;
    }
    for (const int lane : LanesOf(lanes))
      std::memcpy(offset_by_bytes(to, lane * 4), offset_by_bytes(from, lane * 4), 4);
  }

  static void gather(uint32_t* to, const std::byte* base, const int32_t* distances,
                     uint32_t lanes) {
    for (const int lane : LanesOf(lanes)) std::memcpy(to + lane, base + distances[lane], 4);
  }

  static void scatter(std::byte* base, const int32_t* distances, const uint32_t* from,
                      uint32_t lanes) {
    scatter_lanes(base, distances, from, lanes);
  }
};

constexpr VectorUnit kPortableUnit = make_unit<Portable>("portable");

}  // namespace

const VectorUnit* portable_unit() { return &kPortableUnit; }

std::vector<const VectorUnit*> vector_units() {
  std::vector units = {avx512_unit(), avx2_unit(), portable_unit()};
  std::erase(units, nullptr);
  return units;
}

}  // namespace warplab::sim
