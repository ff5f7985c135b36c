#include "simulator/decode/symbols.hpp"

#include <fmt/core.h>

#include <charconv>

#include "simulator/decode/program.hpp"
#include "simulator/ir/address_space.hpp"

namespace warplab::sim {
namespace {

constexpr uint64_t kMaxFrameBytes = 512 << 10;

// Also finds "%r7" in the declaration "%r<10>".
const ptx::Variable* declaration_of(const ptx::Scope& scope, std::string_view name) {
  if (const auto exact = scope.variables.find(name); exact != scope.variables.end()) {
    if (exact->second.range == 0) return &exact->second;
  }
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  const auto family = scope.variables.find(stem);
  uint32_t number = UINT32_MAX;
  std::from_chars(name.begin() + stem.size(), name.end(), number);
  return family != scope.variables.end() && number < family->second.range ? &family->second
                                                                          : nullptr;
}

template <typename Table>
const auto& find_outwards(const ptx::Function& syntax, uint32_t scope, Table ptx::Scope::*table,
                          const std::string& name) {
  for (;; scope = syntax.scopes[scope].parent) {
    const Table& entries = syntax.scopes[scope].*table;
    if (const auto found = entries.find(name); found != entries.end()) return found->second;
    if (scope == 0) throw Unsupported(fmt::format("there is no label '{}'", name));
  }
}

}  // namespace

Symbols::Symbols(Program& program, uint32_t module, const ptx::Function& syntax,
                 ControlFlowGraph& graph)
    : program_(program), module_(module), syntax_(syntax), graph_(graph) {
  if (syntax.is_kernel)
    declare_kernel_parameters();
  else
    declare_function_parameters();

  // The function's own variables come first in the frame: see promote_stack_slots.
  for (const auto& [name, variable] : syntax.scopes[0].variables) {
    if (variable.space != ptx::Space::kLocal) continue;
    declared_[{0, name}] = reserve_frame(variable);
    note_locals_in(variable, declared_[{0, name}].value);
  }
}

void Symbols::note_locals_in(const ptx::Variable& depot, uint64_t start) {
  const auto& all = program_.debug_info(module_).locals;
  const auto own = all.find(depot.name);
  if (own == all.end()) return;
  std::vector<ptx::Declaration>& locals = graph_.function.locals;
  for (const auto& [name, type, offset] : own->second) {
    const bool fits = offset < depot.bytes && type->bytes <= depot.bytes - offset;
    if (fits && type->bytes != 0 && locals.size() < kMaxLocalVariables)
      locals.push_back({name, type, start + offset});
  }
}

void Symbols::declare_kernel_parameters() {
  const std::vector<KernelParameter> layout = lay_out_parameters(syntax_);
  for (size_t i = 0; i < layout.size(); ++i) {
    parameters_[syntax_.parameters[i].name] = {.kind = Symbol::kKernelParameter,
                                               .value = layout[i].offset};
    kernel_parameter_bytes_ = layout[i].offset + layout[i].bytes;
  }
}

void Symbols::declare_function_parameters() {
  if (syntax_.results.size() > 1) throw ptx::Error("a function has several results");
  const auto add = [&](const ptx::Variable& variable) {
    const Operand reg = graph_.new_register();
    parameters_[variable.name] = variable.is_array
                                     ? Symbol{Symbol::kPointer, reg}
                                     : Symbol{Symbol::kScalarParameter, reg, variable.type.bytes};
    return reg;
  };
  for (const ptx::Variable& parameter : syntax_.parameters) {
    graph_.function.parameters.push_back(add(parameter));
  }
  for (const ptx::Variable& result : syntax_.results) {
    if (result.is_array)
      graph_.function.parameters.push_back(add(result));
    else
      scalar_result_ = add(result);
  }
}

Symbol Symbols::reserve_frame(const ptx::Variable& variable) {
  const uint64_t offset = round_up(graph_.function.frame_bytes, variable.alignment);
  if (offset + variable.bytes > kMaxFrameBytes) {
    throw ptx::Error(fmt::format("the local variables of {} take over {} KiB for each thread",
                                 source_name(syntax_.name), kMaxFrameBytes >> 10));
  }
  graph_.function.frame_bytes = offset + variable.bytes;
  return {.kind = Symbol::kFrame, .value = offset};
}

Symbol Symbols::declare(const ptx::Variable& variable) {
  switch (variable.space) {
    case ptx::Space::kRegister:
      if (variable.is_array) throw Unsupported("it uses a vector or 128-bit register");
      return {Symbol::kRegister, graph_.new_register(), variable.type.bytes};
    case ptx::Space::kParameter: {
      if (!variable.is_array) {
        return {Symbol::kScalarParameter, graph_.new_register(), variable.type.bytes};
      }
      // Calls do not overlap, so all of them can share one "param0" of each shape.
      const std::pair shape{variable.name, variable.bytes << 20 | variable.alignment};
      if (!call_slots_.contains(shape)) call_slots_[shape] = reserve_frame(variable);
      return call_slots_[shape];
    }
    case ptx::Space::kLocal:
      return reserve_frame(variable);
    case ptx::Space::kShared: {
      const uint32_t index = program_.shared_index(module_, variable);
      graph_.function.features.shared_variables.push_back(index);
      return {.kind = Symbol::kFixed, .value = shared_address(index)};
    }
    default:
      throw Unsupported(fmt::format("'{}' is declared inside a function", variable.name));
  }
}

Symbol Symbols::find_in_module(const std::string& name) {
  const ptx::Variable* variable = program_.module_variable(module_, name);
  if (variable != nullptr && variable->space == ptx::Space::kShared) return declare(*variable);
  if (const std::optional<uint64_t> address = program_.global_address(module_, name)) {
    return {.kind = Symbol::kFixed, .value = *address};
  }
  if (const std::optional<uint64_t> address = program_.function_address(module_, name)) {
    return {.kind = Symbol::kFixed, .value = *address};
  }
  throw Unsupported(fmt::format("'{}' is not defined", source_name(name)));
}

Symbol Symbols::find(const std::string& name, uint32_t scope) {
  for (;; scope = syntax_.scopes[scope].parent) {
    if (const ptx::Variable* variable = declaration_of(syntax_.scopes[scope], name)) {
      const std::pair key{scope, name};
      if (const auto known = declared_.find(key); known != declared_.end()) return known->second;
      const Symbol symbol = declare(*variable);
      return declared_[key] = symbol;
    }
    if (scope == 0) break;
  }
  const auto parameter = parameters_.find(name);
  return parameter != parameters_.end() ? parameter->second : find_in_module(name);
}

size_t Symbols::find_label(const std::string& name, uint32_t scope) const {
  return find_outwards(syntax_, scope, &ptx::Scope::labels, name);
}

const std::vector<ptx::Operand>& Symbols::find_branch_table(const std::string& name,
                                                            uint32_t scope) const {
  return find_outwards(syntax_, scope, &ptx::Scope::branch_tables, name);
}

}  // namespace warplab::sim
