// The program, and its list of commands.
#include <cstdio>

#include "cli/commands.hpp"
#include "sandbox/process.hpp"
#include "system/fault.hpp"

namespace warplab {

std::vector<Subcommand> all_commands() {
  const Subcommand test{
      .name = "test", .help = "Build and run the kit's own tests", .run = []() -> int {
        throw Fault("the tests are run by the ./warplab script in a checkout");
      }};
  return {
      grade_command(),    watch_command(),     hint_command(),      explain_command(),
      run_command(),      doctor_command(),    release_command(),   handouts_command(),
      package_command(),  class_command(),     autograde_command(), new_lab_command(),
      verify_command(),   calibrate_command(), bench_command(),     test,
      complete_command(),
  };
}

}  // namespace warplab

int main(int argc, char** argv) {
  try {
    warplab::clean_up_on_interrupt();
    return warplab::dispatch(warplab::all_commands(), argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "warplab: %s\n", error.what());
    return warplab::kFault;
  }
}
