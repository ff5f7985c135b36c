#include "simulator/device/variables.hpp"

#include <cstring>

#include "simulator/decode/decoder.hpp"

namespace warplab::sim {

void initialise(const Program& program, const GlobalVariable& variable, const Region& region) {
  const Type type = variable.syntax->type;
  std::byte* place = region.bytes.data();
  for (const ptx::Operand& value : variable.syntax->initializer) {
    // A function's address, as in a table of virtual functions, stays null: calling it is
    // unsupported.
    const uint64_t bits =
        value.form == ptx::Operand::kName
            ? program.global_address(variable.module, value.name).value_or(0) + value.value
            : literal_bits(value, type);
    std::memcpy(place, &bits, type.bytes);
    place += type.bytes;
  }
}

bool is_named_in_source(const ptx::Variable& variable) {
  return variable.name.find('$') == std::string::npos && !variable.name.starts_with("__");
}

}  // namespace warplab::sim
