#include "toolchain/gpu/discovery.hpp"

#include <fmt/core.h>

#include "base/fault.hpp"
#include "toolchain/compilers.hpp"

namespace warplab {
namespace {

std::optional<Gpu> find_amd_gpu(const Kit& kit) {
  return find_hip_gpu(Builder(kit, Frontend::kAuto).hip_card_finder());
}

}  // namespace

std::optional<Gpu> find_usable_gpu(const Kit& kit) {
  if (std::optional<Gpu> gpu = find_cuda_gpu()) {
    const std::optional<fs::path> nvcc = find_nvcc();
    if (!nvcc) throw Fault(fmt::format("there is an {}, but no nvcc to build for it", gpu->name));
    if (can_target(*nvcc, gpu->target.architecture)) return gpu;
    throw Fault(fmt::format("{} cannot build for the {} ({})", nvcc->string(), gpu->name,
                            gpu->target.architecture));
  }
  if (has_amd_driver() && find_hipcc()) return find_amd_gpu(kit);
  return std::nullopt;
}

Gpu require_gpu(const Kit& kit, GpuTarget::Platform platform) {
  const bool is_amd = platform == GpuTarget::kHip;
  std::optional<Gpu> gpu;
  if (!is_amd) {
    gpu = find_cuda_gpu();
  } else if (has_amd_driver() || find_hipcc()) {
    // With a driver but no hipcc, this throws a Fault that says what to install.
    gpu = find_amd_gpu(kit);
  }
  if (!gpu)
    throw Fault(fmt::format("no {} GPU was found; --backend sim grades without one",
                            is_amd ? "AMD" : "NVIDIA"));
  return *gpu;
}

}  // namespace warplab
