#include "toolchain/recipes.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace warplab {
namespace {

Job operator+(Job job, const Job& more) {
  job.insert(job.end(), more.begin(), more.end());
  return job;
}

std::string common(std::string_view path) { return fmt::format("{}/{}", kCommonLink, path); }

// The kit's <cuda/atomic>, for where NVIDIA's is missing or must not be used.
constexpr std::string_view kOwnLibcudacxx = "include/libcudacxx";

std::string object_of(const TranslationUnit& unit) { return unit.stem + ".o"; }

Job defining(const std::vector<std::string>& macros) {
  Job flags;
  for (const std::string& macro : macros) flags.push_back("-D" + macro);
  return flags;
}

std::string prefix_map(const TranslationUnit& unit) {
  return fmt::format("-fmacro-prefix-map={}={}", unit.source, unit.given_name);
}

std::string standard_of(const TranslationUnit& unit) {
  return fmt::format("-std=c++{}", unit.dialect.standard);
}

// Optimised host code must do what unoptimised code does, and keep the frames that give a call its
// line. g++ would let a function that lacks a `return` run off its end, so that is not optimised.
Job host_optimisation(const TranslationUnit& unit) {
  if (!unit.dialect.optimises_host) return {"-O0"};
  return {"-O2",     "-fno-optimize-sibling-calls", "-fno-strict-aliasing",
          "-fwrapv", "-ffp-contract=off",           "-Werror=return-type"};
}

Job simulator_flags(const TranslationUnit& unit, int warp_size) {
  Job flags = {standard_of(unit), "-include", "warplab_sim/prelude.h", "-I" + common("include"),
               fmt::format("-DWARPLAB_WARP_SIZE={}", warp_size)};
  for (const std::string& folder : unit.include_folders) flags.push_back("-I" + folder);
  // A lab may use no library. With nvcc, the toolkit's own headers come before these.
  if (unit.is_part_of_program()) flags = flags + Job{"-isystem", common("simulator/libraries")};
  return flags;
}

// One run of a compiler over a unit. Each may read other headers.
struct Pass {
  std::string name;
  Job compiler;     // with every flag that the preprocessor can see
  Job output;       // what it makes, and where
  Job script = {};  // a wrapper that starts the compiler, if any
};

// C++ leaves these things undefined, and clang's optimiser would remove or change the code around
// them. nvcc compiles them as they are written, and so they work on a card.
Job as_lenient_as_nvcc(const Compiler& clang) {
  Job flags = {// Reaching the end of a function without returning a value.
               "-fno-strict-return",
               // Reading memory as another type than it was written as, such as int4 for float.
               "-fno-strict-aliasing",
               // Converting a float to an integer that cannot hold it, which gives the nearest one.
               "-fno-strict-float-cast-overflow"};
  // Passing on an unset value, as all the lanes but the leader do in a broadcast.
  if (clang.release == 14) flags = flags + Job{"-Xclang", "-disable-noundef-analysis"};
  if (clang.release > 14) flags = flags + Job{"-Xclang", "-no-enable-noundef-analysis"};
  return flags;
}

// The flags for clang's back end, when it makes the PTX whose speed is modelled.
Job optimising_like_nvcc(const Compiler& clang) {
  Job flags = {"-O3", "-ffp-contract=fast", "-vectorize-loops", "-vectorize-slp"};
  const auto tune = [&](const Job& options) {
    for (const std::string& option : options) flags = flags + Job{"-mllvm", option};
  };
  // clang's driver adds this for any device code.
  if (clang.release >= 14) tune({"-enable-memcpyopt-without-libcalls"});
  // Unroll as nvcc does: by four, even where the number of rounds takes a division to work out.
  // A grid-stride loop would otherwise be modelled with a quarter of its loads in flight. Loops
  // of known length are unrolled whole up to a far greater size than clang's own limit.
  tune({"-unroll-runtime", "-unroll-remainder", "-unroll-max-count=4", "-unroll-threshold=1500",
        "-scev-cheap-expansion-budget=1000", "-unroll-partial-threshold=150"});
  // Like nvcc, inline nearly everything, and do not merge the ends of two branches. Either
  // would break a vector's load or store into pieces, and a rule may count their sectors.
  tune({"-inline-threshold=10000", "-sink-common-insts=false"});
  // Leave arithmetic where it is. Sinking a long sum to its one use keeps all its terms in
  // registers until then, and strength reduction gives one array several pointers.
  tune({"-disable-machine-sink", "-instcombine-code-sinking=false", "-disable-lsr"});
  return flags;
}

std::vector<Pass> clang_passes(const Compiler& clang, const TranslationUnit& unit,
                               const SimulatorTarget& target) {
  const std::string architecture = fmt::format("sm_{}", target.architecture);
  // nvcc only warns of `dim3 grid{n / 256}` and of `register`.
  const Job lenient = {"-Wno-c++11-narrowing", "-Wno-register"};
  Job shared = Job{clang.program, "-x", "cuda", "--cuda-gpu-arch=" + architecture} +
               Job{"-nocudainc", "-nocudalib", "--cuda-path=/nonexistent"} +
               Job{"-Xclang", "-target-sdk-version=11.0"} +
               Job{"-isystem", common("simulator/any"), "-isystem", common("simulator/clang")} +
               Job{"-isystem", common(kOwnLibcudacxx)} +
               Job{"-fno-crash-diagnostics", "-ferror-limit=5"} + lenient +
               simulator_flags(unit, target.warp_size) + defining(unit.macros);
  // As in a lab's build for a card, a kernel may not call a constexpr host function.
  const Job of_lab = {"-DWARPLAB_LAB", "-Xclang", "-fno-cuda-host-device-constexpr", "-isystem",
                      common("simulator/clang/lab")};
  shared = shared + (unit.is_part_of_program() ? Job{prefix_map(unit)} : of_lab);

  const Job device = shared + Job{"--cuda-device-only", "-gline-tables-only", unit.source} +
                     Job{"-Xclang", "-target-feature", "-Xclang", "+ptx70"} +
                     as_lenient_as_nvcc(clang);
  // Kernels are registered only if there is device code to embed. Any file will do, since the
  // grader reads the PTX itself, and so the host side need not wait for the device side.
  const Job host = shared + Job{"--cuda-host-only", "-gdwarf-4", "-gline-tables-only"} +
                   host_optimisation(unit) +
                   Job{"-Xclang", "-fcuda-include-gpubinary", "-Xclang",
                       common("simulator/any/warplab_sim/prelude.h")} +
                   Job{"-fPIE", unit.source};

  const auto rewriting = [&](const char* rewrite, const std::string& output, const Job& flags) {
    return Job{"/bin/sh", common("simulator/clang/rewritten_ptx.sh"), rewrite, output,
               fmt::format("-target-cpu {} {}", architecture, join_with(flags, " "))};
  };
  std::vector<Pass> passes = {{"device",
                               device,
                               {"-O0", "-g", "-S"},  // -g gives the names and bounds of variables
                               rewriting("whole_vectors.awk", ptx_of(unit), {"-O0"})},
                              {"host", host, {"-c", "-o", object_of(unit)}}};
  if (target.optimised_too) {
    // This pass takes longest, so it starts first.
    passes.insert(passes.begin(), {"optimised",
                                   device + Job{"-O3", "--cuda-noopt-device-debug"},
                                   {"-Xclang", "-disable-llvm-passes", "-S"},
                                   rewriting("slow_remainders.awk", optimised_ptx_of(unit),
                                             optimising_like_nvcc(clang))});
  }
  return passes;
}

std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) result += '\\';
    result += c;
  }
  return result;
}

