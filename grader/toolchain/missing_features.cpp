#include "toolchain/missing_features.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "base/text.hpp"

namespace warplab {
namespace {

struct Feature {
  std::string_view name;
  std::string_view prefixes;  // of its names and headers, with spaces between
  std::string_view advice;
};

constexpr std::string_view kBinaryLibrary =
    "The library's kernels come as machine code, and the simulator runs only what it has compiled.";

// The first that matches counts, so "cudaGraphics" comes before "cudaGraph".
constexpr auto kFeatures = std::to_array<Feature>({
    {"graphics",
     "cudaGraphics cudaGL cudaEGL cuGraphics cuEGL cuda_gl_ cuda_egl_ cuda_d3d cuda_vdpau_ GL/ "
     "GLES GLFW/ GLUT/ EGL/ vulkan/ glut glew glfw glBegin glBind glClear glGen glEnable glX",
     "Leave out the display, and write the picture to a file instead."},
    {"textures and surfaces",
     "texture< surface< tex1D tex2D tex3D texCubemap surf1D surf2D surf3D cudaTexture cudaSurface "
     "cudaCreateTexture cudaDestroyTexture cudaBindTexture cudaUnbindTexture cudaCreateSurface "
     "cudaDestroySurface cudaBindSurface cudaResourceDesc cudaChannelFormat cudaCreateChannelDesc "
     "cudaReadMode cudaArray cudaMallocArray cudaMalloc3DArray cudaMallocMipmapped cudaFreeArray "
     "cudaMemcpyToArray cudaMemcpy2DToArray cudaMipmapped texture_types.h surface_types.h "
     "cuda_texture_ channel_descriptor.h hipTexture hipCreateTexture hipArray",
     "Keep the data in memory from cudaMalloc, and read it through a pointer."},
    {"cuBLAS", "cublas CUBLAS_", kBinaryLibrary},
    {"cuDNN", "cudnn CUDNN_", kBinaryLibrary},
    {"cuFFT", "cufft CUFFT_", kBinaryLibrary},
    {"cuSPARSE", "cusparse CUSPARSE_", kBinaryLibrary},
    {"cuSOLVER", "cusolver CUSOLVER_", kBinaryLibrary},
    {"cuRAND's host functions",
     "curandCreate curandDestroy curandGenerate curandSet curandGet CURAND_", kBinaryLibrary},
    {"NPP", "npp.h nppi npps nppGet", kBinaryLibrary},
    {"nvJPEG", "nvjpeg", kBinaryLibrary},
    {"NCCL", "nccl", kBinaryLibrary},
    {"NVML", "nvml", "There is no card to ask."},
    {"ROCm's libraries", "hipblas rocblas hipfft rocfft hipsparse rocsparse miopen",
     kBinaryLibrary},
    {"NVRTC", "nvrtc nvJitLink hiprtc",
     "Put the kernels in a source file of the program, and launch them with <<<>>>."},
    {"the driver API",
     "cuInit cuDriver cuDevice cuCtx cuModule cuLibrary cuLink cuMem cuLaunch cuStream cuEvent "
     "cuFunc cuArray cuTex cuPointer cuOccupancy cuGetError cuGetProc CUresult CUdevice CUcontext "
     "CUmodule CUfunction CUstream CUevent CUmem CUDA_SUCCESS",
     "Use the runtime's calls, such as cudaMalloc, and launch kernels with <<<>>>."},
    {"several devices",
     "cudaDeviceCanAccessPeer cudaDeviceEnablePeer cudaDeviceDisablePeer cudaDeviceGetP2P "
     "cudaMemcpyPeer cudaMemcpy3DPeer hipDeviceCanAccessPeer hipDeviceEnablePeer hipMemcpyPeer",
     "The simulator has one device."},
    {"memory that processes share", "cudaIpc cudaMemPoolExport cudaMemPoolImport",
     "The simulator runs one process."},
    {"MPI", "mpi.h MPI_ ompi_", "The simulator runs one process."},
    {"CUDA graphs",
     "cudaGraph cudaStreamBeginCapture cudaStreamEndCapture cudaStreamCapture "
     "cudaStreamIsCapturing cudaKernelNodeParams hipGraph hipStreamBeginCapture",
     "Launch the same kernels and copies directly in streams."},
    {"tensor cores", "mma.h", "Write the product as a loop."},
    {"OpenMP", "omp_get_ omp_set_ omp_in omp_destroy_ omp_lock_t omp_sched",
     "Run the host code on one thread, or start threads with std::thread."},
});

bool has_name(const Feature& feature, std::string_view name) {
  std::istringstream prefixes{std::string(feature.prefixes)};
  for (std::string prefix; prefixes >> prefix;) {
    if (name.starts_with(prefix)) return true;
  }
  return false;
}

Finding finding_for(const Feature& feature, std::string_view use) {
  return {.kind = Kind::kUnsupported,
          .message = fmt::format("the simulator does not support {} ({:.80})", feature.name,
                                 printable(use)),
          .explanation = fmt::format("{} See docs/supported.md.", feature.advice)};
}

}  // namespace

std::optional<Finding> missing_feature_with(std::string_view name) {
  const auto* feature =
      std::ranges::find_if(kFeatures, [&](const Feature& known) { return has_name(known, name); });
  if (feature == kFeatures.end()) return std::nullopt;
  return finding_for(*feature, name.substr(0, name.find('<')));
}

Finding launch_from_a_kernel() {
  return finding_for({"launches from a kernel", "", "Launch both kernels from the host."},
                     "dynamic parallelism");
}

}  // namespace warplab
