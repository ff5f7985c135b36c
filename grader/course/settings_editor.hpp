// Changes single values in the text of a TOML file. Unlike a TOML library, it keeps the file's
// comments and order. It does not parse all of TOML, so load the result to check it.
#pragma once

#include <string>
#include <string_view>

namespace warplab {

// Returns the text as a quoted TOML string.
std::string toml_string(std::string_view text);

// Returns `text` with `key` set to `value`, which must already be in TOML syntax. If the key is
// absent, it is added on a new line after the key `neighbour`.
std::string with_value(std::string text, std::string_view key, std::string_view value,
                       std::string_view neighbour);

}  // namespace warplab
