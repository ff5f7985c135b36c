// Changes single values in the text of a TOML file, and keeps its comments and its order, which a
// TOML library would not. Load the result to be sure that it says what was meant.
#pragma once

#include <string>
#include <string_view>

namespace warplab {

std::string toml_string(std::string_view text);

// `value` is in TOML. A key that is absent gets a line after that of `neighbour`.
std::string with_value(std::string text, std::string_view key, std::string_view value,
                       std::string_view neighbour);

}  // namespace warplab
