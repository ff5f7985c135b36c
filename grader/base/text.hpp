// Normalises the text of source files, and prepares text for messages.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/encoding.hpp"

namespace warplab {

// Prepares a source file: one with a byte-order mark becomes UTF-8 without it, and any other passes
// through as bytes. Either way its lines then end in LF.
std::string to_plain_utf8(std::string_view bytes);

std::string with_plain_line_ends(std::string text);

bool is_digits(std::string_view text);  // and not empty

std::vector<std::string> split_at(std::string_view text, char separator);
std::string join_with(const std::vector<std::string>& parts, std::string_view separator);

// The lines, without their newlines.
std::vector<std::string_view> split_lines(std::string_view text);

std::string replace_all(std::string text, std::string_view from, std::string_view to);

// "1 byte", "2 bytes"
std::string counted(size_t count, std::string_view noun);

// The choice that `word` is most likely a misspelling of; empty if none is close.
std::string_view closest_word(std::string_view word, const std::vector<std::string_view>& choices);

}  // namespace warplab
