// The command line.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>

#include "cli/commands.hpp"
#include "sandbox/process.hpp"

namespace warplab {
namespace {

using Action = std::function<int()>;

template <typename Value, typename Destination>
void add_choice(CLI::App& command, const std::string& flag, Destination& destination,
                const std::vector<std::pair<std::string, Value>>& choices,
                const std::string& help) {
  std::vector<std::string> names;
  names.reserve(choices.size());
  for (const auto& choice : choices) names.push_back(choice.first);
  const auto choose = [&destination, choices](const std::string& name) {
    for (const auto& choice : choices) {
      if (choice.first == name) destination = choice.second;
    }
  };
  command.add_option_function<std::string>(flag, choose, help)->check(CLI::IsMember(names));
}

void add_simulator_choices(CLI::App& command, Frontend& frontend, sim::Schedule& schedule) {
  using sim::Schedule;
  add_choice<Frontend>(command, "--frontend", frontend,
                       {{"clang", Frontend::kClang}, {"nvcc", Frontend::kNvcc}},
                       "The compiler for the simulator (default: clang if there is one)");
  add_choice<Schedule>(command, "--schedule", schedule,
                       {{"lockstep", Schedule::kLockstep},
                        {"forward", Schedule::kForward},
                        {"reverse", Schedule::kReverse},
                        {"random", Schedule::kRandom}},
                       "The order in which lanes, warps and blocks run (default: lockstep)");
}

// CLI11 would read "-1" as a huge number.
const CLI::Validator& whole_number() {
  static const CLI::Validator validator(
      [](const std::string& text) {
        const bool digits = !text.empty() && text.size() < 20 &&
                            text.find_first_not_of("0123456789") == std::string::npos;
        return digits ? std::string() : "'" + text + "' is not a whole number";
      },
      "");
  return validator;
}

void add_grading_choices(CLI::App& command, GradingChoices& choices) {
  command.add_option("LAB", choices.labs,
                     "A number, a name or a path: 2, 02-tree-reduction (default: all)");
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
  command
      .add_option_function<uint64_t>(
          "--seed", [&choices](uint64_t seed) { choices.seed = seed; },
          "Repeats the cases of an earlier run")
      ->check(whole_number());
  add_simulator_choices(command, choices.frontend, choices.schedule);
}

struct Arguments {
  GradeArguments grade;
  RunArguments run;
  GradingChoices verify{.backend = Backend::kSimulator};
  CalibrateArguments calibrate;
  int (*benchmark)() = nullptr;
  Action action;
};

CLI::App& add_command(CLI::App& app, Arguments& arguments, const std::string& name,
                      const std::string& help, const Action& action) {
  return *app.add_subcommand(name, help)->callback([&arguments, action] {
    arguments.action = action;
  });
}

void add_grade(CLI::App& app, Arguments& arguments) {
  GradeArguments& grade = arguments.grade;
  CLI::App& command = add_command(app, arguments, "grade", "Build, check and score your labs",
                                  [&] { return grade_command(grade); });
  add_grading_choices(command, grade.choices);
  CLI::Option* solutions =
      command.add_flag("--solutions", grade.solutions, "Grade the model answers");
  command.add_option("--from", grade.from, "Grade DIR/labs/NN-name/kernel.cu")
      ->type_name("DIR")
      ->excludes(solutions);
  command.add_option("--json", grade.json, "Also write the report as JSON")->type_name("FILE");
}

void add_run(CLI::App& app, Arguments& arguments) {
  RunArguments& run = arguments.run;
  CLI::App& command =
      add_command(app, arguments, "run", "Run a CUDA or HIP program on the checking simulator",
                  [&] { return run_command(run); });
  command.footer("Whatever follows -- goes to the program.");
  command.add_option("FILE", run.files, "Its source files")->required()->check(CLI::ExistingFile);
  add_choice<int>(command, "--warp", run.warp_size, {{"32", 32}, {"64", 64}},
                  "Lanes in a warp (default: 32)");
  command.add_option("-I", run.include_folders, "Look for headers here too")
      ->type_name("DIR")
      ->allow_extra_args(false)
      ->check(CLI::ExistingDirectory);
  add_simulator_choices(command, run.frontend, run.schedule);
  command.add_option("--seed", run.seed, "For --schedule random")->check(whole_number());
  command
      .add_option("--max-instructions", run.max_instructions,
                  "Stop a launch after this many warp instructions")
      ->check(whole_number())
      ->capture_default_str();
  command.add_flag("--counters", run.counters, "Show each launch's counters and modelled time");
  command.add_option("--json", run.json, "Also write findings and counters as JSON")
      ->type_name("FILE");
}

void add_instructor_commands(CLI::App& app, Arguments& arguments) {
  add_grading_choices(add_command(app, arguments, "verify",
                                  "Check that every shipped answer gets the grade that it should",
                                  [&] { return verify_command(arguments.verify); }),
                      arguments.verify);
  add_command(app, arguments, "calibrate", "Measure this GPU's profile, and propose targets",
              [&] { return calibrate_command(arguments.calibrate); })
      .add_option("--out", arguments.calibrate.out, "Write the profile here")
      ->type_name("FILE");

  CLI::App& bench = add_command(app, arguments, "bench", "Reproduce the figures in docs/", [&] {
    return arguments.benchmark != nullptr ? arguments.benchmark() : bench_all();
  });
  add_choice<int (*)()>(bench, "NAME", arguments.benchmark,
                        {{"simulator", bench_simulator},
                         {"regrade", bench_regrade},
                         {"vendor", bench_vendor},
                         {"model", bench_model},
                         {"repeat", bench_repeat}},
                        "Which one (default: all that this machine can run)");
  add_command(app, arguments, "test", "Build and run the kit's own tests", [] {
    std::fputs("warplab: the tests are run by the ./warplab script in a checkout\n", stderr);
    return kFault;
  });
}

int dispatch(int argc, char** argv) {
  CLI::App app("Labs in GPU synchronisation, graded with or without a GPU.", "warplab");
  app.set_version_flag("--version", "warplab " WARPLAB_VERSION);
  app.require_subcommand(1);
  Arguments arguments;
  add_grade(app, arguments);
  add_run(app, arguments);
  add_instructor_commands(app, arguments);

  if (argc > 1 && std::string_view(argv[1]) == "run") {
    char** separator = std::find(argv, argv + argc, std::string_view("--"));
    if (separator != argv + argc)
      arguments.run.program_arguments.assign(separator + 1, argv + argc);
    argc = static_cast<int>(separator - argv);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (app.get_subcommands().empty() && error.get_exit_code() != 0) {
      std::fputs(app.help().c_str(), stderr);
      return kFault;
    }
    return app.exit(error) == 0 ? kSuccess : kFault;
  }
  return arguments.action();
}

}  // namespace
}  // namespace warplab

int main(int argc, char** argv) {
  try {
    warplab::clean_up_on_interrupt();
    return warplab::dispatch(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "warplab: %s\n", error.what());
    return warplab::kFault;
  }
}
