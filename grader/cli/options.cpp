#include "cli/options.hpp"

namespace warplab {

void add_labs(CLI::App& command, const std::string& name, std::vector<std::string>& labs) {
  command.add_option(name, labs, "A number, a name or a path: 2, 02-tree-reduction (default: all)")
      ->type_name(kLabType);
}

void add_junit(CLI::App& command, std::string& file) {
  command.add_option("--junit", file, "Also write the report as JUnit XML")->type_name("FILE");
}

CLI::Option* add_frontend(CLI::App& command, Frontend& frontend) {
  return add_choice<Frontend>(command, "--frontend", frontend,
                              {{"clang", Frontend::kClang}, {"nvcc", Frontend::kNvcc}},
                              "The compiler for the simulator (default: as course.toml says)");
}

void add_schedule(CLI::App& command, sim::Schedule& schedule) {
  using sim::Schedule;
  add_choice<Schedule>(command, "--schedule", schedule,
                       {{"lockstep", Schedule::kLockstep},
                        {"forward", Schedule::kForward},
                        {"reverse", Schedule::kReverse},
                        {"random", Schedule::kRandom}},
                       "The order in which lanes, warps and blocks run (default: lockstep)");
}

void add_grading_options(CLI::App& command, GradingChoices& choices) {
  add_choice<Backend>(command, "--backend", choices.backend,
                      {{"auto", Backend::kAuto},
                       {"sim", Backend::kSimulator},
                       {"cuda", Backend::kCuda},
                       {"hip", Backend::kHip}},
                      "Whether a GPU is used beside the simulator (default: if there is one)");
  add_choice<SpeedPolicy>(command, "--speed", choices.speed,
                          {{"auto", SpeedPolicy::kAuto},
                           {"measured", SpeedPolicy::kMeasured},
                           {"modelled", SpeedPolicy::kModelled}},
                          "Which speed counts (default: as course.toml says)");
  add_number(command, "--seed", choices.seed, "Repeats the cases of an earlier run");
  command.add_flag("--quick", choices.quick,
                   "Leave out the large cases and the GPU, for a provisional score");
  add_frontend(command, choices.frontend);
  add_schedule(command, choices.schedule);
}

}  // namespace warplab
