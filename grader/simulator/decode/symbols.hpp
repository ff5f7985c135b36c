// The symbol table of one function, which resolves each name to a register, a place in memory or a
// label.
#pragma once

#include <map>
#include <string>

#include "simulator/passes/graph.hpp"

namespace warplab::sim {

class Program;

// Thrown when one statement cannot be decoded. The rest of its function can still run.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The simulator has the instruction, but not for the statement's type.
struct UnsupportedType : Unsupported {
  UnsupportedType() : Unsupported("the simulator lacks it for this type") {}
};

struct Symbol {
  enum Class : uint8_t {
    kRegister,
    kScalarParameter,  // of a call: kept in a register, though PTX loads and stores it
    kPointer,          // an aggregate parameter: the register holds its address
    kFrame,            // `value` bytes into this call's local memory
    kKernelParameter,  // `value` bytes into the launch's parameters
    kFixed,            // at the address `value`
  };
  Class kind = kRegister;
  Operand reg = 0;
  uint8_t register_bytes = 8;
  uint64_t value = 0;
};

class Symbols {
 public:
  Symbols(Program& program, uint32_t module, const ptx::Function& syntax, ControlFlowGraph& graph);

  // These throw Unsupported for a name that is not declared.
  Symbol find(const std::string& name, uint32_t scope);
  size_t find_label(const std::string& name, uint32_t scope) const;
  const std::vector<ptx::Operand>& find_branch_table(const std::string& name, uint32_t scope) const;

  Symbol reserve_frame(const ptx::Variable& variable);

  std::optional<Operand> scalar_result() const { return scalar_result_; }
  Operand carry_flag() const { return carry_flag_; }
  uint32_t kernel_parameter_bytes() const { return kernel_parameter_bytes_; }
  Program& program() const { return program_; }
  uint32_t module() const { return module_; }

 private:
  void declare_kernel_parameters();
  void declare_function_parameters();
  void note_locals_in(const ptx::Variable& depot, uint64_t start);
  Symbol declare(const ptx::Variable& variable);
  Symbol find_in_module(const std::string& name);

  Program& program_;
  uint32_t module_;
  const ptx::Function& syntax_;
  ControlFlowGraph& graph_;
  Operand carry_flag_ = graph_.new_register();
  std::map<std::string, Symbol> parameters_;
  std::map<std::pair<uint32_t, std::string>, Symbol> declared_;
  std::map<std::pair<std::string, uint64_t>, Symbol> call_slots_;
  std::optional<Operand> scalar_result_;
  uint32_t kernel_parameter_bytes_ = 0;
};

}  // namespace warplab::sim
