// Checks of the host's runtime calls. Each reports what is wrong, even if the program then ignores
// the error that the call returns.
#pragma once

#include "simulator/checkers/findings.hpp"

namespace warplab::sim {

// Returns whether a card would accept the launch.
bool check_launch(Findings& findings, const DeviceSpec& spec, const Launch& launch,
                  uint64_t allowed_dynamic_shared, bool cooperative);

// Returns the region that holds the whole range, or null. `name` is the name of the call.
Region* check_device_range(Findings& findings, const DeviceMemory& memory, const HostCall& call,
                           std::string_view name, uint64_t address, uint64_t bytes);

// Returns the allocation at `address` if this call may free it, or else null.
Region* check_free(Findings& findings, const DeviceMemory& memory, const HostCall& call,
                   uint64_t address, bool frees_pinned);

// Reports a fault of the host code at an address of the device. Returns false for any other
// address.
bool explain_host_fault(Findings& findings, const DeviceMemory& memory, const HostCall& call,
                        uint64_t address);

// Reports the allocations that have not been freed, from the region of that index on.
void report_leaks(Findings& findings, const DeviceMemory& memory, size_t first_region = 0);

// Reports a fault that cites only the line of the call.
void report_at(Findings& findings, const HostCall& call, const Stop& fault);

}  // namespace warplab::sim
