// Checks of the host's runtime calls. Each reports what is wrong, even if the program then ignores
// the error that the call returns.
#pragma once

#include "simulator/checkers/findings.hpp"

namespace warplab::sim {

bool check_launch(Findings& findings, const DeviceSpec& spec, const Launch& launch,
                  uint64_t allowed_dynamic_shared, bool cooperative);

// Returns the region, if it holds all the bytes. `name` is the call's.
Region* check_device_range(Findings& findings, const DeviceMemory& memory, const HostCall& call,
                           std::string_view name, uint64_t address, uint64_t bytes);

// Returns the allocation, if `address` is one that this call may free.
Region* check_free(Findings& findings, const DeviceMemory& memory, const HostCall& call,
                   uint64_t address, bool frees_pinned);

// Returns false unless the address at which the host code faulted is the device's.
bool explain_host_fault(Findings& findings, const DeviceMemory& memory, const HostCall& call,
                        uint64_t address);

void report_leaks(Findings& findings, const DeviceMemory& memory);

// For faults that need no more than the call's line.
void report_at(Findings& findings, const HostCall& call, const Stop& fault,
               Severity severity = Severity::kError);

}  // namespace warplab::sim
