// Converts between character encodings, with iconv.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace warplab {

bool is_ascii(std::string_view bytes);

// `from` and `to` are iconv's names. Returns nothing if the bytes are not valid in `from`, or if
// this machine lacks either encoding.
std::optional<std::string> convert_encoding(std::string_view bytes, const char* from,
                                            const char* to);

// Returns the text as UTF-8. The input may be UTF-16, UTF-8 or Windows-1252 (which covers Latin-1),
// or a mix of the last two, as when two editors have saved one file.
std::string decode_guessing(std::string_view bytes);

// Replaces each byte that is not part of valid UTF-8 with U+FFFD.
std::string replace_invalid_utf8(std::string_view bytes);

}  // namespace warplab
