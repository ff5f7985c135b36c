// The fuzz targets, which feed the simulator's two untrusted inputs to it under small limits.
// Neither may crash, hang, throw or use much memory, whatever its input.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "simulator/device/device.hpp"

namespace warplab::fuzz {

struct RunResult {
  bool completed = false;    // all of the input was carried out
  bool stopped = false;      // the simulator stopped before the input ended
  std::string refusal = {};  // why the PTX could not be loaded or run, if no finding says so
  std::vector<Finding> findings = {};
  size_t launches = 0;
};

struct Variation {
  int warp_size = 32;
  const sim::CardProfile* profile = nullptr;  // with one, the code counts as optimised
  bool forms_gangs = false;                   // takes a larger grid than the samples are made for
  sim::Checks checks = sim::Checks::kAll;
  const sim::VectorUnit* vector_unit = sim::vector_units().front();
};

Variation variation_of(uint64_t seed, const sim::CardProfile& profile);

// Launches the first few kernels.
RunResult run_ptx(const std::string& text, const Variation& variation = {});

// Serves `bytes` as all that a program's host code sends. Its device code is a kernel "count",
// which takes an array of int.
RunResult run_messages(std::string_view bytes, const sim::CardProfile& profile);

}  // namespace warplab::fuzz
