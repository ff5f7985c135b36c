// The building blocks of the vector handlers. The handlers are plain loops over a group of 32
// lanes, which the compiler vectorises once for each of the host's instruction sets. The template
// parameter `Isa` is a class with these members:
//
//   handler<kBody>                         a micro-op's body, compiled for that instruction set
//   compiled<kFunction>                    any other function, compiled for it once and called
//   nonzero(words)                         returns a bit for each word that is not zero
//   lanes_with_low_bit(words)              returns a bit for each word that is odd
//   copy(to, from, lanes)                  copies those lanes' words, and touches no others
//   gather(to, base, distances, lanes)     loads each lane's word from base + its distance
//   scatter(base, distances, from, lanes)  stores them; where lanes collide, the highest wins
#pragma once

#include <cstring>
#include <functional>
#include <numeric>

#include "simulator/exec/gang.hpp"
#include "simulator/ir/semantics/define.hpp"

namespace warplab::sim {

constexpr size_t kGroupBytes = sizeof(LaneGroup::low);

// A loop over lanes that the compiler may vectorise. No lane's visit may depend on another's.
template <int kLanes, class Visit>
void for_each_of(Visit visit) {
#ifdef __clang__
#pragma clang loop vectorize(assume_safety)
#else
#pragma GCC ivdep
#endif
  for (int lane = 0; lane < kLanes; ++lane) visit(lane);
}

template <class Visit>
void for_each_in_group(Visit visit) {
  for_each_of<kGroupLanes>(visit);
}

// Adds a byte offset to a pointer. It uses integers, because an inactive lane's address may be
// outside the array, and forming that by pointer arithmetic is undefined.
template <class T>
T* offset_by_bytes(T* place, intptr_t bytes) {
  return reinterpret_cast<T*>(reinterpret_cast<intptr_t>(place) + bytes);
}

// Copies the words of those lanes. Unlike Isa::copy, it reads and writes the others too.
inline void merge(uint32_t* to, const uint32_t* from, uint32_t lanes) {
  for_each_in_group([=](int lane) {
    const uint32_t taken = (lanes & kLaneBits[lane]) != 0 ? UINT32_MAX : 0;
    to[lane] = (from[lane] & taken) | (to[lane] & ~taken);
  });
}

inline void scatter_lanes(std::byte* base, const int32_t* distances, const uint32_t* from,
                          uint32_t lanes) {
  for (const int lane : LanesOf(lanes)) std::memcpy(base + distances[lane], from + lane, 4);
}

inline void write_affine(LaneGroup* row, const Gang& gang, Affine value, bool wide) {
  const SplitWords base = to_bits(value.base);
  const int32_t* distances = value.pattern->distances.data();
  const intptr_t stride = gang.stride;
  const size_t groups = gang.warp.groups();
  for (uint32_t left = gang.count; left != 0; --left, row = offset_by_bytes(row, stride)) {
    for (LaneGroup* lanes = row; lanes != row + groups; ++lanes, distances += kGroupLanes) {
      for_each_in_group([&](int lane) { lanes->low[lane] = base.low + distances[lane]; });
      if (wide)
        for_each_in_group(
            [&](int lane) { lanes->high[lane] = (base + to_bits(distances[lane])).high; });
    }
  }
}

// Returns whether the rows hold `value`. The caller has checked that no lane carries into the high
// half.
inline bool holds_affine(const LaneGroup* row, const Gang& gang, Affine value, bool wide) {
  const SplitWords base = to_bits(value.base);
  const int32_t* distances = value.pattern->distances.data();
  const size_t groups = gang.warp.groups();
  alignas(64) std::array<uint32_t, kGroupLanes> differences = {};
  for (uint32_t left = gang.count; left != 0; --left, row = offset_by_bytes(row, gang.stride)) {
    for (const LaneGroup* lanes = row; lanes != row + groups; ++lanes, distances += kGroupLanes) {
      for_each_in_group(
          [&](int lane) { differences[lane] |= lanes->low[lane] ^ (base.low + distances[lane]); });
      if (wide)
        for_each_in_group([&](int lane) { differences[lane] |= lanes->high[lane] ^ base.high; });
    }
  }
  return std::reduce(differences.begin(), differences.end(), 0U, std::bit_or()) == 0;
}

template <class T>
T* result_of(const MicroOp* op, std::byte* rows, Gang& gang) {
  return reinterpret_cast<T*>(op->out < 0 ? rows + op->out
                                          : reinterpret_cast<std::byte*>(gang.scratch()));
}

// The work of a handler. It returns false to go on from Gang::jump_to instead.
using Body = bool (*)(const MicroOp* op, std::byte* rows, Gang& gang);

template <Body kBody>
const MicroOp* run_and_continue(const MicroOp* op, std::byte* rows, Gang& gang) {
  if (!kBody(op, rows, gang)) return gang.jump_to;
  return op[1].run(op + 1, rows, gang);
}

}  // namespace warplab::sim
