// %tid, %ctaid and the other registers that tell a thread where it is.
#include "simulator/decode/families/families.hpp"

namespace warplab::sim {
namespace {

constexpr auto kRegisters = std::to_array<std::pair<std::string_view, SpecialRegister>>({
    {"%tid.x", SpecialRegister::kThreadX},
    {"%tid.y", SpecialRegister::kThreadY},
    {"%tid.z", SpecialRegister::kThreadZ},
    {"%ntid.x", SpecialRegister::kBlockSizeX},
    {"%ntid.y", SpecialRegister::kBlockSizeY},
    {"%ntid.z", SpecialRegister::kBlockSizeZ},
    {"%ctaid.x", SpecialRegister::kBlockX},
    {"%ctaid.y", SpecialRegister::kBlockY},
    {"%ctaid.z", SpecialRegister::kBlockZ},
    {"%nctaid.x", SpecialRegister::kGridSizeX},
    {"%nctaid.y", SpecialRegister::kGridSizeY},
    {"%nctaid.z", SpecialRegister::kGridSizeZ},
    {"%laneid", SpecialRegister::kLane},
    {"%warpid", SpecialRegister::kWarp},
    {"WARP_SZ", SpecialRegister::kWarpSize},
    {"%lanemask_eq", SpecialRegister::kLanesEqual},
    {"%lanemask_lt", SpecialRegister::kLanesBelow},
    {"%lanemask_le", SpecialRegister::kLanesAtMost},
    {"%lanemask_ge", SpecialRegister::kLanesAtLeast},
    {"%lanemask_gt", SpecialRegister::kLanesAbove},
    {"%dynamic_smem_size", SpecialRegister::kDynamicSharedBytes},
    {"%clock", SpecialRegister::kClock},
    {"%clock64", SpecialRegister::kClock},
    {"%globaltimer", SpecialRegister::kClock},
});

}  // namespace

std::optional<Operand> read_special_register(Decoder& decoder, const std::string& name) {
  for (const auto& [known, special] : kRegisters) {
    if (known != name) continue;
    // A card keeps the sizes in constant memory, which an instruction can use as an operand at no
    // cost.
    const bool is_constant = name.starts_with("%n") || name == "WARP_SZ";
    decoder.graph().function.features.reads_clock |= special == SpecialRegister::kClock;
    return decoder.emit_temporary(
        {.opcode = Opcode::kReadSpecial, .special = special, .is_free = is_constant});
  }
  return std::nullopt;
}

}  // namespace warplab::sim
