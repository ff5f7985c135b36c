#include "explain/labels.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>
#include <utility>

namespace warplab::explain {
namespace {

using sim::TracedOperation;

bool touches_memory(const TracedOperation& operation) {
  return operation.action <= TracedOperation::kAtomic;
}

std::string action_of(const sim::Trace& trace, const TracedOperation& operation) {
  constexpr std::array<std::string_view, 6> kVerbs = {"read",    "write", "atomic on",
                                                      "shuffle", "vote",  "bad address"};
  std::string label(kVerbs.at(operation.action));
  return touches_memory(operation) ? label + " " + trace.arrays[operation.array].name : label;
}

// Shuffles move untyped bits, and so does memory of no known type. The type then has to be guessed.
// An integer must be over 700 million to be mistaken for a float of everyday size.
std::string text_of_bits(uint64_t bits, ptx::Type type) {
  if (type.kind == ptx::Type::kPredicate) return fmt::format("{:#x}", bits);
  const double real = type.bytes == 8 ? std::bit_cast<double>(bits)
                                      : std::bit_cast<float>(static_cast<uint32_t>(bits));
  const bool looks_real = bits == uint64_t{1} << (8 * type.bytes - 1) ||
                          (std::abs(real) > 1e-12 && std::abs(real) < 1e15);
  if (type.bytes >= 4 &&
      (type.kind == ptx::Type::kFloat || (type.kind == ptx::Type::kBits && looks_real))) {
    return fmt::format("{:.8g}", real);
  }
  if (type.kind == ptx::Type::kUnsigned || (type.bytes < 4 && type.kind != ptx::Type::kSigned))
    return std::to_string(bits);
  const int spare = 64 - 8 * type.bytes;
  return std::to_string(static_cast<int64_t>(bits << spare) >> spare);
}

// Where a touch lies in its array.
struct Position {
  const sim::TracedArray& array;
  int64_t element_bytes;
  int64_t index;  // among all the elements, whatever the dimensions
  uint64_t within;

  // The number that starts there.
  const sim::TracedArray::Field* field_at(uint64_t further) const {
    const auto field = std::ranges::find(array.fields, (within + further) % element_bytes,
                                         &sim::TracedArray::Field::offset);
    return field == array.fields.end() ? nullptr : &*field;
  }
};

Position position_of(const sim::Trace& trace, const TracedOperation& operation,
                     const sim::ThreadEffect& effect) {
  const sim::TracedArray& array = trace.arrays[operation.array];
  auto bytes = static_cast<int64_t>(array.element_bytes);
  if (bytes == 0) bytes = trace.buffers[operation.buffer].element_bytes;
  if (bytes == 0) bytes = operation.type.bytes;
  const auto offset = static_cast<int64_t>(effect.offset - array.start);
  const int64_t index = (offset < 0 ? offset - bytes + 1 : offset) / bytes;
  return {array, bytes, index, static_cast<uint64_t>(offset - index * bytes)};
}

}  // namespace

std::vector<std::string> actions_of(const sim::Trace& trace, const Row& row) {
  if (row.kind == sim::TracedStep::kBlockBarrier) return {"block barrier"};
  if (row.kind == sim::TracedStep::kWarpBarrier) return {"warp barrier"};
  if (row.kind == sim::TracedStep::kStopped) return {"stopped here"};
  if (row.kind == sim::TracedStep::kUnrecorded) return {"goes wrong here"};
  if (row.operations.empty()) return {"compute"};
  std::set<std::pair<int, std::string>> distinct;
  for (const TracedOperation* operation : row.operations)
    distinct.emplace(operation->action, action_of(trace, *operation));
  std::vector<std::string> actions;
  actions.reserve(distinct.size());
  for (const auto& [action, label] : distinct) actions.push_back(label);
  return actions;
}

std::string element_of(const sim::Trace& trace, const TracedOperation& operation,
                       const sim::ThreadEffect& effect) {
  if (!touches_memory(operation)) return "";
  const Position at = position_of(trace, operation, effect);
  std::string name = at.array.name;
  if (name.find(' ') != std::string::npos) return fmt::format("element {} of {}", at.index, name);
  const sim::TracedArray::Field* field = at.field_at(0);
  const std::string path =
      field != nullptr && field->type.bytes >= operation.type.bytes ? field->path : "";
  const sim::TracedBuffer& buffer = trace.buffers[operation.buffer];
  if ((at.array.is_scalar || buffer.shared) && std::cmp_equal(buffer.bytes, at.element_bytes))
    return name + path;
  int64_t index = at.index;
  for (const uint64_t stride : at.array.strides) {
    const int64_t elements = std::max<int64_t>(1, static_cast<int64_t>(stride) / at.element_bytes);
    name += fmt::format("[{}]", index / elements);
    index %= elements;
  }
  if (operation.type.bytes <= at.element_bytes) return fmt::format("{}[{}]{}", name, index, path);
  return fmt::format("{}[{}…{}]", name, index, index + operation.type.bytes / at.element_bytes - 1);
}

// An instruction that says "float" is believed, since the kernel may have cast the pointer.
// Compilers are careless about all other types, so for those the declaration decides.
std::string number_of(const sim::Trace& trace, const TracedOperation& operation,
                      const sim::ThreadEffect& effect) {
  const ptx::Type moved = operation.type;
  if (moved.kind == ptx::Type::kFloat || moved.kind == ptx::Type::kPredicate)
    return text_of_bits(effect.bits, moved);
  if (!touches_memory(operation)) return text_of_bits(effect.bits, {ptx::Type::kBits, moved.bytes});
  const Position at = position_of(trace, operation, effect);
  std::string numbers;
  for (uint32_t start = 0; start < moved.bytes;) {
    const sim::TracedArray::Field* field = at.field_at(start);
    const bool is_declared = field != nullptr && start + field->type.bytes <= moved.bytes;
    const auto bytes =
        static_cast<uint8_t>(std::min<int64_t>(moved.bytes - start, at.element_bytes));
    const ptx::Type type = is_declared ? field->type : ptx::Type{ptx::Type::kBits, bytes};
    numbers += (start == 0 ? "" : ", ") +
               text_of_bits(effect.bits >> 8 * start & sim::low_bits(8 * type.bytes), type);
    start += type.bytes;
  }
  return numbers;
}

std::string value_of(const sim::Trace& trace, const TracedOperation& operation,
                     const sim::ThreadEffect& effect) {
  if (operation.action == TracedOperation::kRefused) return "";
  const bool is_unset = operation.action == TracedOperation::kRead &&
                        trace.buffers[operation.buffer].shared && effect.from_step == sim::kNoStep;
  return is_unset ? "unset" : number_of(trace, operation, effect);
}

std::string as_sentence(std::string caption) {
  caption[0] = static_cast<char>(std::toupper(caption[0]));
  return caption + ".";
}

std::string shortened(const std::string& text, size_t most) {
  std::vector<size_t> starts;
  for (size_t i = 0; i < text.size(); ++i) {
    if ((text[i] & 0xc0) != 0x80) starts.push_back(i);
  }
  return starts.size() <= most ? text : text.substr(0, starts[most - 1]) + "…";
}

}  // namespace warplab::explain
