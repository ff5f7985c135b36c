// warplab new-lab
#include "release/new_lab.hpp"

#include <fmt/core.h>

#include "cli/setup.hpp"

namespace warplab {
namespace {

struct NewLabArguments {
  std::string name;
  std::string start = "reduction";
};

int new_lab(const NewLabArguments& arguments) {
  const Kit kit = find_kit();
  const std::string id = new_lab_id(kit, arguments.name);
  Builder builder(kit, Frontend::kAuto);
  Grader grader(builder, grade_options(kit, {.backend = Backend::kSimulator,
                                             .speed = SpeedPolicy::kModelled,
                                             .quick = true}));
  for (const fs::path& file : create_lab(kit, grader, id, arguments.start))
    print(stdout, fmt::format("wrote {}\n", for_display(kit.root / file).string()));
  print(stdout, fmt::format("\nThe lab works as it is. Edit it as docs/writing-a-lab.md describes, "
                            "and check it with\n\n  ./warplab verify {}\n",
                            id));
  return kSuccess;
}

}  // namespace

Subcommand new_lab_command() {
  const auto own = std::make_shared<NewLabArguments>();
  return {"new-lab",
          "Add a working lab to the kit, for you to edit",
          {{.name = "NAME",
            .destination = &own->name,
            .help = "Such as prefix-max, which gets the next number, or 07-prefix-max",
            .required = true},
           {"--start",
            one_of<std::string>(
                own->start, {{"reduction", "reduction"}, {"2d", "2d"}, {"any-order", "any-order"}}),
            "The kind of problem to start from (default: reduction)"}},
          [own] { return new_lab(*own); }};
}

}  // namespace warplab
