// The text that labels rows, elements and values.
#pragma once

#include "explain/rows.hpp"

namespace warplab::explain {

// What a row does, such as "read sums" and "write sums". Each appears once, and reads come first.
std::vector<std::string> actions_of(const sim::Trace& trace, const Row& row);

// The element, such as "sums[3]". It is empty for an operation that touches no memory.
std::string element_of(const sim::Trace& trace, const sim::TracedOperation& operation,
                       const sim::ThreadEffect& effect);

// What the touch moves, in the type that the source gives it.
std::string number_of(const sim::Trace& trace, const sim::TracedOperation& operation,
                      const sim::ThreadEffect& effect);

// The same, or "unset" for shared memory that no thread has written.
std::string value_of(const sim::Trace& trace, const sim::TracedOperation& operation,
                     const sim::ThreadEffect& effect);

// Capitalises the caption, and adds a full stop.
std::string as_sentence(std::string caption);

// Cuts UTF-8 text to `most` characters. If any are left out, the last is an ellipsis.
std::string shortened(const std::string& text, size_t most);

}  // namespace warplab::explain
