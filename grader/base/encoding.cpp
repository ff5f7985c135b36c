#include "base/encoding.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <numeric>

#include "base/fault.hpp"

namespace warplab {
namespace {

// Takes the first byte of a code unit that iconv rejects, and returns what to write instead.
using Substitute = std::string (*)(unsigned char byte);

std::optional<std::string> convert(std::string_view bytes, const char* from, const char* to,
                                   Substitute substitute) {
  iconv_t handle = iconv_open(to, from);
  if (reinterpret_cast<intptr_t>(handle) == -1) return std::nullopt;
  const std::unique_ptr<void, int (*)(iconv_t)> closer(handle, iconv_close);

  // glibc reads far ahead of an error, so long pieces would make a binary file very slow.
  constexpr size_t kPieceBytes = 256;
  const size_t unit_bytes = std::string_view(from).starts_with("UTF-16") ? 2 : 1;
  std::array<char, 4 * kPieceBytes> buffer;
  std::string text;
  while (bytes.size() >= unit_bytes) {
    char* in = const_cast<char*>(bytes.data());
    char* out = buffer.data();
    size_t in_left = std::min(bytes.size(), kPieceBytes);
    size_t out_left = buffer.size();
    iconv(handle, &in, &in_left, &out, &out_left);
    text.append(buffer.data(), out);
    if (in != bytes.data()) {
      bytes.remove_prefix(in - bytes.data());
    } else if (substitute != nullptr) {
      text += substitute(bytes.front());
      bytes.remove_prefix(unit_bytes);
    } else {
      return std::nullopt;
    }
  }
  return text;
}

std::string must_convert(std::string_view bytes, const char* from, const char* to,
                         Substitute substitute) {
  std::optional<std::string> text = convert(bytes, from, to, substitute);
  if (!text) throw Fault(std::string("this machine's iconv cannot convert ") + from + " to " + to);
  return std::move(*text);
}

std::string utf16_to_utf8(std::string_view bytes, const char* encoding) {
  return must_convert(bytes, encoding, "UTF-8",
                      [](unsigned char) { return std::string("\ufffd"); });
}

// This goes through UTF-16LE, which `substitute` must return. Straight from UTF-8 to UTF-8, glibc
// would accept code points beyond U+10FFFF.
std::string repair_utf8(std::string_view bytes, Substitute substitute) {
  if (is_ascii(bytes)) return std::string(bytes);
  return utf16_to_utf8(must_convert(bytes, "UTF-8", "UTF-16LE", substitute), "UTF-16LE");
}

// The five bytes that Windows-1252 leaves undefined keep their meaning in Latin-1.
std::string windows_1252_to_utf16(unsigned char byte) {
  static const std::string table = [] {
    std::array<unsigned char, 256> all;
    std::iota(all.begin(), all.end(), 0);
    return must_convert(std::string(all.begin(), all.end()), "CP1252", "UTF-16LE",
                        [](unsigned char same) {
                          return std::string{static_cast<char>(same), '\0'};
                        });
  }();
  return table.substr(2 * byte, 2);
}

// Returns null unless the bytes are UTF-16. Without a byte order mark, the zeros tell: source code
// is mostly ASCII, so in UTF-16 nearly every second byte is zero.
const char* detect_utf16(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe")) return "UTF-16LE";
  if (bytes.starts_with("\xfe\xff")) return "UTF-16BE";
  std::array<size_t, 2> zeros = {};
  for (size_t i = 0; i < bytes.size(); ++i) zeros[i % 2] += bytes[i] == '\0' ? 1 : 0;
  const auto [fewer, more] = std::minmax(zeros[0], zeros[1]);
  if (more <= bytes.size() / 8 || more <= 4 * fewer) return nullptr;
  return zeros[1] > zeros[0] ? "UTF-16LE" : "UTF-16BE";
}

}  // namespace

bool is_ascii(std::string_view bytes) {
  return std::all_of(bytes.begin(), bytes.end(), [](unsigned char byte) { return byte < 0x80; });
}

std::optional<std::string> convert_encoding(std::string_view bytes, const char* from,
                                            const char* to) {
  return convert(bytes, from, to, nullptr);
}

std::string decode_guessing(std::string_view bytes) {
  const char* utf16 = detect_utf16(bytes);
  return utf16 != nullptr ? utf16_to_utf8(bytes, utf16) : repair_utf8(bytes, windows_1252_to_utf16);
}

std::string replace_invalid_utf8(std::string_view bytes) {
  return repair_utf8(bytes, [](unsigned char) { return std::string("\xfd\xff"); });
}

}  // namespace warplab
