// Ordinary host memory that cudaHostRegister has pinned. The simulator holds it as a pinned
// allocation, at an address of its own.
//
// The whole pages of a range are replaced by that allocation's, and are watched as other pinned
// memory is. A partial page at either end also holds other things, such as the stack or malloc's
// records, and cannot be protected. Its bytes are copied to and fro around each runtime call.
#pragma once

#include <span>

#include "runtime/protocol.hpp"

namespace warplab::runtime {

// Unchanged, unless it points into registered memory.
uint64_t address_on_device(const void* pointer);

// A card with unified addressing takes the host's pointers to registered memory as they are.
void translate_registered_pointers(std::span<std::byte> kernel_parameters);

// The caller of each of these holds socket_mutex().
void push_partial_pages(const protocol::Trace& caller);  // also reports the host's writes
void pull_partial_pages();
void forget_registered_memory();

}  // namespace warplab::runtime
