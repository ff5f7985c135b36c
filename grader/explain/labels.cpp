#include "explain/labels.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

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
  return touches_memory(operation) ? label + " " + trace.buffers[operation.buffer].name : label;
}

// Shuffles, and the loads of newer compilers, move untyped bits, so the type has to be guessed. An
// integer must be over 700 million to be mistaken for a float of everyday size.
std::string number_of(uint64_t bits, ptx::Type type) {
  if (type.kind == ptx::Type::kPredicate) return fmt::format("{:#x}", bits);
  const double real = type.bytes == 8 ? std::bit_cast<double>(bits)
                                      : std::bit_cast<float>(static_cast<uint32_t>(bits));
  const bool looks_real = bits == uint64_t{1} << (8 * type.bytes - 1) ||
                          (std::abs(real) > 1e-12 && std::abs(real) < 1e15);
  if (type.bytes >= 4 &&
      (type.kind == ptx::Type::kFloat || (type.kind == ptx::Type::kBits && looks_real))) {
    return fmt::format("{:.8g}", real);
  }
  // Compilers call an int unsigned when they only move it.
  if (type.bytes < 4 && type.kind != ptx::Type::kSigned) return std::to_string(bits);
  const int spare = 64 - 8 * type.bytes;
  return std::to_string(static_cast<int64_t>(bits << spare) >> spare);
}

uint32_t element_bytes(const sim::Trace& trace, const TracedOperation& operation) {
  const uint32_t known =
      touches_memory(operation) ? trace.buffers[operation.buffer].element_bytes : 0;
  return known != 0 ? known : operation.type.bytes;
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
                       const sim::Touch& touch) {
  if (!touches_memory(operation)) return "";
  const sim::TracedBuffer& buffer = trace.buffers[operation.buffer];
  const uint32_t bytes = element_bytes(trace, operation);
  if (buffer.name.find(' ') != std::string::npos)
    return fmt::format("element {} of {}", touch.offset / bytes, buffer.name);
  if (buffer.shared && buffer.bytes == bytes) return buffer.name;
  std::string row = buffer.name;
  uint64_t offset = touch.offset;
  for (const uint64_t stride : buffer.strides) {
    row += fmt::format("[{}]", offset / stride);
    offset %= stride;
  }
  const uint64_t index = offset / bytes;
  if (operation.type.bytes <= bytes) return fmt::format("{}[{}]", row, index);
  return fmt::format("{}[{}…{}]", row, index, index + operation.type.bytes / bytes - 1);
}

std::string value_of(const sim::Trace& trace, const TracedOperation& operation,
                     const sim::Touch& touch) {
  if (operation.action == TracedOperation::kRefused) return "";
  if (operation.action == TracedOperation::kRead && trace.buffers[operation.buffer].shared &&
      touch.from_step == sim::kNoStep) {
    return "unset";
  }
  const uint32_t bytes = element_bytes(trace, operation);
  if (operation.type.bytes <= bytes) return number_of(touch.bits, operation.type);
  std::string values;
  for (uint32_t start = 0; start < operation.type.bytes; start += bytes) {
    values += (start == 0 ? "" : ", ") +
              number_of(touch.bits >> 8 * start & sim::low_bits(8 * static_cast<int>(bytes)),
                        {ptx::Type::kBits, static_cast<uint8_t>(bytes)});
  }
  return values;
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
