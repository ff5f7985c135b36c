// The syntax tree of a PTX module, which the parser builds and the decoder reads.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "simulator/ptx/debug_info.hpp"

namespace warplab::ptx {

// The PTX is malformed or exceeds a limit. It is untrusted input, so callers must expect this.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Type {
  enum Class : uint8_t { kBits, kUnsigned, kSigned, kFloat, kPredicate };
  Class kind = kBits;
  uint8_t bytes = 4;

  bool operator==(const Type&) const = default;
};

// Returns the type that a modifier such as "u32" or "pred" names, if it names one.
std::optional<Type> type_named(std::string_view name);

enum class Space : uint8_t { kRegister, kParameter, kLocal, kShared, kGlobal, kConstant };

struct Operand {
  enum Form : uint8_t {
    kName,     // a register, variable, label or function, plus `value` bytes
    kInteger,  // `value`
    kFloat32,  // the bits in `value`
    kFloat64,
    kAddress,  // [name + value]; the name may be empty
    kList,     // {a, b}, (a, b) or a|b
  };
  Form form = kName;
  bool negated = false;
  std::string name = {};
  uint64_t value = 0;
  std::vector<Operand> items = {};
};

struct Variable {
  std::string name;
  Space space = Space::kRegister;
  Type type;
  bool is_array = false;
  bool is_extern = false;
  bool is_managed = false;
  uint32_t alignment = 1;
  uint64_t bytes = 0;
  uint32_t range = 0;  // N in %r<N>
  std::vector<Operand> initializer;
};

struct Location {
  uint32_t file = 0;
  uint32_t line = 0;
  uint32_t column = 0;

  bool operator==(const Location&) const = default;
};

struct Statement {
  std::string opcode;
  std::vector<std::string> modifiers;
  std::vector<Operand> operands;
  std::optional<Operand> guard;
  Location location;
  uint32_t scope = 0;
  int line_in_ptx = 0;            // on which it starts, from 1
  bool follows_nounroll = false;  // a pragma at the head of a loop
};

// What one pair of braces declares.
struct Scope {
  uint32_t parent = 0;
  std::map<std::string, Variable, std::less<>> variables;
  std::map<std::string, size_t, std::less<>> labels;  // the next statement's index
  std::map<std::string, std::vector<Operand>, std::less<>> branch_tables;
};

struct Function {
  std::string name;
  bool is_kernel = false;
  uint64_t max_threads = 0;  // from __launch_bounds__, or 0
  uint64_t min_blocks = 0;   // likewise
  std::vector<Variable> parameters;
  std::vector<Variable> results;
  std::vector<Scope> scopes;  // the first is the function's body
  std::vector<Statement> statements;
};

struct Module {
  std::vector<Variable> variables;
  std::vector<Function> functions;  // definitions only, not prototypes
  std::map<uint32_t, std::string> files;
  DebugInfo debug;
};

// Throws Error, naming the line of the PTX.
Module parse(std::string_view text);

}  // namespace warplab::ptx
