#include "system/text.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>

namespace warplab {
namespace {

constexpr char32_t kReplacement = 0xfffd;
constexpr std::string_view kUtf8Bom = "\xef\xbb\xbf";

bool is_surrogate(char32_t code) { return code >= 0xd800 && code < 0xe000; }

void append_utf8(std::string& text, char32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  int trailing = 1;
  if (code >= 0x800) ++trailing;
  if (code >= 0x10000) ++trailing;
  text += static_cast<char>(0xff80 >> trailing | code >> 6 * trailing);
  while (trailing-- > 0) text += static_cast<char>(0x80 | (code >> 6 * trailing & 0x3f));
}

// Removes one character from the front of `bytes`, if valid UTF-8 stands there.
std::optional<char32_t> take_utf8(std::string_view& bytes) {
  const auto lead = static_cast<unsigned char>(bytes.front());
  if (lead < 0x80) {
    bytes.remove_prefix(1);
    return lead;
  }
  size_t length = 0;
  while (length < 5 && (lead << length & 0x80) != 0) ++length;
  if (length < 2 || length > 4 || length > bytes.size()) return std::nullopt;

  char32_t code = lead & 0x7f >> length;
  for (const char byte : bytes.substr(1, length - 1)) {
    if ((byte & 0xc0) != 0x80) return std::nullopt;
    code = code << 6 | (byte & 0x3f);
  }
  constexpr std::array<char32_t, 5> kSmallest = {0, 0, 0x80, 0x800, 0x10000};
  if (code < kSmallest[length] || code > 0x10ffff || is_surrogate(code)) return std::nullopt;
  bytes.remove_prefix(length);
  return code;
}

// Windows puts letters and quotation marks where Latin-1 has control characters.
char32_t take_byte(std::string_view& bytes) {
  constexpr std::u32string_view kWindows = U"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";
  const auto byte = static_cast<unsigned char>(bytes.front());
  bytes.remove_prefix(1);
  return byte >= 0x80 && byte < 0xa0 ? kWindows[byte - 0x80] : byte;
}

// Byte by byte, so that a file that two editors have had their way with also comes out right.
std::string from_utf8_or_latin1(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size());
  while (!bytes.empty()) {
    const std::optional<char32_t> code = take_utf8(bytes);
    append_utf8(text, code ? *code : take_byte(bytes));
  }
  return text;
}

// For UTF-16, which byte of each pair is the high one. Without a BOM, the zeros tell: source code
// is mostly ASCII, and no other encoding of it has any.
std::optional<size_t> utf16_high_byte(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe")) return 1;
  if (bytes.starts_with("\xfe\xff")) return 0;
  std::array<size_t, 2> zeros = {};
  for (size_t i = 0; i < bytes.size(); ++i) zeros[i % 2] += bytes[i] == '\0' ? 1 : 0;
  const size_t high = zeros[1] > zeros[0] ? 1 : 0;
  if (zeros[high] > bytes.size() / 8 && zeros[high] > 4 * zeros[1 - high]) return high;
  return std::nullopt;
}

std::string from_utf16(std::string_view bytes, size_t high_byte) {
  const auto unit_at = [&](size_t i) -> char32_t {
    if (i + 1 >= bytes.size()) return kReplacement;
    return static_cast<unsigned char>(bytes[i + high_byte]) << 8 |
           static_cast<unsigned char>(bytes[i + 1 - high_byte]);
  };
  std::string text;
  for (size_t i = 0; i + 1 < bytes.size(); i += 2) {
    char32_t code = unit_at(i);
    if ((code & 0xfc00) == 0xd800 && (unit_at(i + 2) & 0xfc00) == 0xdc00) {
      i += 2;
      code = 0x10000 + ((code & 0x3ff) << 10 | (unit_at(i) & 0x3ff));
    }
    append_utf8(text, is_surrogate(code) ? kReplacement : code);
  }
  return text;
}

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string to_plain_utf8(std::string_view bytes) {
  const std::optional<size_t> high_byte = utf16_high_byte(bytes);
  std::string text = high_byte ? from_utf16(bytes, *high_byte) : from_utf8_or_latin1(bytes);
  if (text.starts_with(kUtf8Bom)) text.erase(0, kUtf8Bom.size());
  return replace_all(replace_all(std::move(text), "\r\n", "\n"), "\r", "\n");
}

std::string printable(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size());
  while (!bytes.empty()) {
    const std::optional<char32_t> taken = take_utf8(bytes);
    if (!taken) bytes.remove_prefix(1);
    const char32_t code = taken.value_or(kReplacement);
    const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    if (code == '\r') continue;
    append_utf8(text, control && code != '\t' && code != '\n' ? kReplacement : code);
  }
  return text;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
  }
  return lines;
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  size_t found = from.empty() ? std::string::npos : text.find(from);
  if (found == std::string::npos) return text;
  std::string result;
  size_t done = 0;
  for (; found != std::string::npos; found = text.find(from, done)) {
    result.append(text, done, found - done).append(to);
    done = found + from.size();
  }
  return result.append(text, done);
}

std::string counted(size_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::string_view closest_word(std::string_view word, const std::vector<std::string_view>& choices) {
  std::string_view closest;
  size_t least = std::max<size_t>(2, word.size() / 3) + 1;
  for (const std::string_view choice : choices) {
    const size_t distance = edit_distance(word, choice);
    if (distance < least) {
      least = distance;
      closest = choice;
    }
  }
  return closest;
}

}  // namespace warplab
