#include "simulator/device/variables.hpp"

#include <cstring>

#include "simulator/decode/decoder.hpp"

namespace warplab::sim {
namespace {

// Returns 0 for a name that is not defined, such as that of a pure virtual function.
uint64_t address_of(const Program& program, uint32_t module, const std::string& name) {
  if (const auto address = program.global_address(module, name)) return *address;
  return program.function_address(module, name).value_or(0);
}

}  // namespace

void initialise(const Program& program, const GlobalVariable& variable, const Region& region) {
  const Type type = variable.syntax->type;
  std::byte* place = region.bytes.data();
  for (const ptx::Operand& value : variable.syntax->initializer) {
    const uint64_t bits = value.form == ptx::Operand::kName
                              ? address_of(program, variable.module, value.name) + value.value
                              : literal_bits(value, type);
    std::memcpy(place, &bits, type.bytes);
    place += type.bytes;
  }
}

uint64_t reset_variables(Program& program, const DeviceMemory& memory) {
  uint64_t bytes = 0;
  for (const GlobalVariable& variable : program.globals()) {
    const Region& region = *memory.near(variable.address);
    std::memset(region.bytes.data(), 0, region.size);
    initialise(program, variable, region);
    bytes += region.size;
  }
  return bytes;
}

bool is_named_in_source(const ptx::Variable& variable) {
  return variable.name.find('$') == std::string::npos && !variable.name.starts_with("__");
}

}  // namespace warplab::sim
