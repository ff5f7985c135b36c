// Ordinary host memory that cudaHostRegister has pinned. The simulator holds it as a pinned
// allocation, at an address of its own.
//
// The whole pages of a range are remapped to that allocation, and are watched like other pinned
// memory. A partial page at either end also holds other data, such as the stack or malloc's
// records, so it can be neither remapped nor protected. Its bytes are copied to the device before
// each runtime call, and back after it.
#pragma once

#include <span>

#include "runtime/protocol.hpp"

namespace warplab::runtime {

// Returns the device's address for a pointer into registered memory, and any other pointer
// unchanged.
uint64_t address_on_device(const void* pointer);

// A card with unified addressing accepts host pointers to registered memory. To do the same, this
// replaces each such pointer among a kernel's parameters with the device's address.
void translate_registered_pointers(std::span<std::byte> kernel_parameters);

// The caller of each of these holds socket_mutex().
void push_partial_pages(const protocol::Trace& caller);  // also reports the host's writes
void pull_partial_pages();
void forget_registered_memory();

}  // namespace warplab::runtime
