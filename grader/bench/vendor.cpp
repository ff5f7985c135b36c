// warplab bench vendor: the tuned solutions beside NVIDIA's own libraries.
#include "bench/benchmarks.hpp"
#include "build/compilers.hpp"
#include "gpu/gpu.hpp"
#include "system/fault.hpp"

namespace warplab {

ExitStatus bench_vendor() {
  const std::optional<Gpu> gpu = find_cuda_gpu();
  const std::optional<fs::path> nvcc = find_nvcc();
  if (!gpu || !nvcc) throw Fault("this benchmark needs an NVIDIA GPU and nvcc");
  const Kit kit = find_kit();
  const ScratchFolder scratch;
  const std::string program = scratch.path() / "vendor";
  Command build{.arguments = {*nvcc, "-O3", "-std=c++17", "-arch=" + gpu->target.architecture,
                              "-Icommon/include", "-Ibench/vendor", "-lcublas", "-o", program},
                .folder = kit.root};
  for (const fs::path& file : fs::directory_iterator(kit.root / "bench/vendor")) {
    if (file.extension() == ".cu") build.arguments.push_back(file.lexically_relative(kit.root));
  }
  must_run(build);
  return success_if(
      run({.arguments = {program}, .role = Command::kGpuHost, .shares_terminal = true})
          .succeeded());
}

}  // namespace warplab
