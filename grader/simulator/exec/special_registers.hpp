// Computes the values that instructions read from the launch, the block and the warp: special
// registers, kernel parameters and frame addresses.
#pragma once

#include <cstring>

#include "simulator/exec/clock.hpp"
#include "simulator/ir/address_space.hpp"

namespace warplab::sim {

constexpr bool has_uniform_result(const Instruction& instruction) {
  return instruction.op == Op::kFrameAddress || instruction.opcode == Opcode::kLoadParameter ||
         (instruction.opcode == Opcode::kReadSpecial &&
          instruction.special >= SpecialRegister::kBlockSizeX);
}

inline uint64_t read_special(SpecialRegister special, const Step& step, int lane) {
  const Launch& launch = step.machine.launch;
  // clang-format off
  switch (special) {
    case SpecialRegister::kThreadX:
    case SpecialRegister::kThreadY:
    case SpecialRegister::kThreadZ:
    case SpecialRegister::kLane: return step.warp.positions[static_cast<size_t>(special)][lane];
    case SpecialRegister::kLanesEqual: return lane_bit(lane);
    case SpecialRegister::kLanesBelow: return low_bits(lane);
    case SpecialRegister::kLanesAtMost: return low_bits(lane + 1);
    case SpecialRegister::kLanesAtLeast: return low_bits(step.width) & ~low_bits(lane);
    case SpecialRegister::kLanesAbove: return low_bits(step.width) & ~low_bits(lane + 1);
    case SpecialRegister::kWarp: return step.warp.index;
    case SpecialRegister::kBlockSizeX: return launch.block.x;
    case SpecialRegister::kBlockSizeY: return launch.block.y;
    case SpecialRegister::kBlockSizeZ: return launch.block.z;
    case SpecialRegister::kBlockX: return step.warp.block->position.x;
    case SpecialRegister::kBlockY: return step.warp.block->position.y;
    case SpecialRegister::kBlockZ: return step.warp.block->position.z;
    case SpecialRegister::kGridSizeX: return launch.grid.x;
    case SpecialRegister::kGridSizeY: return launch.grid.y;
    case SpecialRegister::kGridSizeZ: return launch.grid.z;
    case SpecialRegister::kWarpSize: return step.width;
    case SpecialRegister::kDynamicSharedBytes: return launch.dynamic_shared_bytes;
    case SpecialRegister::kActiveMask: return step.mask;
    case SpecialRegister::kClock: break;
  }
  // clang-format on
  return 0;  // see uniform_result
}

// Computes an instruction for which has_uniform_result holds. The decoder has already checked the
// bounds of a parameter's load.
inline uint64_t uniform_result(const Instruction& instruction, const Step& step) {
  if (instruction.op == Op::kFrameAddress) {
    return instruction.offset + (instruction.variable == kNowhere
                                     ? kLocalBase + step.frame->frame_start
                                     : frame_address_for(step.frame->depth, instruction.variable));
  }
  if (instruction.opcode == Opcode::kReadSpecial && instruction.special == SpecialRegister::kClock)
    return read_clock(step, step.frame->site_of(instruction));
  if (instruction.opcode == Opcode::kReadSpecial) return read_special(instruction.special, step, 0);
  return read_value(step.machine.parameters.bytes.data() + instruction.offset, instruction.type);
}

}  // namespace warplab::sim
