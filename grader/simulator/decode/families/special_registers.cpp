// %tid, %ctaid and the other registers that tell a thread where it is.
#include "simulator/decode/families/lanewise.hpp"
#include "simulator/exec/machine.hpp"

namespace warplab::sim {
namespace {

using Reader = uint64_t (*)(const Step&, int lane);

template <Reader kRead>
void by_lane(const Instruction& instruction, const Step& step) {
  uint64_t* out = step.out(instruction.out[0]);
  for_each_lane(step.mask, step.width, [&](int lane) { out[lane] = kRead(step, lane); });
}

template <Reader kRead>
void same_for_all(const Instruction& instruction, const Step& step) {
  uint64_t* out = step.out(instruction.out[0]);
  const uint64_t value = kRead(step, 0);
  for_each_lane(step.mask, step.width, [=](int lane) { out[lane] = value; });
}

using Axis = uint32_t Dim3::*;

template <Axis kAxis>
uint64_t thread_position(const Step& step, int lane) {
  return step.machine.launch.block.position_of(step.warp.thread_of(lane)).*kAxis;
}

// Most blocks are a single row, which needs no division.
void read_thread_x(const Instruction& instruction, const Step& step) {
  const Dim3& block = step.machine.launch.block;
  if (block.x != block.count()) return by_lane<thread_position<&Dim3::x>>(instruction, step);
  uint64_t* out = step.out(instruction.out[0]);
  const uint64_t first = step.warp.thread_of(0);
  for_each_lane(step.mask, step.width, [=](int lane) { out[lane] = first + lane; });
}

template <Axis kAxis>
uint64_t block_size(const Step& step, int /*lane*/) {
  return step.machine.launch.block.*kAxis;
}

template <Axis kAxis>
uint64_t block_position(const Step& step, int /*lane*/) {
  return step.warp.block->position.*kAxis;
}

template <Axis kAxis>
uint64_t grid_size(const Step& step, int /*lane*/) {
  return step.machine.launch.grid.*kAxis;
}

uint64_t lane_index(const Step& /*step*/, int lane) { return lane; }
uint64_t warp_index(const Step& step, int /*lane*/) { return step.warp.index; }
uint64_t warp_size(const Step& step, int /*lane*/) { return step.width; }
uint64_t own_lane(const Step& /*step*/, int lane) { return lane_bit(lane); }
uint64_t dynamic_shared(const Step& step, int /*lane*/) {
  return step.machine.launch.dynamic_shared_bytes;
}

template <int kBeyond>
uint64_t lanes_below(const Step& /*step*/, int lane) {
  return low_bits(lane + kBeyond);
}

template <int kBeyond>
uint64_t lanes_from(const Step& step, int lane) {
  return low_bits(step.width) & ~low_bits(lane + kBeyond);
}

// Time passes with instructions. A loop that watches the clock is not stuck, so it counts as a
// change.
uint64_t clock_now(const Step& step, int /*lane*/) {
  ++step.machine.global_version;
  return step.machine.instructions * 8;
}

constexpr auto kRegisters = std::to_array<std::pair<std::string_view, Handler>>({
    {"%tid.x", read_thread_x},
    {"%tid.y", by_lane<thread_position<&Dim3::y>>},
    {"%tid.z", by_lane<thread_position<&Dim3::z>>},
    {"%ntid.x", same_for_all<block_size<&Dim3::x>>},
    {"%ntid.y", same_for_all<block_size<&Dim3::y>>},
    {"%ntid.z", same_for_all<block_size<&Dim3::z>>},
    {"%ctaid.x", same_for_all<block_position<&Dim3::x>>},
    {"%ctaid.y", same_for_all<block_position<&Dim3::y>>},
    {"%ctaid.z", same_for_all<block_position<&Dim3::z>>},
    {"%nctaid.x", same_for_all<grid_size<&Dim3::x>>},
    {"%nctaid.y", same_for_all<grid_size<&Dim3::y>>},
    {"%nctaid.z", same_for_all<grid_size<&Dim3::z>>},
    {"%laneid", by_lane<lane_index>},
    {"%warpid", same_for_all<warp_index>},
    {"WARP_SZ", same_for_all<warp_size>},
    {"%lanemask_eq", by_lane<own_lane>},
    {"%lanemask_lt", by_lane<lanes_below<0>>},
    {"%lanemask_le", by_lane<lanes_below<1>>},
    {"%lanemask_ge", by_lane<lanes_from<0>>},
    {"%lanemask_gt", by_lane<lanes_from<1>>},
    {"%dynamic_smem_size", same_for_all<dynamic_shared>},
    {"%clock", same_for_all<clock_now>},
    {"%clock64", same_for_all<clock_now>},
    {"%globaltimer", same_for_all<clock_now>},
});

}  // namespace

std::optional<Operand> read_special_register(Decoder& decoder, const std::string& name) {
  for (const auto& [known, handler] : kRegisters) {
    if (known != name) continue;
    // The hardware keeps sizes in constant memory, which instructions read in passing.
    const bool is_constant = name.starts_with("%n") || name == "WARP_SZ";
    return decoder.emit_temporary(
        {.run = handler, .cost_class = is_constant ? CostClass::kFree : CostClass::kSimple});
  }
  return std::nullopt;
}

}  // namespace warplab::sim
