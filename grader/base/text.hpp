// Normalises the text of source files, and prepares text for messages.
#pragma once

#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/encoding.hpp"

namespace warplab {

// Prepares a source file: one with a byte-order mark becomes UTF-8 without it, and any other passes
// through as bytes. Either way its lines then end in LF.
std::string to_plain_utf8(std::string_view bytes);

std::string with_plain_line_ends(std::string text);

bool is_digits(std::string_view text);  // and not empty

std::vector<std::string> split_at(std::string_view text, char separator);

// The parts are text or whole numbers. fmt::join would add a second to the build of each library.
template <class Parts = std::vector<std::string>>
std::string join_with(const Parts& parts, std::string_view separator) {
  std::string text;
  std::string_view before;
  for (const auto& part : parts) {
    text += std::exchange(before, separator);
    if constexpr (std::is_integral_v<typename Parts::value_type>)
      text += std::to_string(part);
    else
      text += part;
  }
  return text;
}

// The lines, without their newlines.
std::vector<std::string_view> split_lines(std::string_view text);

std::string replace_all(std::string text, std::string_view from, std::string_view to);

// "1 byte", "2 bytes"
std::string counted(size_t count, std::string_view noun);

// The choice that `word` is most likely a misspelling of; empty if none is close.
std::string_view closest_word(std::string_view word, const std::vector<std::string_view>& choices);

}  // namespace warplab
