#include "simulator/exec/addressing.hpp"

namespace warplab::sim {
namespace {

// After this many faults there is nothing new to report, so the run stops to save time.
constexpr uint64_t kMaxMemoryFaults = 1'000'000;

void report_fault(const MemoryFault& fault) {
  fault.step.machine.take_turn();
  fault.step.observers().on_memory_fault(fault);
  if (++fault.step.machine.memory_faults == kMaxMemoryFaults) throw Stopped{};
}

}  // namespace

std::optional<LocalVariable> local_variable_at(const CallFrame& running, uint64_t address) {
  const uint64_t number = (address - kVariableWindowStart) / kVariableSpacing;
  const auto variable = static_cast<uint32_t>(number % kMaxLocalVariables);
  const CallFrame* frame = &running;
  while (frame != nullptr && frame->depth != number / kMaxLocalVariables) frame = frame->caller;
  if (frame == nullptr || frame->function->frame_bytes == 0 ||
      variable >= frame->function->locals.size())
    return std::nullopt;
  const ptx::Declaration& local = frame->function->locals[variable];
  return LocalVariable{&local, frame_address_for(frame->depth, variable) + local.offset,
                       frame->frame_start + local.offset};
}

Window window_of_variable(const Step& step, uint64_t address) {
  const std::optional<LocalVariable> local = local_variable_at(*step.frame, address);
  if (!local) return {};
  return {&step.warp.stack, local->address, local->declaration->type->bytes, local->stack_offset};
}

void prepare_to_communicate(const Access& access) {
  const Step& step = access.step;
  const Space space = access.region.space;
  if (space == Space::kGlobal && access.instruction.is_strong()) step.machine.take_turn();
  if (space != Space::kLocal && step.frame->uses_of(access.instruction).decides_loop)
    step.warp.last_poll = {&access.region, access.first, access.site(), access.mask};
}

void access_by_region(const Instruction& instruction, const Step& step) {
  const uint64_t address_bits = instruction.first_input_is_32_bit ? UINT32_MAX : UINT64_MAX;
  std::array<uint64_t, kMaxLanes> addresses = {};
  for (const int lane : LanesOf(step.mask))
    addresses[lane] = (step.in(instruction.in[0])[lane] + instruction.offset) & address_bits;

  const uint32_t bytes = instruction.access_bytes();
  for (Mask rest = step.mask; rest != 0;) {
    const int first = first_lane(rest);
    const Window window = window_of(step, addresses[first], instruction.op != Op::kLoad);
    if (!window.fits(addresses[first], bytes)) {
      report_fault({step, instruction, first, addresses[first], bytes, window.region});
      for (const Operand result : instruction.out) step.out(result).set(first, 0);
      rest &= ~lane_bit(first);
      continue;
    }
    Mask together = 0;
    std::array<int32_t, kMaxLanes> distances = {};
    for (const int lane : LanesOf(rest)) {
      const uint64_t distance = addresses[lane] - addresses[first];
      if (!window.fits(addresses[lane], bytes) ||
          distance + kMaxLaneDistance > 2 * kMaxLaneDistance)
        continue;
      together |= lane_bit(lane);
      distances[lane] = static_cast<int32_t>(distance);
    }
    perform_access({step, instruction, *window.region, together, window.offset_of(addresses[first]),
                    distances.data(), Access::kScattered});
    rest &= ~together;
  }
}

std::optional<std::byte> read_unobserved(const Instruction& instruction, const Step& step, int lane,
                                         uint64_t address) {
  const Window window = window_of(step, address, false);
  if (!window.fits(address, 1)) {
    report_fault({step, instruction, lane, address, 1, window.region});
    return std::nullopt;
  }
  const uint64_t offset = window.offset_of(address);
  const bool local = window.region->space == Space::kLocal;
  return window.region->bytes.data()[local ? step.warp.stack_offset(offset, lane) : offset];
}

}  // namespace warplab::sim
