// Text as people save it, and text that is safe to show.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warplab {

// UTF-8 with LF line ends and no BOM, from UTF-8, UTF-16 or Latin-1 with any line ends.
std::string to_plain_utf8(std::string_view bytes);

// Valid UTF-8 in which no control character but the tab and the newline is left.
std::string printable(std::string_view bytes);

// The lines, without their newlines.
std::vector<std::string_view> split_lines(std::string_view text);

std::string replace_all(std::string text, std::string_view from, std::string_view to);

// "1 byte", "2 bytes"
std::string counted(size_t count, std::string_view noun);

// The choice that `word` is most likely a misspelling of; empty if none is close.
std::string_view closest_word(std::string_view word, const std::vector<std::string_view>& choices);

}  // namespace warplab