// nvcc splits a value at its commas, and then hands it to a shell between double quotes.
std::string nvcc_value(std::string_view text) { return escaped(escaped(text, "\\$`"), "\\,\""); }

// Code that uses Thrust or CUB is usually built with these.
Job flags_for_libraries() { return {"--extended-lambda", "--expt-relaxed-constexpr"}; }

// The target is a virtual architecture, so ptxas never runs: it would refuse 64-bit lane masks.
std::vector<Pass> nvcc_passes(const Compiler& nvcc, const TranslationUnit& unit,
                              const SimulatorTarget& target) {
  Job shared = Job{nvcc.program, "-gencode",
                   fmt::format("arch=compute_{0},code=compute_{0}", target.architecture)} +
               Job{"-I" + common("simulator/any"), unit.source} +
               simulator_flags(unit, target.warp_size);
  for (const std::string& macro : unit.macros) shared.push_back("-D" + nvcc_value(macro));
  Job optimising = {"-O3", "-lineinfo"};
  // Unlike clang's, nvcc's dependency files leave out what a __has_include found. The preprocessed
  // sources that it keeps show what came of that.
  if (unit.is_part_of_program())
    optimising = optimising + Job{"--keep", "--keep-dir", kOptimisedFolder};
  // The toolkit's <cuda/atomic> would let in the rest of its library, which clang lacks.
  shared = shared +
           (unit.may_use_libraries ? flags_for_libraries() : Job{"-I" + common(kOwnLibcudacxx)});
  const std::string for_host =
      fmt::format("-gdwarf-4,-fPIE,{}", join_with(host_optimisation(unit), ","));
  std::vector<Pass> passes = {{"checked",
                               shared + Job{"-G", "-g", "-Xcompiler", for_host, "--keep"},
                               {"-c", "-o", object_of(unit)}}};
  if (target.optimised_too) {
    passes.push_back({"optimised", shared + optimising, {"-ptx", "-o", optimised_ptx_of(unit)}});
  }
  return passes;
}

