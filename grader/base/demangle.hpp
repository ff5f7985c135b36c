// Turns a mangled symbol back into C++.
#pragma once

#include <string>

namespace warplab {

// The symbol may be untrusted. It is returned unchanged if its demangled form could be huge.
std::string demangle(const std::string& symbol);

}  // namespace warplab
