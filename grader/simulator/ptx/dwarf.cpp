#include "simulator/ptx/dwarf.hpp"

#include <stdexcept>

namespace warplab::ptx::dwarf {
namespace {

enum Attribute : uint16_t {
  kLocation = 0x02,
  kName = 0x03,
  kByteSize = 0x0b,
  kUpperBound = 0x2f,
  kAbstractOrigin = 0x31,
  kCount = 0x37,
  kMemberLocation = 0x38,
  kEncoding = 0x3e,
  kSpecification = 0x47,
  kType = 0x49,
  kLinkageName = 0x6e,
  kOlderLinkageName = 0x2007,
};

// DWARF's DW_FORM_ codes, which say how an attribute's value is encoded.
enum Form : uint8_t {
  kFormAddr = 0x01,
  kFormBlock2 = 0x03,
  kFormBlock4 = 0x04,
  kFormData2 = 0x05,
  kFormData4 = 0x06,
  kFormData8 = 0x07,
  kFormString = 0x08,
  kFormBlock = 0x09,
  kFormBlock1 = 0x0a,
  kFormData1 = 0x0b,
  kFormFlag = 0x0c,
  kFormSdata = 0x0d,
  kFormStrp = 0x0e,
  kFormUdata = 0x0f,
  kFormRefAddr = 0x10,
  kFormRef1 = 0x11,
  kFormRef2 = 0x12,
  kFormRef4 = 0x13,
  kFormRef8 = 0x14,
  kFormRefUdata = 0x15,
  kFormSecOffset = 0x17,
  kFormExprloc = 0x18,
  kFormFlagPresent = 0x19,
};

// The only two operations of a location that are understood: DW_OP_addr and DW_OP_plus_uconst.
constexpr uint8_t kPushAddress = 0x03;
constexpr uint8_t kAddConstant = 0x23;

struct Abbreviation {
  Tag tag = {};
  bool has_children = false;
  std::vector<std::pair<uint64_t, uint64_t>> attributes = {};  // each with its form
};

struct Value {
  uint64_t number = 0;
  std::string_view text = {};
  std::optional<Address> address = {};
};

class ByteCursor {
 public:
  explicit ByteCursor(const DebugSection& section) : section_(section) {}

  size_t position() const { return position_; }
  bool at_end() const { return position_ >= section_.bytes.size(); }

  uint64_t fixed(int bytes) {
    uint64_t value = 0;
    for (int i = 0; i < bytes; ++i) value |= uint64_t{section_.bytes.at(position_++)} << 8 * i;
    return value;
  }

  uint64_t leb128() {
    uint64_t value = 0;
    for (uint64_t shift = 0, byte = 0x80; byte >= 0x80; shift += 7) {
      byte = fixed(1);
      value |= (byte & 0x7f) << shift % 64;
    }
    return value;
  }

  Value value(uint64_t form) {
    // clang-format off
    switch (form) {
      case kFormFlagPresent: return {};
      case kFormData1: case kFormFlag: case kFormRef1: return {fixed(1)};
      case kFormData2: case kFormRef2: return {fixed(2)};
      case kFormData4: case kFormStrp: case kFormRef4: case kFormSecOffset: return {fixed(4)};
      case kFormAddr: case kFormData8: case kFormRefAddr: case kFormRef8: return {fixed(8)};
      case kFormSdata: case kFormUdata: case kFormRefUdata: return {leb128()};
      case kFormString: return {.text = text()};
      case kFormBlock1: return block(fixed(1));
      case kFormBlock2: return block(fixed(2));
      case kFormBlock4: return block(fixed(4));
      case kFormBlock: case kFormExprloc: return block(leb128());
      default: throw std::out_of_range("form");
    }
    // clang-format on
  }

 private:
  std::string_view text() {
    const size_t start = position_;
    while (fixed(1) != 0) {
    }
    return {reinterpret_cast<const char*>(&section_.bytes[start]), position_ - 1 - start};
  }

  Value block(uint64_t bytes) {
    if (bytes > section_.bytes.size()) throw std::out_of_range("block");
    const size_t end = position_ + bytes;
    const auto take = [&](uint8_t operation) {
      const bool is_next = position_ < end && section_.bytes.at(position_) == operation;
      if (is_next) ++position_;
      return is_next;
    };
    Address address;
    if (take(kPushAddress)) {
      if (section_.symbols.contains(position_)) address.symbol = section_.symbols.at(position_);
      fixed(8);
    }
    if (take(kAddConstant)) address.offset = leb128();
    const bool is_understood = position_ == end;
    position_ = end;
    return is_understood ? Value{.address = address} : Value{};
  }

  const DebugSection& section_;
  size_t position_ = 0;
};

std::map<uint64_t, Abbreviation> read_abbreviations(const DebugSection& section) {
  // Some forms take no bytes, so without a limit a small section could take very long to read.
  constexpr size_t kMaxAttributes = 64;
  std::map<uint64_t, Abbreviation> all;
  ByteCursor reader(section);
  while (const uint64_t code = reader.leb128()) {
    Abbreviation& abbreviation =
        all[code] = {static_cast<Tag>(reader.leb128()), reader.fixed(1) != 0};
    for (;;) {
      const std::pair attribute{reader.leb128(), reader.leb128()};
      if (attribute.first == 0) break;
      if (abbreviation.attributes.size() == kMaxAttributes) throw std::out_of_range("attributes");
      abbreviation.attributes.push_back(attribute);
    }
  }
  return all;
}

void set(Entry& entry, uint64_t attribute, const Value& value) {
  // clang-format off
  switch (attribute) {
    case kName: entry.name = value.text; break;
    case kLinkageName: case kOlderLinkageName: entry.linkage_name = value.text; break;
    case kType: entry.type = value.number; break;
    case kAbstractOrigin: case kSpecification: entry.origin = value.number; break;
    case kByteSize: entry.bytes = value.number; break;
    case kEncoding: entry.encoding = value.number; break;
    case kCount: entry.count = value.number; break;
    case kUpperBound: entry.count = value.number + 1; break;
    case kLocation: case kMemberLocation: entry.address = value.address; break;
    default: break;
  }
  // clang-format on
}

}  // namespace

std::map<uint64_t, Entry> read_entries(const DebugSection& abbreviations,
                                       const DebugSection& entries) {
  const std::map<uint64_t, Abbreviation> layouts = read_abbreviations(abbreviations);
  ByteCursor reader(entries);
  // Skip the unit's header: its length, version, abbreviation offset and address size.
  for (const int header_field : {4, 2, 4, 1}) reader.fixed(header_field);

  std::map<uint64_t, Entry> all;
  for (std::vector<Entry*> parents; !reader.at_end();) {
    const uint64_t offset = reader.position();
    const uint64_t code = reader.leb128();
    if (code == 0) {
      if (parents.size() <= 1) break;
      parents.pop_back();
      continue;
    }
    const Abbreviation& layout = layouts.at(code);
    Entry& entry = all[offset] = {layout.tag};
    for (const auto& [attribute, form] : layout.attributes)
      set(entry, attribute, reader.value(form));
    if (!parents.empty()) parents.back()->children.push_back(offset);
    if (layout.has_children) parents.push_back(&entry);
  }
  return all;
}

}  // namespace warplab::ptx::dwarf
