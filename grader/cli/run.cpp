// warplab run
#include <fmt/core.h>

#include "cli/setup.hpp"
#include "report/json.hpp"
#include "run/program.hpp"
#include "system/fault.hpp"
#include "system/text.hpp"

namespace warplab {
namespace {

std::string source_text(const std::string& file) {
  constexpr uintmax_t kLargest = 16 << 20;
  std::error_code error;
  if (!fs::is_regular_file(file, error) || fs::file_size(file, error) > kLargest) return "";
  return to_plain_utf8(read_file(file));
}

}  // namespace

int run_command(const RunArguments& arguments) {
  check_json_path(arguments.json);
  const Kit kit = find_kit();
  std::optional<sim::CardProfile> profile;
  if (arguments.counters || !arguments.json.empty())
    profile = sim::load_profile(load_course_settings(kit.root).profile);

  Builder builder(kit, arguments.frontend);
  const RunReport report = run_program(
      builder, {.sources = {{arguments.files.begin(), arguments.files.end()},
                            {arguments.include_folders.begin(), arguments.include_folders.end()}},
                .arguments = arguments.program_arguments,
                .warp_size = arguments.warp_size,
                .schedule = arguments.schedule,
                .seed = arguments.seed,
                .limits = {.instructions = arguments.max_instructions},
                .profile = profile ? &*profile : nullptr});

  // Standard output is the program's own.
  print(stdout, report.output);
  if (arguments.counters) print(stderr, render_counters(report.launches));
  print(stderr, render(report, source_text, style_for(stderr)));
  if (!arguments.json.empty()) write_file(arguments.json, to_json(report));
  return report.is_clean() ? kSuccess : kAnythingLess;
}

}  // namespace warplab
