// Looks up the scalar form of a lanewise opcode: a function from one lane's inputs to its result,
// made from the definitions under semantics/.
#pragma once

#include <array>

#include "simulator/ir/opcode.hpp"
#include "simulator/ptx/syntax.hpp"

namespace warplab::sim {

constexpr size_t kMaxInputs = 4;
using Inputs = std::array<uint64_t, kMaxInputs>;

struct Definition {
  uint64_t (*evaluate)(const Inputs&) = nullptr;  // null if the opcode has no such type
  std::array<uint8_t, kMaxInputs> input_bytes = {};
  uint8_t result_bytes = 0;
  bool result_is_signed = false;
};

const Definition& definition_of(Opcode opcode, ptx::Type type);

}  // namespace warplab::sim
