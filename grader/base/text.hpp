// Normalises the text of source files, and prepares text for messages.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warplab {

// Returns UTF-8 with LF line ends and no byte order mark. The input may have any line ends, and any
// encoding that decode_guessing reads.
std::string to_plain_utf8(std::string_view bytes);

// Makes untrusted bytes safe to show. Invalid UTF-8 and control characters become U+FFFD, except
// that tabs and newlines stay and carriage returns are dropped.
std::string printable(std::string_view bytes);

// The lines, without their newlines.
std::vector<std::string_view> split_lines(std::string_view text);

std::string replace_all(std::string text, std::string_view from, std::string_view to);

// "1 byte", "2 bytes"
std::string counted(size_t count, std::string_view noun);

// The choice that `word` is most likely a misspelling of; empty if none is close.
std::string_view closest_word(std::string_view word, const std::vector<std::string_view>& choices);

}  // namespace warplab
