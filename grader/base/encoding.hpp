// Turns bytes into text with iconv, and knows Unicode through utf8proc. No encoding is guessed.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace warplab {

// Returns the text as UTF-8. The bytes are in the encoding that their byte-order mark names, or
// else in `encoding`, which is one of iconv's names. Returns nothing if they are not valid in it.
// Throws Fault if iconv has no such encoding.
std::optional<std::string> decode(std::string_view bytes, const std::string& encoding = "UTF-8");

// Makes untrusted bytes safe to show. Invalid UTF-8 and control characters become U+FFFD, except
// that tabs and newlines stay and carriage returns are dropped.
std::string printable(std::string_view bytes);

// One trimmed line of printable text, without the invisible characters that could reorder it.
std::string one_line(std::string_view bytes);

// Folds case, so that texts which differ only in case or in composition become equal.
std::string fold_case(std::string_view text);

std::string without_accents(std::string_view text);

// Keeps only letters and digits, with case folded and no accents: "O'Neil, Zoë" gives "oneilzoe".
std::string letters_and_digits(std::string_view text);

}  // namespace warplab
