#include "toolchain/compilers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/fault.hpp"
#include "base/sandbox/process.hpp"
#include "base/text.hpp"
#include "base/variables.hpp"
#include "course/settings.hpp"

namespace warplab {
namespace {

std::string version_after(std::string_view text, std::string_view word) {
  const size_t start = text.find(word);
  if (start == std::string_view::npos) return "(unknown version)";
  text.remove_prefix(start + word.size());
  return std::string(text.substr(0, text.find_first_not_of("0123456789.")));
}

Compiler query_compiler(Compiler::Family family, const fs::path& program) {
  const Outcome outcome = run({.arguments = {program, "--version"},
                               .limits = {.waiting_seconds = 60, .output_bytes = 1 << 16},
                               .environment = compiler_environment()});
  if (!outcome.succeeded()) {
    throw Fault(fmt::format("{} does not work: {}", program.string(), printable(outcome.output)));
  }
  const fs::path real = fs::weakly_canonical(program);
  return {.family = family,
          .program = program,
          .identity = real.string() + "\n" + outcome.output,
          .installation = real.parent_path().parent_path()};
}

Compiler query_clang(const fs::path& program) {
  Compiler clang = query_compiler(Compiler::kClang, program);
  const std::string version = version_after(clang.identity, "clang version ");
  clang.release = static_cast<int>(std::strtol(version.c_str(), nullptr, 10));
  clang.name = fmt::format("clang-{}", clang.release);
  clang.description = "clang " + version;
  return clang;
}

Compiler require_clang(const std::string& preferred) {
  if (const std::optional<fs::path> program = find_clang(preferred)) return query_clang(*program);
  throw Fault(fmt::format("the simulator needs clang (apt install {}), and there is none",
                          preferred.starts_with("clang") ? preferred : "clang"));
}

Compiler require_nvcc() {
  const std::optional<fs::path> program = find_nvcc();
  if (!program) throw Fault("cannot find nvcc: put it on PATH, or set CUDA_HOME");
  // nvcc finds the rest of the toolkit from the path that it was started by, so links won't do.
  const fs::path real = fs::weakly_canonical(*program);
  Compiler nvcc = query_compiler(Compiler::kNvcc, real.filename() == "nvcc" ? real : *program);
  nvcc.name = "nvcc";
  nvcc.description = "nvcc " + version_after(nvcc.identity, ", release ");
  return nvcc;
}

Compiler require_hipcc() {
  const std::optional<fs::path> program = find_hipcc();
  if (!program) throw Fault("cannot find ROCm's hipcc: put it on PATH, or set ROCM_PATH");
  Compiler hipcc = query_compiler(Compiler::kHipcc, *program);
  hipcc.description = "hipcc " + version_after(hipcc.identity, "HIP version: ");
  return hipcc;
}

Compiler require_host() {
  for (const char* name : {"g++", "c++"}) {
    if (const auto program = find_program(name)) return query_compiler(Compiler::kHost, *program);
  }
  if (const auto clang = find_clang()) return query_compiler(Compiler::kHost, *clang);
  throw Fault("cannot find a C++ compiler (apt install g++)");
}

// Returns the release of the GCC whose C++ library this compiler uses, or 0. That GCC keeps its
// start-up code in a folder that is named after its version.
long library_release(const Compiler& compiler) {
  const Outcome outcome = run({.arguments = {compiler.program, "-print-file-name=crtbegin.o"},
                               .limits = {.waiting_seconds = 60, .output_bytes = 1 << 16},
                               .environment = compiler_environment()});
  return std::strtol(fs::path(outcome.output).parent_path().filename().c_str(), nullptr, 10);
}

std::optional<fs::path> find_in_toolkit(const std::string& name, const char* home_variable,
                                        const std::string& usual_home) {
  std::optional<fs::path> program = find_program(name);
  for (const std::string& home : {variable_or(home_variable), usual_home}) {
    if (!program && !home.empty()) program = find_program(home + "/bin/" + name);
  }
  return program;
}

}  // namespace

std::vector<std::string> compiler_environment() {
  // Without HIP_PLATFORM, hipcc builds for NVIDIA if it finds nvcc.
  return {"LC_ALL=C", "CCACHE_DISABLE=1", "HIP_PLATFORM=amd"};
}

std::optional<fs::path> find_clang(const std::string& preferred) {
  if (const std::string chosen = variable_or("WARPLAB_CLANG"); !chosen.empty()) {
    std::optional<fs::path> program = find_program(chosen);
    if (!program) throw Fault("WARPLAB_CLANG is '" + chosen + "', and there is no such program");
    return program;
  }
  std::optional<fs::path> program;
  if (preferred.starts_with("clang-")) program = find_program(replace_all(preferred, "-", "++-"));
  if (!program) program = find_program("clang++");
  for (int version = kNewestClang; !program && version >= kOldestClang; --version) {
    program = find_program(fmt::format("clang++-{}", version));
  }
  return program;
}

std::optional<fs::path> find_nvcc() {
  return find_in_toolkit("nvcc", "CUDA_HOME", "/usr/local/cuda");
}

std::optional<fs::path> find_hipcc() { return find_in_toolkit("hipcc", "ROCM_PATH", "/opt/rocm"); }

bool can_target(const fs::path& nvcc, const std::string& architecture) {
  // The option is new in CUDA 11.1. An older nvcc is assumed to support the card.
  const Outcome list =
      run({.arguments = {nvcc, "--list-gpu-code"}, .limits = {.waiting_seconds = 60}});
  return !list.succeeded() || std::ranges::count(split_lines(list.output), architecture) != 0;
}

Compilers::Compilers(const Kit& kit, Frontend frontend)
    : frontend_(frontend), course_compiler_(load_course_settings(kit.root).compiler) {}

bool Compilers::prefers_nvcc() const {
  if (frontend_ != Frontend::kAuto) return frontend_ == Frontend::kNvcc;
  if (!variable_or("WARPLAB_CLANG").empty()) return false;
  return (course_compiler_ == "nvcc" || !find_clang()) && find_nvcc();
}

const Compiler& Compilers::frontend() {
  if (prefers_nvcc()) return nvcc();
  return find_once(clang_, [this] { return require_clang(course_compiler_); });
}

const Compiler& Compilers::nvcc() { return find_once(nvcc_, require_nvcc); }

const Compiler& Compilers::hipcc() { return find_once(hipcc_, require_hipcc); }

const Compiler& Compilers::host() { return find_once(host_, require_host); }

const Compiler& Compilers::linker_for(const Compiler& frontend) {
  if (frontend.family != Compiler::kClang) return host();
  return find_once(clangs_linker_, [&] {
    return library_release(frontend) > library_release(host()) ? frontend : host();
  });
}

const Compiler& Compilers::find_once(Slot& slot, const std::function<Compiler()>& find) {
  const std::lock_guard lock(slot.mutex);
  if (!slot.compiler) slot.compiler = find();
  return *slot.compiler;
}

}  // namespace warplab
