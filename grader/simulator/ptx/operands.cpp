#include "simulator/ptx/operands.hpp"

#include <fmt/core.h>

#include <bit>
#include <charconv>
#include <cstdlib>

namespace warplab::ptx {
namespace {

constexpr uint64_t kMaxVariableBytes = uint64_t{1} << 34;
constexpr int kMaxNesting = 8;

Operand parse_number(Lexer& lexer) {
  const bool negative = lexer.take("-");
  std::string_view text = lexer.expect(Token::kNumber, "a number");
  Operand number{.form = Operand::kInteger};
  if (text.find('.') != std::string_view::npos) {
    const double value = std::strtod(std::string(text).c_str(), nullptr);
    return {.form = Operand::kFloat64, .value = std::bit_cast<uint64_t>(negative ? -value : value)};
  }

  int base = 10;
  if (text.size() > 1 && text[0] == '0' && text[1] != 'U') {
    const char prefix = static_cast<char>(text[1] | 0x20);
    if (prefix == 'f') number.form = Operand::kFloat32;
    if (prefix == 'd') number.form = Operand::kFloat64;
    base = prefix == 'b' ? 2 : prefix >= 'a' ? 16 : 8;
    text.remove_prefix(base == 8 ? 1 : 2);
  }
  if (text.ends_with('U')) text.remove_suffix(1);
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number.value, base);
  if (error != std::errc{} || end != text.end()) lexer.fail("a number is malformed");

  if (negative && number.form == Operand::kInteger) number.value = -number.value;
  if (negative && number.form == Operand::kFloat32) number.value ^= uint64_t{1} << 31;
  if (negative && number.form == Operand::kFloat64) number.value ^= uint64_t{1} << 63;
  return number;
}

uint64_t parse_offset(Lexer& lexer) {
  return lexer.take("+") || lexer.at("-") ? parse_number(lexer).value : 0;
}

Operand parse_name(Lexer& lexer) {
  Operand operand{.negated = lexer.take("!")};
  operand.name = lexer.expect(Token::kWord, "an operand");
  if (operand.name == "generic" && lexer.take("(")) {
    operand.name = lexer.expect(Token::kWord, "a variable");
    lexer.expect(")");
  }
  if (lexer.peek().kind == Token::kDotted) operand.name += lexer.next().text;  // %tid.x
  operand.value = parse_offset(lexer);
  return operand;
}

Operand parse_nested(Lexer& lexer, int depth);

Operand parse_list(Lexer& lexer, std::string_view close, int depth) {
  Operand list{.form = Operand::kList};
  if (lexer.take(close)) return list;
  do {
    list.items.push_back(parse_nested(lexer, depth + 1));
  } while (lexer.take(","));
  lexer.expect(close);
  return list;
}

Operand parse_nested(Lexer& lexer, int depth) {
  if (depth > kMaxNesting) lexer.fail("an operand is nested too deeply");
  if (lexer.take("{")) return parse_list(lexer, "}", depth);
  if (lexer.take("(")) return parse_list(lexer, ")", depth);
  if (lexer.take("[")) {
    Operand list = parse_list(lexer, "]", depth);
    if (list.items.size() != 1 || list.items[0].form == Operand::kList) return list;  // textures
    list.items[0].form = Operand::kAddress;
    return std::move(list.items[0]);
  }
  if (lexer.at("-") || lexer.peek().kind == Token::kNumber) return parse_number(lexer);
  return parse_name(lexer);
}

void flatten(Operand operand, std::vector<Operand>& values) {
  if (operand.form != Operand::kList)
    values.push_back(std::move(operand));
  else
    for (Operand& item : operand.items) flatten(std::move(item), values);
}

}  // namespace

std::optional<Type> type_named(std::string_view name) {
  if (name == "pred") return Type{Type::kPredicate, 1};
  const size_t kind = name.empty() ? 4 : std::string_view("busf").find(name[0]);
  if (kind > 3) return std::nullopt;
  const std::string_view bits = name.substr(1);
  const uint8_t bytes = bits == "8"    ? 1
                        : bits == "16" ? 2
                        : bits == "32" ? 4
                        : bits == "64" ? 8
                                       : 0;
  if (bytes == 0) return std::nullopt;
  return Type{static_cast<Type::Class>(kind), bytes};
}

uint64_t parse_integer(Lexer& lexer, uint64_t limit) {
  const Operand number = parse_number(lexer);
  if (number.form != Operand::kInteger || number.value > limit) {
    lexer.fail(fmt::format("expected a whole number of at most {}", limit));
  }
  return number.value;
}

Operand parse_operand(Lexer& lexer) {
  Operand operand = parse_nested(lexer, 0);
  if (!lexer.take("|")) return operand;
  return {.form = Operand::kList, .items = {std::move(operand), parse_name(lexer)}};
}

std::optional<Space> space_ahead(const Lexer& lexer) {
  if (lexer.peek().kind != Token::kDotted) return std::nullopt;
  if (lexer.at(".reg")) return Space::kRegister;
  if (lexer.at(".param")) return Space::kParameter;
  if (lexer.at(".local")) return Space::kLocal;
  if (lexer.at(".shared")) return Space::kShared;
  if (lexer.at(".global")) return Space::kGlobal;
  if (lexer.at(".const")) return Space::kConstant;
  return std::nullopt;
}

Variable parse_declaration_head(Lexer& lexer) {
  const std::optional<Space> space = space_ahead(lexer);
  if (!space) lexer.fail("expected a declaration");
  lexer.next();

  Variable head;
  head.space = *space;
  uint32_t elements = 1;
  bool describes_pointee = false;
  while (lexer.peek().kind == Token::kDotted) {
    const std::string_view word = lexer.next().text.substr(1);
    if (word == "align") {
      const auto alignment = static_cast<uint32_t>(parse_integer(lexer, 1 << 16));
      if (!std::has_single_bit(alignment)) lexer.fail("an alignment is not a power of two");
      if (!describes_pointee) head.alignment = alignment;
    } else if (word == "attribute") {
      head.is_managed = lexer.take("(") && lexer.take(".managed");
      lexer.skip_past(")");
    } else if (word == "v2" || word == "v4" || word == "b128") {
      elements = word == "v2" ? 2 : 4;
      head.is_array = true;
    } else if (const std::optional<Type> type = type_named(word)) {
      head.type = *type;
    }
    describes_pointee |= word == "ptr";
  }
  head.bytes = uint64_t{head.type.bytes} * elements;
  head.alignment = std::max(head.alignment, static_cast<uint32_t>(head.bytes));
  return head;
}

Variable parse_declarator(Lexer& lexer, Variable head) {
  head.name = lexer.expect(Token::kWord, "a name");
  if (lexer.take("<")) {
    head.range = static_cast<uint32_t>(parse_integer(lexer, UINT32_MAX));
    lexer.expect(">");
  }
  while (lexer.take("[")) {
    const uint64_t limit = kMaxVariableBytes / std::max<uint64_t>(head.bytes, 1);
    head.bytes *= lexer.at("]") ? 0 : parse_integer(lexer, limit);
    head.is_array = true;
    lexer.expect("]");
  }
  if (lexer.take("=")) {
    flatten(parse_operand(lexer), head.initializer);
    const uint64_t given = head.initializer.size() * head.type.bytes;
    if (head.bytes == 0) head.bytes = given;
    if (given > head.bytes) lexer.fail("a variable has more values than room");
  }
  return head;
}

}  // namespace warplab::ptx
