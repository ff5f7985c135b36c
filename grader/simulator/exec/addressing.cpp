#include "simulator/exec/addressing.hpp"

namespace warplab::sim {
namespace {

// By then the findings are all made, and a kernel that runs wild would only waste time.
constexpr uint64_t kMaxMemoryFaults = 1'000'000;

void refuse(const MemoryFault& fault) {
  fault.step.machine.take_turn();
  fault.step.observers().on_memory_fault(fault);
  if (++fault.step.machine.memory_faults == kMaxMemoryFaults) throw Stopped{};
}

}  // namespace

void prepare_to_communicate(const Access& access) {
  const Step& step = access.step;
  const Space space = access.region.space;
  if (space == Space::kGlobal && access.instruction.is_strong()) step.machine.take_turn();
  if (space != Space::kLocal && step.frame->uses_of(access.instruction).decides_loop)
    step.warp.last_poll = {&access.region, access.first, access.site(), access.mask};
}

void access_piecemeal(const Instruction& instruction, const Step& step) {
  const uint64_t address_bits = instruction.narrow_first ? UINT32_MAX : UINT64_MAX;
  std::array<uint64_t, kMaxLanes> addresses = {};
  for (const int lane : LanesOf(step.mask))
    addresses[lane] = (step.in(instruction.in[0])[lane] + instruction.offset) & address_bits;

  const uint32_t bytes = instruction.access_bytes();
  for (Mask rest = step.mask; rest != 0;) {
    const int first = first_lane(rest);
    const Window window = window_of(step, addresses[first], instruction.op != Op::kLoad);
    if (!window.fits(addresses[first], bytes)) {
      refuse({step, instruction, first, addresses[first], bytes, window.region});
      for (const Operand result : instruction.out) step.out(result).set(first, 0);
      rest &= ~lane_bit(first);
      continue;
    }
    Mask together = 0;
    std::array<int32_t, kMaxLanes> distances = {};
    for (const int lane : LanesOf(rest)) {
      const uint64_t distance = addresses[lane] - addresses[first];
      if (!window.fits(addresses[lane], bytes) || distance + kFurthestLane > 2 * kFurthestLane)
        continue;
      together |= lane_bit(lane);
      distances[lane] = static_cast<int32_t>(distance);
    }
    carry_out({step, instruction, *window.region, together, addresses[first] - window.start,
               distances.data(), Access::kScattered});
    rest &= ~together;
  }
}

std::optional<std::byte> peek(const Instruction& instruction, const Step& step, int lane,
                              uint64_t address) {
  const Window window = window_of(step, address, false);
  if (!window.fits(address, 1)) {
    refuse({step, instruction, lane, address, 1, window.region});
    return std::nullopt;
  }
  const uint64_t offset = address - window.start;
  const bool local = window.region->space == Space::kLocal;
  return window.region->bytes.data()[local ? step.warp.stack_offset(offset, lane) : offset];
}

}  // namespace warplab::sim
