#include "classroom/names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/encoding.hpp"
#include "base/text.hpp"

namespace warplab::classroom {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_alphanumeric(char c) { return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z'); }

// A character that has no spelling in ASCII stays, or all Chinese names would be alike.
std::string without_accents(std::string_view name) {
  if (is_ascii(name)) return std::string(name);
  const Utf8Locale locale;
  std::string text;
  while (!name.empty()) {
    size_t length = 1;
    while (length < name.size() && (name[length] & 0xc0) == 0x80) ++length;
    const std::string character(name.substr(0, length));
    const std::string plain = convert_encoding(character, "UTF-8", "ASCII//TRANSLIT").value_or("?");
    text += plain == "?" ? character : plain;
    name.remove_prefix(length);
  }
  return text;
}

}  // namespace

// If the machine has no such locale, newlocale returns null, and uselocale then changes nothing.
Utf8Locale::Utf8Locale()
    : own_(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), earlier_(uselocale(own_)) {}

Utf8Locale::~Utf8Locale() {
  uselocale(earlier_);
  if (own_ != nullptr) freelocale(own_);
}

std::string normalised_name(std::string_view name) {
  std::string text = lower_case(without_accents(name));
  std::erase_if(text, [](char c) { return is_ascii({&c, 1}) && !is_alphanumeric(c); });
  return text;
}

std::vector<std::string> spellings_of(std::string_view name) {
  std::vector<std::string> words = split(name, ' ');
  std::vector<std::string> spellings;
  for (size_t turn = 0; turn < words.size(); ++turn) {
    spellings.push_back(normalised_name(joined(words, "")));
    std::rotate(words.begin(), words.begin() + 1, words.end());
  }
  std::erase(spellings, "");
  return spellings;
}

std::string lower_case(std::string_view ascii) {
  std::string text(ascii);
  for (char& c : text) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return text;
}

bool is_number(std::string_view text) {
  return !text.empty() && std::all_of(text.begin(), text.end(), is_digit);
}

std::string one_line(std::string_view bytes) {
  std::string text = printable(bytes);
  for (const char* space : {"\n", "\t", "\u00a0", "\u2028", "\u2029"})
    text = replace_all(std::move(text), space, " ");
  // NOLINTBEGIN(misc-misleading-bidirectional): most of these change the direction of writing
  for (const char* unseen : {"\u200b", "\ufeff", "\u061c", "\u200e", "\u200f", "\u202a", "\u202b",
                             "\u202c", "\u202d", "\u202e", "\u2066", "\u2067", "\u2068", "\u2069"})
    text = replace_all(std::move(text), unseen, "");
  // NOLINTEND(misc-misleading-bidirectional)
  text.erase(text.find_last_not_of(' ') + 1);
  return text.erase(0, text.find_first_not_of(' '));
}

std::string from_zip_encoding(std::string_view bytes) {
  if (convert_encoding(bytes, "UTF-8", "UTF-8")) return std::string(bytes);
  return convert_encoding(bytes, "CP437", "UTF-8").value_or(to_plain_utf8(bytes));
}

std::string file_stem_for(std::string_view name) {
  constexpr size_t kLongest = 60;
  std::string stem;
  for (const char c : without_accents(name)) {
    if (is_alphanumeric(c))
      stem += c;
    else if (!stem.empty() && is_alphanumeric(stem.back()))
      stem += c == '-' ? '-' : '_';
  }
  return stem.empty() ? "student" : stem.substr(0, kLongest);
}

std::string points_text(double points) {
  return fmt::format("{:.12g}", std::round(100 * points) / 100);
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  for (const char c : text) {
    if (c == separator)
      parts.emplace_back();
    else
      parts.back() += c;
  }
  return parts;
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (size_t i = 0; i < parts.size(); ++i) text.append(i == 0 ? "" : separator).append(parts[i]);
  return text;
}

}  // namespace warplab::classroom
