// Decodes DWARF's tree of debugging information entries, keeping only the attributes that describe
// variables.
#pragma once

#include <optional>

#include "simulator/ptx/debug_info.hpp"

namespace warplab::ptx::dwarf {

enum class Tag : uint16_t {
  kNone = 0,
  kArray = 0x01,
  kParameter = 0x05,
  kMember = 0x0d,
  kPointer = 0x0f,
  kReference = 0x10,
  kBaseClass = 0x1c,
  kSubrange = 0x21,
  kSubprogram = 0x2e,
  kRvalueReference = 0x42,
};

// A symbol's address plus an offset. A member of a struct has only the offset.
struct Address {
  std::string_view symbol = {};
  uint64_t offset = 0;
};

// Entries refer to each other by their offsets in the section. An offset of 0 means no entry.
struct Entry {
  Tag tag = {};
  std::string_view name = {};
  std::string_view linkage_name = {};
  uint64_t type = 0;
  uint64_t origin = 0;  // an entry that gives the attributes that this one lacks
  uint64_t bytes = 0;
  uint64_t count = 0;
  uint64_t encoding = 0;  // of a base type: one of the DW_ATE_ codes
  std::optional<Address> address = {};
  std::vector<uint64_t> children = {};
};

// Throws std::out_of_range if the sections are damaged, or use a form that it does not know.
std::map<uint64_t, Entry> read_entries(const DebugSection& abbreviations,
                                       const DebugSection& entries);

}  // namespace warplab::ptx::dwarf
