#include "simulator/exec/addressing.hpp"

#include "simulator/ir/address_space.hpp"

namespace warplab::sim {
namespace {

// By then the findings are all made, and a kernel that runs wild would only waste time.
constexpr uint64_t kMaxMemoryFaults = 1'000'000;

struct Window {
  Region* region = nullptr;
  uint64_t start = 0;
  uint64_t size = 0;
};

Window window_of(const Step& step, uint64_t address, bool writes) {
  Region* region = nullptr;
  if (address >= kSharedWindowEnd) {
    region = step.machine.memory.near(address);
  } else if (address >= kSharedWindowStart) {
    const std::vector<uint32_t>& positions = step.machine.shared_positions;
    const uint64_t variable = (address - kSharedWindowStart) / kSharedSpacing;
    if (variable < positions.size() && positions[variable] != kNowhere) {
      region = &step.warp.block->shared[positions[variable]];
    }
  } else if (address >= kLocalWindowStart) {
    return {&step.warp.stack, kLocalBase, step.frame->frame_end()};
  } else if (address >= kParameterBase) {
    region = &step.machine.parameters;
  }
  if (region == nullptr) return {};
  const bool read_only = region->space == Space::kConstant || region->space == Space::kParameter;
  return {region, region->address, region->freed || (writes && read_only) ? 0 : region->size};
}

bool fits(const Window& window, uint64_t address, uint32_t bytes) {
  return bytes <= window.size && address - window.start <= window.size - bytes &&
         address % bytes == 0;
}

void refuse(const MemoryFault& fault) {
  fault.step.machine.notify(&Observer::on_memory_fault, fault);
  if (++fault.step.machine.memory_faults == kMaxMemoryFaults) throw Stopped{};
}

void carry_out(const Instruction& instruction, const Step& step, const Region& region, Mask mask,
               uint64_t* offsets, AccessHandler perform) {
  if (region.space == Space::kLocal) {
    for_each_lane(mask, step.width,
                  [&](int lane) { offsets[lane] = step.warp.stack_offset(offsets[lane], lane); });
  }
  const Access access{step, instruction, region, mask, offsets};
  step.machine.notify(&Observer::on_access, access);
  perform(access);
}

// For lanes that go to different regions, or astray. `offsets` arrives holding their addresses.
void access_piecemeal(const Instruction& instruction, const Step& step, uint64_t* offsets,
                      AccessHandler perform) {
  const uint32_t bytes = instruction.access_bytes();
  for (Mask rest = step.mask; rest != 0;) {
    const int first = first_lane(rest);
    const Window window = window_of(step, offsets[first], instruction.op != Op::kLoad);
    if (!fits(window, offsets[first], bytes)) {
      refuse({step, instruction, first, offsets[first], bytes, window.region});
      for (const Operand result : instruction.out) step.out(result)[first] = 0;
      rest &= ~lane_bit(first);
      continue;
    }
    Mask group = 0;
    for (const int lane : LanesOf(rest)) {
      if (!fits(window, offsets[lane], bytes)) continue;
      group |= lane_bit(lane);
      offsets[lane] -= window.start;
    }
    carry_out(instruction, step, *window.region, group, offsets, perform);
    rest &= ~group;
  }
}

}  // namespace

void access_memory(const Instruction& instruction, const Step& step, AccessHandler perform) {
  const uint64_t* bases = step.in(instruction.in[0]);
  const uint64_t address_bits = instruction.narrow_first ? UINT32_MAX : UINT64_MAX;
  const uint64_t displacement = instruction.offset;
  const uint64_t bytes = instruction.access_bytes();
  const Window window =
      window_of(step, (bases[first_lane(step.mask)] + displacement) & address_bits,
                instruction.op != Op::kLoad);

  // Without branches: an offset is in bounds if neither it nor the room after it is negative.
  std::array<uint64_t, kMaxLanes> offsets;
  const uint64_t last = window.size - bytes;
  uint64_t negative = 0;
  uint64_t low = 0;
  for_each_lane(step.mask, step.width, [&, start = window.start](int lane) {
    const uint64_t offset = ((bases[lane] + displacement) & address_bits) - start;
    offsets[lane] = offset;
    negative |= offset | (last - offset);
    low |= offset;
  });
  if (negative >> 63 == 0 && (low & (bytes - 1)) == 0) {
    return carry_out(instruction, step, *window.region, step.mask, offsets.data(), perform);
  }
  for (const int lane : LanesOf(step.mask)) offsets[lane] += window.start;
  access_piecemeal(instruction, step, offsets.data(), perform);
}

std::optional<std::byte> peek(const Instruction& instruction, const Step& step, int lane,
                              uint64_t address) {
  const Window window = window_of(step, address, false);
  if (!fits(window, address, 1)) {
    refuse({step, instruction, lane, address, 1, window.region});
    return std::nullopt;
  }
  const uint64_t offset = address - window.start;
  const bool local = window.region->space == Space::kLocal;
  return window.region->bytes.data()[local ? step.warp.stack_offset(offset, lane) : offset];
}

}  // namespace warplab::sim