// The kit's CUDA headers refuse a plain compiler, and they hide any that the system has.
Pass plain_pass(const Compiler& host, const TranslationUnit& unit) {
  Job compiler = Job{host.program, "-x", "c++", standard_of(unit), "-gdwarf-4", "-g1", "-fPIE"} +
                 host_optimisation(unit) + defining(unit.macros) +
                 Job{prefix_map(unit), unit.source};
  for (const std::string& folder : unit.include_folders) compiler.push_back("-I" + folder);
  for (const char* folder : {"simulator/any", "simulator/clang", "simulator/libraries"})
    compiler = compiler + Job{"-isystem", common(folder)};
  return {"host", compiler, {"-c", "-o", object_of(unit)}};
}

}  // namespace

std::string ptx_of(const TranslationUnit& unit) { return unit.stem + ".ptx"; }

std::string optimised_ptx_of(const TranslationUnit& unit) { return unit.stem + ".optimised.ptx"; }

Recipe simulator_recipe(const SimulatorTools& tools, const std::vector<TranslationUnit>& units,
                        const SimulatorTarget& target) {
  const auto& [frontend, host, linker, runtime] = tools;
  const auto passes_for = frontend.family == Compiler::kNvcc ? nvcc_passes : clang_passes;
  Recipe recipe{.products = {kExecutable}};
  // The linker would demangle a name of any size.
  Job link = {linker.program, "-pie", "-pthread", "-Wl,--no-demangle", "-o", kExecutable};
  // The system's C++ library may be older than the one that came with this clang.
  if (linker.family == Compiler::kClang)
    link = link + Job{"-Xlinker", "-rpath", "-Xlinker", linker.installation / "lib"};
  for (const TranslationUnit& unit : units) {
    const std::vector<Pass> passes = unit.is_plain_cpp ? std::vector{plain_pass(host, unit)}
                                                       : passes_for(frontend, unit, target);
    for (const Pass& pass : passes) {
      Job job = pass.script + pass.compiler + pass.output;
      if (unit.is_part_of_program()) {
        const std::string list = fmt::format("{}.{}.d", unit.stem, pass.name);
        recipe.scan.push_back(pass.compiler + Job{"-M", "-MF", list});
        job = job + Job{"-MD", "-MF", list};
      }
      recipe.compile.push_back(std::move(job));
    }
    link.push_back(object_of(unit));
    if (unit.is_plain_cpp) continue;
    recipe.products.push_back(ptx_of(unit));
    if (target.optimised_too) recipe.products.push_back(optimised_ptx_of(unit));
  }
  link.push_back(fs::absolute(runtime));
  recipe.link = {link};
  return recipe;
}

