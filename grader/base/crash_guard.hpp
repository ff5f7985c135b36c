// Calls code that is trusted but may be broken, such as a lab's cases.cpp, and survives its crash.
#pragma once

#include <functional>
#include <optional>
#include <string>

namespace warplab {

// Returns how `code` crashed or hung, such as "it divided an integer by zero", or nothing if it
// returned. An exception passes through. What the code had allocated when it crashed is never
// freed. Several threads may call this at once, but `code` itself must not.
std::optional<std::string> crash_of(const std::function<void()>& code, int most_seconds);

}  // namespace warplab
