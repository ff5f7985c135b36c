// Rows, elements and values in words.
#pragma once

#include "explain/rows.hpp"

namespace warplab::explain {

// "read sums", "write sums": each once, reads first.
std::vector<std::string> deeds_of(const sim::Trace& trace, const Row& row);

// "sums[3]"; empty for an operation that touches no memory.
std::string element_of(const sim::Trace& trace, const sim::TracedOperation& operation,
                       const sim::Touch& touch);

// "unset" for shared memory that nobody has written.
std::string value_of(const sim::Trace& trace, const sim::TracedOperation& operation,
                     const sim::Touch& touch);

// With a capital and a full stop.
std::string as_sentence(std::string caption);

// At most `most` characters, the last an ellipsis if any are left out.
std::string shortened(const std::string& text, size_t most);

}  // namespace warplab::explain
