// Asks the CUDA driver, loaded at run time, so that the grader builds and runs without it.
#include <dlfcn.h>
#include <fmt/core.h>

#include <array>

#include "toolchain/gpu/gpu.hpp"

namespace warplab {
namespace {

// These are values of CUdevice_attribute and CUcomputemode in cuda.h.
constexpr int kComputeMode = 20;
constexpr int kExclusiveProcess = 3;
constexpr int kComputeCapabilityMajor = 75;
constexpr int kComputeCapabilityMinor = 76;

template <typename... Arguments>
bool call_driver(void* driver, const char* name, Arguments... arguments) {
  const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(driver, name));
  return function != nullptr && function(arguments...) == 0;
}

}  // namespace

std::optional<Gpu> find_cuda_gpu() {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);  // never closed: it starts threads
  int card = 0;
  int major = 0;
  int minor = 0;
  int mode = 0;
  std::array<char, 256> name{};
  std::array<char, 32> pci_bus_id{};
  const bool found =
      driver != nullptr && call_driver(driver, "cuInit", 0U) &&
      call_driver(driver, "cuDeviceGet", &card, 0) &&
      call_driver(driver, "cuDeviceGetName", name.data(), static_cast<int>(name.size() - 1),
                  card) &&
      call_driver(driver, "cuDeviceGetPCIBusId", pci_bus_id.data(),
                  static_cast<int>(pci_bus_id.size() - 1), card) &&
      call_driver(driver, "cuDeviceGetAttribute", &major, kComputeCapabilityMajor, card) &&
      call_driver(driver, "cuDeviceGetAttribute", &minor, kComputeCapabilityMinor, card) &&
      call_driver(driver, "cuDeviceGetAttribute", &mode, kComputeMode, card);
  if (!found) return std::nullopt;
  return Gpu{name.data(),
             {GpuTarget::kCuda, fmt::format("sm_{}{}", major, minor)},
             pci_bus_id.data(),
             mode == kExclusiveProcess};
}

}  // namespace warplab