Job linking_with_refusals(const Job& link, const std::string& source) {
  // The runtime comes last, since the refusals call it.
  return Job(link.begin(), link.end() - 1) + Job{"-fPIE", source, link.back()};
}

Job plain_cpp_check(const Compiler& host, const TranslationUnit& unit) {
  return plain_pass(host, unit).compiler + Job{"-fsyntax-only", "-Wfatal-errors"};
}

Job gpu_compiler_command(const fs::path& compiler, const GpuTarget& target,
                         const fs::path& common_folder) {
  const Job shared = {compiler, "-O3", "-std=c++17", "-I" + (common_folder / "include").string(),
                      fmt::format("-DWARPLAB_WARP_SIZE={}", target.warp_size)};
  if (target.platform == GpuTarget::kCuda) return shared + Job{"-arch=" + target.architecture};
  // Without NDEBUG, ROCm 7 traps where a mask names a lane that has left the kernel.
  return shared + Job{"--offload-arch=" + target.architecture, "-DNDEBUG",
                      "-I" + (common_folder / kOwnLibcudacxx).string()};
}

Recipe gpu_main_recipe(const Compiler& compiler, const GpuTarget& target) {
  const Job job = gpu_compiler_command(compiler.program, target, kCommonLink) +
                  Job{common("harness/gpu_main.cu")};
  if (target.platform == GpuTarget::kHip)
    return {.compile = {job + Job{"-c", "-o", kGpuMainObject}}, .products = {kGpuMainObject}};
  return {.compile = {job + Job{"--no-device-link", "-lcuda", "-o", kExecutable}},
          .products = {kExecutable}};
}

Recipe hip_recipe(const Compiler& hipcc, const TranslationUnit& unit, const GpuTarget& target) {
  const Job shared = gpu_compiler_command(hipcc.program, target, kCommonLink);
  return {.compile = {shared + defining(unit.macros) +
                      Job{standard_of(unit), "-c", unit.source, "-o", object_of(unit)}},
          .link = {shared + Job{object_of(unit), kGpuMainObject, "-o", kExecutable}},
          .products = {kExecutable}};
}

Recipe cubin_recipe(const Compiler& nvcc, const GpuTarget& target) {
  return {
      .compile = {{nvcc.program, "-cubin", "-arch=" + target.architecture, kCardPtx, "-o", kCubin}},
      .products = {kCubin}};
}

// This is only host code, since its job is to find the architecture that device code would need.
Recipe hip_card_recipe(const Compiler& hipcc, const Compiler& host) {
  const std::string rocm = hipcc.installation;
  return {.compile = {Job{host.program, "-D__HIP_PLATFORM_AMD__", "-I" + rocm + "/include"} +
                      Job{common("harness/hip_card.cpp"), "-o", kExecutable} +
                      Job{"-L" + rocm + "/lib", "-Wl,-rpath," + rocm + "/lib", "-lamdhip64"}},
          .products = {kExecutable}};
}

Recipe problem_recipe(const Compiler& host, const std::string& source) {
  const Job job = Job{host.program, "-std=c++17", "-O2", "-ffp-contract=off", "-fwrapv"} +
                  Job{"-I" + common("include"), "-shared", "-fPIC", source, "-o", kProblemLibrary} +
                  Job{common("harness/cases_exit.cpp"), "-Wl,--wrap=exit"};
  return {.compile = {job}, .products = {kProblemLibrary}};
}

}  // namespace warplab
