// Reads the names and types of variables from the compiler's debug information (DWARF). PTX itself
// knows only bytes: it does not say where one local variable ends, what shape an array has, or what
// a parameter is called.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "simulator/ptx/lexer.hpp"

namespace warplab::ptx {

struct DataType;

// A variable, a parameter or a member of a struct.
struct Declaration {
  std::string name;
  const DataType* type = nullptr;
  uint64_t offset = 0;  // in its struct, or in its function's local memory
};

// Types can refer to themselves, so code that walks through them must limit its depth.
struct DataType {
  enum Class : uint8_t { kPlain, kPointer, kArray };
  Class kind = kPlain;
  uint64_t bytes = 0;                 // 0 if unknown
  const DataType* element = nullptr;  // of an array or a pointer, never null
  std::vector<Declaration> members = {};
  enum Number : uint8_t { kOther, kUnsigned, kSigned, kFloat } number = kOther;
};

// Each map's key is a name in the PTX.
struct DebugInfo {
  std::deque<DataType> types;
  std::map<std::string, const DataType*> variables;            // global and shared ones
  std::map<std::string, std::vector<Declaration>> locals;      // by their frame's __local_depot
  std::map<std::string, std::vector<Declaration>> parameters;  // by function
};

struct DebugSection {
  std::vector<uint8_t> bytes;
  std::map<size_t, std::string_view> symbols;  // by the offset that holds their address
};

// Reads from after the section's name to its closing brace.
DebugSection parse_section(Lexer& lexer);

// Returns empty information if the sections are missing or damaged. A program can run without it.
DebugInfo read_debug_info(const DebugSection& abbreviations, const DebugSection& entries);

}  // namespace warplab::ptx
