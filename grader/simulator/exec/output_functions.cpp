// printf and assert in device code.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdio>

#include "simulator/exec/addressing.hpp"
#include "simulator/exec/scalar_ops.hpp"
#include "simulator/ir/address_space.hpp"

namespace warplab::sim {
namespace {

constexpr size_t kMaxStringLength = 1 << 14;
constexpr int kMaxFieldWidth = 999;

// One lane's view of memory.
struct LaneMemory {
  const Instruction& instruction;
  const Step& step;
  int lane;

  uint64_t argument(size_t index) const { return step.in(instruction.in[index])[lane]; }

  uint64_t number(uint64_t address, size_t bytes) const {
    uint64_t value = 0;
    for (size_t i = 0; i < bytes; ++i) {
      value |= static_cast<uint64_t>(
                   read_unobserved(instruction, step, lane, address + i).value_or(std::byte{}))
               << 8 * i;
    }
    return value;
  }

  std::string string(uint64_t address) const {
    std::string text;
    while (text.size() < kMaxStringLength) {
      const auto c = static_cast<char>(number(address + text.size(), 1));
      if (c == '\0') break;
      text += c;
    }
    step.machine.instructions += text.size() / 4;  // charged to the instruction limit
    return text;
  }
};

// The compiler packs the arguments into a buffer, each aligned to its size.
class Formatter {
 public:
  explicit Formatter(const LaneMemory& memory)
      : reader_(memory), next_argument_(memory.argument(1)) {}

  uint32_t print_to(std::string& output) {
    const std::string format = reader_.string(reader_.argument(0));
    for (size_t start = 0; start < format.size();) {
      const size_t percent = std::min(format.find('%', start), format.size());
      const size_t end = format.find_first_not_of("-+ #.*0123456789hljztL", percent + 1);
      output.append(format, start, percent - start);
      if (end == std::string::npos) break;
      output += convert(format.substr(percent + 1, end - percent - 1), format[end]);
      start = end + 1;
      if (output.size() > reader_.step.machine.limits.output_bytes) break;
    }
    return arguments_;
  }

 private:
  uint64_t take(size_t bytes) {
    next_argument_ = round_up(next_argument_, bytes) + bytes;
    ++arguments_;
    return reader_.number(next_argument_ - bytes, bytes);
  }

  // The flags, width and precision, rebuilt so that they are well formed and not huge.
  std::string layout_of(std::string_view modifiers) {
    const size_t flags = std::min(modifiers.find_first_not_of("-+ #0"), modifiers.size());
    std::string layout = "%" + std::string(modifiers.substr(0, flags));
    modifiers.remove_prefix(flags);
    if (const int width = take_size(modifiers); width != 0) layout += std::to_string(width);
    if (!modifiers.starts_with('.')) return layout;
    modifiers.remove_prefix(1);
    const int precision = take_size(modifiers);
    return precision < 0 ? layout : layout + "." + std::to_string(precision);
  }

  int take_size(std::string_view& modifiers) {
    int size = 0;
    size_t length =
        std::from_chars(modifiers.begin(), modifiers.end(), size).ptr - modifiers.begin();
    if (modifiers.starts_with('*')) {
      size = static_cast<int>(take(4));
      length = 1;
    }
    modifiers.remove_prefix(length);
    return std::clamp(size, -kMaxFieldWidth, kMaxFieldWidth);
  }

  template <class T>
  static std::string formatted(const std::string& conversion, const T& value) {
    std::array<char, 2048> text = {};
    // The conversion has been checked: it takes exactly one T.
    const int length = std::snprintf(text.data(), text.size(), conversion.c_str(), value);
    return length < 0 ? "" : text.data();
  }

  std::string convert(const std::string& modifiers, char conversion) {
    const std::string layout = layout_of(modifiers);
    const bool wide = modifiers.find_first_of("ljzt") != std::string::npos;
    const auto is_one_of = [&](std::string_view letters) {
      return letters.find(conversion) != std::string::npos;
    };
    if (is_one_of("diouxX") && wide)
      return formatted(layout + "ll" + conversion, static_cast<long long>(take(8)));
    if (is_one_of("diouxX") && modifiers.ends_with('h')) {
      const char* size = modifiers.ends_with("hh") ? "hh" : "h";
      return formatted(layout + size + conversion, static_cast<int>(take(4)));
    }
    if (is_one_of("diouxXc")) return formatted(layout + conversion, static_cast<int>(take(4)));
    if (is_one_of("aAeEfFgG"))
      return formatted(layout + conversion, std::bit_cast<double>(take(8)));
    if (conversion == 'p') return fmt::format("{:#x}", take(8));
    if (conversion != 's') return conversion == '%' ? "%" : "%" + modifiers + conversion;
    const std::string text = reader_.string(take(8));
    return layout == "%" ? text : formatted(layout + 's', text.c_str());
  }

  const LaneMemory& reader_;
  uint64_t next_argument_;
  uint32_t arguments_ = 0;
};

}  // namespace

void print(const Instruction& instruction, const Step& step) {
  Machine& machine = step.machine;
  machine.take_turn();
  for (const int lane : LanesOf(step.mask)) {
    const LaneMemory memory{instruction, step, lane};
    const uint32_t arguments =
        machine.limits.output_bytes == 0 ? 0 : Formatter(memory).print_to(machine.output);
    if (!instruction.out.empty()) step.out(instruction.out[0]).set(lane, arguments);
  }
  if (machine.output.size() > machine.limits.output_bytes) {
    machine.stop(step, instruction,
                 {Kind::kCrash,
                  Cause::kOutputLimit,
                  {{"mebibytes", std::to_string(machine.limits.output_bytes >> 20)}}});
  }
}

void fail_assertion(const Instruction& instruction, const Step& step) {
  const LaneMemory memory{instruction, step, first_lane(step.mask)};
  step.machine.stop(step, instruction,
                    {Kind::kCrash,
                     Cause::kFailedAssertion,
                     {{"condition", memory.string(memory.argument(0)).substr(0, 200)}}});
}

}  // namespace warplab::sim
