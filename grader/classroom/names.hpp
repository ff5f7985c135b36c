// Compares the names of people and files loosely, and makes them safe to show.
#pragma once

#include <clocale>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"

namespace warplab::classroom {

// Puts this thread in a UTF-8 locale, on which iconv and libarchive depend.
class Utf8Locale {
 public:
  Utf8Locale();
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale();

 private:
  locale_t own_;
  locale_t earlier_;
};

// Letters and digits only, in lower case and without accents: "O'Neil, Zoë" gives "oneilzoe".
std::string normalised_name(std::string_view name);

// Returns the normalised name once for each rotation of its words, since a given name may stand
// first or last.
std::vector<std::string> spellings_of(std::string_view name);

std::string lower_case(std::string_view ascii);
bool is_number(std::string_view text);

// One trimmed line with no control characters.
std::string one_line(std::string_view bytes);

// A zip's names are in UTF-8 or, by its specification, in code page 437.
std::string from_zip_encoding(std::string_view bytes);

// Up to 60 ASCII letters, digits, hyphens and underscores, starting with neither of the last two.
std::string file_stem_for(std::string_view name);

// To two decimals at most: "76.5".
std::string points_text(double points);

std::vector<std::string> split(std::string_view text, char separator);
std::string joined(const std::vector<std::string>& parts, std::string_view separator);

}  // namespace warplab::classroom
