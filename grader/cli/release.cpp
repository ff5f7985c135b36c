// warplab release, and warplab handouts
#include <fmt/ranges.h>

#include "cli/setup.hpp"
#include "release/bundles.hpp"
#include "release/folder.hpp"
#include "release/leaks.hpp"
#include "release/site.hpp"
#include "system/archives.hpp"
#include "system/fault.hpp"
#include "system/parallel.hpp"

namespace warplab {
namespace {

using Ids = std::set<std::string>;

struct ReleaseArguments {
  std::string folder;
  std::vector<std::string> labs;
  std::string classroom50;
  std::string gradescope;
  std::vector<std::string> packages;
  bool head_start = false;
};

void warn(const std::string& text) {
  clear_progress();
  print(stderr, fmt::format("warning: {}\n", text));
}

Ids ids_of(const std::vector<Lab>& labs) {
  Ids ids;
  for (const Lab& lab : labs) ids.insert(lab.id);
  return ids;
}

// Those that the kit still has.
std::vector<Lab> labs_among(const Kit& kit, const Ids& ids) {
  std::vector<Lab> labs;
  for (const std::string& id : ids) {
    const fs::path folder = kit.root / "labs" / id;
    if (fs::exists(folder / "lab.toml")) labs.push_back(load_lab(folder));
  }
  if (labs.empty())
    throw Fault(fmt::format("the kit has none of the labs {}", fmt::join(ids, ", ")));
  return labs;
}

// With no --labs, a folder keeps the labs that it has: an update must not release the others.
Ids choose_labs(const Kit& kit, const std::vector<std::string>& names, const Ids& earlier) {
  if (names.empty() && !earlier.empty()) return earlier;
  const std::vector<Lab> labs = select_labs(kit.root, names);
  for (const Lab& lab : labs) {
    if (lab.folder != fs::weakly_canonical(kit.root / "labs" / lab.id))
      throw Fault(lab.folder.string() + " must be among the kit's labs, to be released");
  }
  return ids_of(labs);
}

void check_outputs(const ReleaseArguments& arguments) {
  if (arguments.folder.empty() && arguments.classroom50.empty() && arguments.gradescope.empty())
    throw Fault("name a folder for the students' template, or --classroom50 or --gradescope");
  if (!arguments.gradescope.empty() && fs::path(arguments.gradescope).extension() != ".zip")
    throw Fault("--gradescope takes the file to write, whose name ends in .zip");
  check_output_path("--gradescope", arguments.gradescope);

  std::vector<fs::path> places;
  for (const std::string& name : {arguments.folder, arguments.classroom50, arguments.gradescope}) {
    if (name.empty()) continue;
    const fs::path place = (fs::weakly_canonical(fs::absolute(name)) / "").parent_path();
    for (const fs::path& other : places) {
      if (is_inside(place, other) || is_inside(other, place))
        throw Fault(fmt::format("{} and {} must lie apart", other.string(), place.string()));
    }
    places.push_back(place);
  }
}

void check_skeletons(Grader& grader, const Kit& kit, const std::vector<Lab>& labs,
                     bool head_start) {
  std::vector<std::string> leaks;
  in_parallel(
      labs.size(), [&](size_t index) { return skeleton_leak(grader, kit, labs[index]); },
      [&](size_t, const std::optional<std::string>& leak) {
        if (leak) leaks.push_back(*leak);
      });
  if (!leaks.empty() && !head_start) {
    clear_progress();
    throw Fault(fmt::format(
        "nothing was released, because a skeleton should build, hold no answer and score 0:\n  "
        "{}\nPut the skeleton back, or add --head-start if students are meant to get this.",
        fmt::join(leaks, "\n  ")));
  }
  for (const std::string& leak : leaks) warn(leak);
}

// A skeleton that is already there is never replaced, and so cannot leak.
void look_for_leaks(const Kit& kit, const ReleaseArguments& arguments, const Ids& in_template,
                    const Ids& chosen) {
  show_progress("grading the skeletons and baselines, to see what they give away...");
  Builder builder(kit, Frontend::kAuto);
  Grader grader(builder, grade_options(kit, {.backend = Backend::kSimulator,
                                             .speed = SpeedPolicy::kModelled,
                                             .seed = 1,
                                             .quick = true}));
  if (!in_template.empty()) {
    std::vector<Lab> labs = labs_among(kit, in_template);
    std::erase_if(labs, [&](const Lab& lab) {
      return fs::exists(fs::path(arguments.folder) / "labs" / lab.id / "kernel.cu");
    });
    check_skeletons(grader, kit, labs, arguments.head_start);
  }
  for (const std::string& leak : baseline_leaks(grader, builder, kit, labs_among(kit, chosen)))
    warn(leak);
  clear_progress();
}

void update(ReleaseFolder& folder, const std::string& name, const FileTree& files,
            const Ids& labs) {
  const FolderChanges changes = folder.update(files, labs);
  for (const fs::path& file : changes.kept) {
    warn(fmt::format("kept {}; to take the kit's newer version, delete it and release again",
                     (name / file).string()));
  }
  print(stdout, fmt::format("{} holds {} ({} files written, {} removed)\n", name,
                            fmt::join(labs, ", "), changes.written, changes.removed));
}

int release(const ReleaseArguments& arguments) {
  const Kit kit = find_kit();
  check_outputs(arguments);
  std::optional<ReleaseFolder> students;
  std::optional<ReleaseFolder> bundle;
  if (!arguments.folder.empty()) students.emplace(kit, arguments.folder, "student template");
  if (!arguments.classroom50.empty())
    bundle.emplace(kit, arguments.classroom50, "Classroom 50 bundle");

  const Ids earlier = students ? students->labs() : bundle ? bundle->labs() : Ids();
  const Ids chosen = choose_labs(kit, arguments.labs, earlier);
  const std::vector<Lab> graded = labs_among(kit, chosen);
  Ids in_template;
  if (students) {
    in_template = earlier;
    in_template.insert(chosen.begin(), chosen.end());
  }

  // All is gathered and checked before anything is written.
  const ShippedGrader grader = ship_grader(kit, arguments.packages);
  const bool zipped = !arguments.gradescope.empty();
  const FileTree template_files =
      students ? student_template(kit, grader, labs_among(kit, in_template), arguments.folder)
               : FileTree();
  const FileTree bundle_files = bundle ? classroom50_bundle(kit, grader, graded) : FileTree();
  const std::string zip = zipped ? to_zip(gradescope_autograder(kit, grader, graded)) : "";
  look_for_leaks(kit, arguments, in_template, chosen);
  for (const std::string& warning : grader.warnings) warn(warning);
  if ((bundle || zipped) && load_course_settings(kit.root).speed == SpeedPolicy::kMeasured)
    warn("course.toml asks for measured speed, so the autograder will refuse to run without a GPU");

  if (students) update(*students, arguments.folder, template_files, in_template);
  if (bundle) update(*bundle, arguments.classroom50, bundle_files, ids_of(graded));
  if (zipped) {
    write_file(arguments.gradescope, zip);
    print(stdout,
          fmt::format("{} holds {}\n", arguments.gradescope, fmt::join(ids_of(graded), ", ")));
  }
  return kSuccess;
}

Option labs_to_add(std::vector<std::string>& labs) {
  return {"--labs", &labs, "The labs to add (default: those released there before, or else all)",
          Option::kLab};
}

int write_handouts(const ReleaseArguments& arguments) {
  const Kit kit = find_kit();
  ReleaseFolder site(kit, arguments.folder, "site of handouts");
  Ids labs = choose_labs(kit, arguments.labs, site.labs());
  labs.insert(site.labs().begin(), site.labs().end());
  update(site, arguments.folder, handouts_site(kit, labs_among(kit, labs)), labs);
  return kSuccess;
}

}  // namespace

Subcommand handouts_command() {
  const auto own = std::make_shared<ReleaseArguments>();
  return {"handouts",
          "Write the handouts as a static site, to upload or to print",
          {{.name = "DIR",
            .destination = &own->folder,
            .help = "The site: new, or one that this command wrote",
            .names = Option::kFolder,
            .required = true},
           labs_to_add(own->labs)},
          [own] { return write_handouts(*own); }};
}

Subcommand release_command() {
  const auto own = std::make_shared<ReleaseArguments>();
  return {
      "release",
      "Write the students' template, and autograders, with no answers in them",
      {{"DIR", &own->folder, "The students' template: new, or an earlier release", Option::kFolder},
       labs_to_add(own->labs),
       {"--classroom50", &own->classroom50, "Write a Classroom 50 bundle", Option::kFolder},
       {"--gradescope", &own->gradescope, "Write a Gradescope autograder, as a zip", Option::kFile},
       {"--package", &own->packages, "Ship the grader of these packages (default: those in dist/)",
        Option::kFile},
       {"--head-start", &own->head_start,
        "Release a kernel.cu even if it is more than a skeleton"}},
      [own] { return release(*own); }};
}

}  // namespace warplab
