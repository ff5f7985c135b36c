// Escapes text for HTML, SVG and XML, and fills in templates.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace warplab {

// The result is safe as an element's text, and inside an attribute's quotes.
std::string escape_markup(std::string_view bytes);

// Replaces each @name@ that has a value. The values are not escaped, or searched for more names.
std::string fill_template(std::string_view text, const std::map<std::string, std::string>& values);

}  // namespace warplab
