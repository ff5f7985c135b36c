// Text that must stay text inside HTML, SVG or XML, and the filling of templates.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace warplab {

// Safe as an element's text, and inside an attribute's quotes.
std::string escape_markup(std::string_view bytes);

// Replaces each @name@ that has a value. What is put in is not searched again, and not escaped.
std::string fill_template(std::string_view text, const std::map<std::string, std::string>& values);

}  // namespace warplab
