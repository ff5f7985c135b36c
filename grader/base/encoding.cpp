#include "base/encoding.hpp"

#include <iconv.h>
#include <utf8proc.h>

#include <cstdint>
#include <cstdlib>
#include <memory>

#include "base/fault.hpp"

namespace warplab {
namespace {

constexpr int32_t kReplacementCharacter = 0xfffd;

// Calls `visit` with each character's code point and its bytes. An invalid byte comes as U+FFFD.
template <typename Visit>
void for_each_character(std::string_view bytes, Visit visit) {
  while (!bytes.empty()) {
    int32_t code = 0;
    const utf8proc_ssize_t length =
        utf8proc_iterate(reinterpret_cast<const uint8_t*>(bytes.data()), std::ssize(bytes), &code);
    if (length > 0)
      visit(code, bytes.substr(0, length));
    else
      visit(kReplacementCharacter, "\ufffd");
    bytes.remove_prefix(length > 0 ? length : 1);
  }
}

// Text that is not valid UTF-8 comes back as it is.
std::string normalise(std::string_view text, int options) {
  uint8_t* mapped = nullptr;
  const utf8proc_ssize_t length =
      utf8proc_map(reinterpret_cast<const uint8_t*>(text.data()), std::ssize(text), &mapped,
                   static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_COMPAT | options));
  const std::unique_ptr<uint8_t, void (*)(void*)> owner(mapped, std::free);
  return length < 0 ? std::string(text) : std::string(reinterpret_cast<char*>(mapped), length);
}

}  // namespace

std::optional<std::string> decode(std::string_view bytes, const std::string& encoding) {
  using std::string_view_literals::operator""sv;
  constexpr std::pair<std::string_view, const char*> kMarks[] = {{"\xef\xbb\xbf"sv, "UTF-8"},
                                                                 {"\xff\xfe\0\0"sv, "UTF-32LE"},
                                                                 {"\0\0\xfe\xff"sv, "UTF-32BE"},
                                                                 {"\xff\xfe"sv, "UTF-16LE"},
                                                                 {"\xfe\xff"sv, "UTF-16BE"}};
  std::string from = encoding;
  for (const auto& [mark, name] : kMarks) {
    if (!bytes.starts_with(mark)) continue;
    bytes.remove_prefix(mark.size());
    from = name;
    break;
  }
  iconv_t handle = iconv_open("UTF-8", from.c_str());
  if (reinterpret_cast<intptr_t>(handle) == -1)
    throw Fault("there is no encoding '" + from + "' here; `iconv --list` names them all");
  const std::unique_ptr<void, int (*)(iconv_t)> closer(handle, iconv_close);

  std::string text(4 * bytes.size(), '\0');
  char* in = const_cast<char*>(bytes.data());
  char* out = text.data();
  size_t in_left = bytes.size();
  size_t out_left = text.size();
  iconv(handle, &in, &in_left, &out, &out_left);
  if (in_left != 0) return std::nullopt;
  iconv(handle, nullptr, nullptr, &out, &out_left);  // some encodings hold their last letter back
  text.resize(text.size() - out_left);
  return text;
}

std::string printable(std::string_view bytes) {
  std::string text;
  for_each_character(bytes, [&](int32_t code, std::string_view character) {
    const bool is_control = utf8proc_category(code) == UTF8PROC_CATEGORY_CC;
    if (code != '\r') text += is_control && code != '\t' && code != '\n' ? "\ufffd" : character;
  });
  return text;
}

std::string one_line(std::string_view bytes) {
  std::string text;
  for_each_character(printable(bytes), [&](int32_t code, std::string_view character) {
    const utf8proc_category_t category = utf8proc_category(code);
    const bool is_space = category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_ZS ||
                          category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
    const bool is_joiner = code == 0x200c || code == 0x200d;  // some scripts spell with these
    if (category != UTF8PROC_CATEGORY_CF || is_joiner) text += is_space ? " " : character;
  });
  text.erase(text.find_last_not_of(' ') + 1);
  return text.erase(0, text.find_first_not_of(' '));
}

std::string fold_case(std::string_view text) { return normalise(text, UTF8PROC_CASEFOLD); }

std::string without_accents(std::string_view text) { return normalise(text, UTF8PROC_STRIPMARK); }

std::string letters_and_digits(std::string_view text) {
  std::string kept;
  for_each_character(normalise(text, UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK),
                     [&](int32_t code, std::string_view character) {
                       const utf8proc_category_t category = utf8proc_category(code);
                       if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO)
                         kept += character;
                     });
  return kept;
}

}  // namespace warplab
