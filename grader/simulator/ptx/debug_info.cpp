#include "simulator/ptx/debug_info.hpp"

#include "simulator/ptx/dwarf.hpp"
#include "simulator/ptx/operands.hpp"

namespace warplab::ptx {
namespace {

using dwarf::Entry;
using dwarf::Tag;

constexpr int kMaxTypeDepth = 64;

DataType::Number number_encoded_as(uint64_t encoding) {
  enum : uint8_t { kBoolean = 2, kFloat = 4, kSigned, kSignedChar, kUnsigned, kUnsignedChar };
  if (encoding == kFloat) return DataType::kFloat;
  if (encoding == kSigned || encoding == kSignedChar) return DataType::kSigned;
  const bool is_unsigned =
      encoding == kBoolean || encoding == kUnsigned || encoding == kUnsignedChar;
  return is_unsigned ? DataType::kUnsigned : DataType::kOther;
}

class Collector {
 public:
  explicit Collector(std::map<uint64_t, Entry> entries) : entries_(std::move(entries)) {}

  DebugInfo collect() && {
    for (const auto& [offset, entry] : entries_) {
      if (entry.tag == Tag::kSubprogram) add_parameters(entry);
      if (!entry.address || entry.address->symbol.empty()) continue;
      const std::string symbol(entry.address->symbol);
      if (symbol.starts_with("__local_depot"))
        info_.locals[symbol].push_back(declaration_of(entry, 0));
      else if (entry.address->offset == 0)
        info_.variables[symbol] = declaration_of(entry, 0).type;
    }
    return std::move(info_);
  }

 private:
  const Entry* origin_of(const Entry* entry) const {
    return entry->origin != 0 ? &entries_.at(entry->origin) : entry;
  }

  void add_parameters(const Entry& function) {
    const Entry& named = function.name.empty() ? *origin_of(&function) : function;
    std::vector<Declaration> parameters;
    for (const uint64_t child : function.children) {
      if (entries_.at(child).tag == Tag::kParameter)
        parameters.push_back(declaration_of(entries_.at(child), 0));
    }
    const std::string_view symbol = named.linkage_name.empty() ? named.name : named.linkage_name;
    if (!parameters.empty()) info_.parameters[std::string(symbol)] = std::move(parameters);
  }

  Declaration declaration_of(const Entry& entry, int depth) {
    const Entry& described = entry.type != 0 ? entry : *origin_of(&entry);
    return {std::string(described.name), type_at(described.type, depth),
            entry.address ? entry.address->offset : 0};
  }

  const DataType* array_of(const Entry& array, int depth) {
    const DataType* type = type_at(array.type, depth);
    for (auto range = array.children.rbegin(); range != array.children.rend(); ++range) {
      const uint64_t bytes = entries_.at(*range).count * type->bytes;
      type = &info_.types.emplace_back(DataType{DataType::kArray, bytes, type});
    }
    return type;
  }

  const DataType* type_at(uint64_t offset, int depth) {
    if (offset == 0 || ++depth > kMaxTypeDepth) return &info_.types.emplace_back();
    if (const auto known = types_.find(offset); known != types_.end()) return known->second;
    const Entry& entry = entries_.at(offset);
    if (entry.tag == Tag::kArray) return types_[offset] = array_of(entry, depth);
    const bool points = entry.tag == Tag::kPointer || entry.tag == Tag::kReference ||
                        entry.tag == Tag::kRvalueReference;
    const bool is_alias = !points && entry.bytes == 0 && entry.type != 0;  // typedef, const
    if (is_alias) return types_[offset] = type_at(entry.type, depth);

    DataType& type = info_.types.emplace_back();
    types_[offset] = &type;
    type = {points ? DataType::kPointer : DataType::kPlain, points ? 8 : entry.bytes};
    type.number = number_encoded_as(entry.encoding);
    if (points) type.element = type_at(entry.type, depth);
    for (const uint64_t child : entry.children) {
      const Entry& member = entries_.at(child);
      if ((member.tag == Tag::kMember || member.tag == Tag::kBaseClass) && member.address)
        type.members.push_back(declaration_of(member, depth));
    }
    return &type;
  }

  std::map<uint64_t, Entry> entries_;
  std::map<uint64_t, const DataType*> types_;
  DebugInfo info_;
};

}  // namespace

DebugSection parse_section(Lexer& lexer) {
  DebugSection section;
  int width = 1;
  while (!lexer.take("}")) {
    const std::string_view mark = lexer.next().text;
    if (mark != ",") {
      const std::optional<Type> type =
          mark.starts_with('.') ? type_named(mark.substr(1)) : std::nullopt;
      if (!type) continue;  // the rest of an expression
      width = type->bytes;
    }
    uint64_t value = 0;
    if (lexer.peek().kind == Token::kNumber)
      value = parse_integer(lexer, UINT64_MAX);
    else
      section.symbols[section.bytes.size()] = lexer.next().text;
    for (int i = 0; i < width; ++i) section.bytes.push_back(static_cast<uint8_t>(value >> 8 * i));
  }
  return section;
}

DebugInfo read_debug_info(const DebugSection& abbreviations, const DebugSection& entries) {
  if (entries.bytes.empty()) return {};
  try {
    return Collector(dwarf::read_entries(abbreviations, entries)).collect();
  } catch (const std::out_of_range&) {
    return {};
  }
}

}  // namespace warplab::ptx
