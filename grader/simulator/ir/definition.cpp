#include "simulator/ir/definition.hpp"

#include "simulator/ir/semantics/table.hpp"

namespace warplab::sim {
namespace {

template <auto kFunction, class Result, class... Input, size_t... kPosition>
constexpr Definition define(Result (* /*signature*/)(Input...),
                            std::index_sequence<kPosition...> /*positions*/) {
  const auto evaluate = [](const Inputs& in) {
    return from_bits<uint64_t>(to_bits(kFunction(from_bits<Input>(to_bits(in[kPosition]))...)));
  };
  return {evaluate,
          {sizeof(Input)...},
          sizeof(Result),
          std::is_integral_v<Result> && std::is_signed_v<Result>};
}

struct MakeDefinition {
  template <auto kFunction, bool /*kVectorises*/>
  static constexpr Definition entry() {
    return define<kFunction>(kFunction, input_positions(kFunction));
  }
};

constexpr SemanticsTable<Definition, MakeDefinition> kDefinitions;

}  // namespace

const Definition& definition_of(Opcode opcode, ptx::Type type) {
  return kDefinitions.find(opcode, type);
}

}  // namespace warplab::sim
