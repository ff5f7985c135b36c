// Turns a mangled symbol back into C++.
#pragma once

#include <string>

namespace warplab {

// The symbol may be anybody's. It comes back as it is if its text could grow out of bounds.
std::string demangle(const std::string& symbol);

}  // namespace warplab
