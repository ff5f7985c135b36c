// warplab bench vendor: the tuned solutions beside NVIDIA's own libraries.
#include "base/fault.hpp"
#include "benchmarks.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/gpu/gpu.hpp"
#include "toolchain/recipes.hpp"

namespace warplab {

ExitStatus bench_vendor() {
  const std::optional<Gpu> gpu = find_cuda_gpu();
  const std::optional<fs::path> nvcc = find_nvcc();
  if (!gpu || !nvcc) throw Fault("this benchmark needs an NVIDIA GPU and nvcc");
  const Kit kit = find_kit();
  const ScratchFolder scratch;
  const std::string program = scratch.path() / "vendor";
  Job build = gpu_compiler_command(*nvcc, gpu->target, kit.common);
  build.insert(build.end(), {"-Ibench/vendor", "-lcublas", "-o", program});
  for (const fs::path& file : files_with_extension(kit.root / "bench/vendor", ".cu"))
    build.push_back(file.lexically_relative(kit.root));
  must_run({.arguments = build, .folder = kit.root});
  return success_if(
      run({.arguments = {program}, .role = Command::kGpuHost, .shares_terminal = true})
          .succeeded());
}

}  // namespace warplab
