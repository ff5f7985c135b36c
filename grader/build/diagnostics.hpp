// Turns what a compiler or a linker printed into one finding.
#pragma once

#include "build/stage.hpp"
#include "sandbox/process.hpp"

namespace warplab {

Finding explain_compile_failure(const Outcome& outcome, const SourceNames& names,
                                const fs::path& stage);

Finding explain_link_failure(const Outcome& outcome, const SourceNames& names,
                             const fs::path& stage);

// No linker sees device code on the simulator, so this does its job: it finds a device function
// that the PTX calls and does not define.
std::optional<Finding> find_undefined_device_function(std::string_view ptx);

// The finding for a program that neither front end builds.
Finding merge_failures(Finding of_clang, const Finding& of_nvcc);

}  // namespace warplab
