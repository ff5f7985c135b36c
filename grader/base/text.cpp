#include "base/text.hpp"

#include <algorithm>
#include <numeric>

#include "base/encoding.hpp"

namespace warplab {
namespace {

constexpr std::string_view kUtf8Bom = "\ufeff";
constexpr std::string_view kReplacement = "\ufffd";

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
  std::string text = decode_guessing(bytes);
  if (text.starts_with(kUtf8Bom)) text.erase(0, kUtf8Bom.size());
  return replace_all(replace_all(std::move(text), "\r\n", "\n"), "\r", "\n");
}

std::string printable(std::string_view bytes) {
  const std::string valid = replace_invalid_utf8(bytes);
  std::string text;
  text.reserve(valid.size());
  for (size_t i = 0; i < valid.size(); ++i) {
    const auto byte = static_cast<unsigned char>(valid[i]);
    if (byte == '\r') continue;
    const bool is_ascii_control = (byte < ' ' && byte != '\t' && byte != '\n') || byte == 0x7f;
    // The C1 controls, U+0080 to U+009F, take two bytes.
    const bool is_c1_control = byte == 0xc2 && static_cast<unsigned char>(valid[i + 1]) < 0xa0;
    if (is_c1_control) ++i;
    if (is_ascii_control || is_c1_control) {
      text += kReplacement;
    } else {
      text += valid[i];
    }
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
