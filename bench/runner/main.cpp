// The command line of `./warplab bench`.
#include <CLI/CLI.hpp>

#include <cstdio>

#include "base/sandbox/process.hpp"
#include "bench.hpp"

namespace warplab {
namespace {

ExitStatus parse_and_run(int argc, char** argv) {
  CLI::App app("Reproduces the figures in docs/.", "warplab bench");
  BenchRequest request;
  std::string frontend;
  app.add_option("NAME", request.name, "Which one (default: all that this machine can run)")
      ->check(CLI::IsMember(benchmark_names()));
  app.add_option("--students", request.class_size.students, "For class: how many")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  app.add_option("--lab", request.class_size.lab, "For class: which lab (default: the first)");
  app.add_option("--labs", request.labs, "For regrade, fixes, model and registers: which labs");
  app.add_option("--answers", request.answers, "For fixes: more right answers, named as 02-mine.cu")
      ->check(CLI::ExistingDirectory);
  app.add_option("--frontend", frontend,
                 "For model: whose PTX (default: nvcc's, if it is installed)")
      ->check(CLI::IsMember({"clang", "nvcc"}));
  app.add_flag("--held-out", request.only_held_out,
               "For model: only the answers that never led to a change in it");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? ExitStatus::kSuccess : ExitStatus::kFault;
  }
  if (!frontend.empty()) request.frontend = frontend == "nvcc" ? Frontend::kNvcc : Frontend::kClang;
  return run_benchmarks(request);
}

}  // namespace
}  // namespace warplab

int main(int argc, char** argv) {
  try {
    warplab::clean_up_on_interrupt();
    return static_cast<int>(warplab::parse_and_run(argc, argv));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "warplab: %s\n", error.what());
    return static_cast<int>(warplab::ExitStatus::kFault);
  }
}
