// warplab new-lab
#include "release/new_lab.hpp"

#include <fmt/core.h>

#include "cli/setup.hpp"

namespace warplab {
namespace {

int new_lab(const std::string& name) {
  const Kit kit = find_kit();
  const std::string id = new_lab_id(kit, name);
  Builder builder(kit, Frontend::kAuto);
  Grader grader(builder, grade_options(kit, {.backend = Backend::kSimulator,
                                             .speed = SpeedPolicy::kModelled}));
  for (const fs::path& file : create_lab(kit, grader, id))
    print(stdout, fmt::format("wrote {}\n", for_display(kit.root / file).string()));
  print(stdout, fmt::format("\nThe lab works as it is. Edit it as docs/instructor.md describes, "
                            "and check it with\n\n  ./warplab verify {}\n",
                            id));
  return kSuccess;
}

}  // namespace

Subcommand new_lab_command() {
  const auto name = std::make_shared<std::string>();
  return {"new-lab",
          "Add a working lab to the kit, for you to edit",
          {{.name = "NAME",
            .destination = name.get(),
            .help = "Such as prefix-max, which gets the next number, or 07-prefix-max",
            .required = true}},
          [name] { return new_lab(*name); }};
}

}  // namespace warplab
