#include "release/release.hpp"

#include <fmt/core.h>

#include "base/archives.hpp"
#include "base/fault.hpp"
#include "base/parallel.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "course/selection.hpp"
#include "grade/choices.hpp"
#include "grade/report/console.hpp"
#include "release/allow_list.hpp"
#include "release/bundles.hpp"
#include "release/folder.hpp"
#include "release/leaks.hpp"
#include "release/model_answers.hpp"
#include "release/new_lab.hpp"
#include "release/site.hpp"

namespace warplab {
namespace {

using LabIds = std::set<std::string>;

LabIds ids_of(const std::vector<Lab>& labs) {
  LabIds ids;
  for (const Lab& lab : labs) ids.insert(lab.id);
  return ids;
}

// Loads those of the labs that the kit still has.
std::vector<Lab> labs_among(const Kit& kit, const LabIds& ids) {
  std::vector<Lab> labs;
  for (const std::string& id : ids) {
    const fs::path folder = kit.root / "labs" / id;
    if (fs::exists(folder / "lab.toml")) labs.push_back(load_lab(folder));
  }
  if (labs.empty())
    throw Fault(fmt::format("the kit has none of the labs {}", join_with(ids, ", ")));
  return labs;
}

// With no --labs, a folder keeps the labs that it has: an update must not release the others.
LabIds choose_labs(const Kit& kit, const std::vector<std::string>& names, const LabIds& earlier) {
  if (names.empty() && !earlier.empty()) return earlier;
  const std::vector<Lab> labs = select_labs(kit.root, names);
  for (const Lab& lab : labs) {
    if (lab.folder != fs::weakly_canonical(kit.root / "labs" / lab.id))
      throw Fault(lab.folder.string() + " must be among the kit's labs, to be released");
  }
  return ids_of(labs);
}

void check_outputs(const ReleaseRequest& request) {
  if (request.folder.empty() && request.classroom50.empty() && request.gradescope.empty())
    throw Fault("name a folder for the students' template, or --classroom50 or --gradescope");
  if (!request.gradescope.empty() && fs::path(request.gradescope).extension() != ".zip")
    throw Fault("--gradescope takes the file to write, whose name ends in .zip");
  check_output_path("--gradescope", request.gradescope);

  std::vector<fs::path> places;
  for (const std::string& name : {request.folder, request.classroom50, request.gradescope}) {
    if (name.empty()) continue;
    const fs::path place = (fs::weakly_canonical(fs::absolute(name)) / "").parent_path();
    for (const fs::path& other : places) {
      if (is_inside(place, other) || is_inside(other, place))
        throw Fault(
            fmt::format("{} and {} must not be inside each other", other.string(), place.string()));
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
        join_with(leaks, "\n  ")));
  }
  for (const std::string& leak : leaks) print_warning(leak);
}

// A skeleton that is already there is never replaced, and so cannot leak.
void look_for_leaks(const Kit& kit, const ReleaseRequest& request, const LabIds& in_template,
                    const LabIds& chosen) {
  show_progress("grading the skeletons and baselines, to see what they give away...");
  Builder builder(kit, Frontend::kAuto);
  Grader grader(builder, grade_options(kit, {.backend = Backend::kSimulator,
                                             .speed = SpeedPolicy::kModelled,
                                             .seed = 1,
                                             .quick = true}));
  if (!in_template.empty()) {
    std::vector<Lab> labs = labs_among(kit, in_template);
    std::erase_if(labs, [&](const Lab& lab) {
      return fs::exists(fs::path(request.folder) / "labs" / lab.id / "kernel.cu");
    });
    check_skeletons(grader, kit, labs, request.head_start);
  }
  for (const std::string& leak : baseline_leaks(grader, builder, kit, labs_among(kit, chosen)))
    print_warning(leak);
  clear_progress();
}

void check_handouts(const Kit& kit, const std::vector<Lab>& labs) {
  for (const Lab& lab : labs) {
    if (!has_handout_of_new_lab(kit, lab)) continue;
    throw Fault(fmt::format(
        "nothing was released, because handouts/{}.md is still the one that new-lab wrote. Rewrite "
        "it for your problem",
        lab.id));
  }
}

void check_hidden_cases(const ReleaseRequest& request, const std::vector<Lab>& labs) {
  for (const Lab& lab : labs) {
    if (!lab.has_hidden_cases) continue;
    if (!request.classroom50.empty()) {
      print_warning(fmt::format(
          "a Classroom 50 bundle is public, so it grades {} without its hidden cases", lab.id));
    }
    if (const fs::path file = lab.hidden_folder() / "cases.cpp"; !fs::exists(file))
      throw Fault(fmt::format("{} says that it has hidden cases, and there is no {}", lab.id,
                              file.string()));
  }
}

void update_folder(ReleaseFolder& folder, const std::string& name, const FileTree& files,
                   const LabIds& labs) {
  const FolderChanges changes = folder.update(files, labs);
  for (const fs::path& file : changes.kept) {
    print_warning(
        fmt::format("kept {}; to take the kit's newer version, delete it and release again",
                    (name / file).string()));
  }
  print(stdout, fmt::format("{} holds {} ({} files written, {} removed)\n", name,
                            join_with(labs, ", "), changes.written, changes.removed));
}

}  // namespace

ExitStatus release_course(const ReleaseRequest& request) {
  const Kit kit = find_kit();
  check_outputs(request);
  std::optional<ReleaseFolder> students;
  std::optional<ReleaseFolder> bundle;
  if (!request.folder.empty()) students.emplace(kit, request.folder, "student template");
  if (!request.classroom50.empty()) bundle.emplace(kit, request.classroom50, "Classroom 50 bundle");

  const LabIds earlier = students ? students->labs() : bundle ? bundle->labs() : LabIds();
  const LabIds chosen = choose_labs(kit, request.labs, earlier);
  const std::vector<Lab> graded = labs_among(kit, chosen);
  LabIds in_template;
  if (students) {
    in_template = earlier;
    in_template.insert(chosen.begin(), chosen.end());
  }

  // Everything is gathered and checked before anything is written.
  if (students) check_handouts(kit, labs_among(kit, in_template));
  check_hidden_cases(request, graded);
  const ShippedGrader grader = ship_grader(kit, request.packages);
  const bool zipped = !request.gradescope.empty();
  const FileTree template_files =
      students ? student_template(kit, grader, labs_among(kit, in_template), request.folder)
               : FileTree();
  const FileTree bundle_files = bundle ? classroom50_bundle(kit, grader, graded) : FileTree();
  const std::string zip = zipped ? to_zip(gradescope_autograder(kit, grader, graded)) : "";
  FileTree to_try = grading_files(kit, graded);
  if (students || bundle) try_model_answers(kit, graded, to_try);
  to_try.merge(hidden_files(graded));
  if (zipped) try_model_answers(kit, graded, to_try);
  look_for_leaks(kit, request, in_template, chosen);
  for (const std::string& warning : grader.warnings) print_warning(warning);
  if ((bundle || zipped) && load_course_settings(kit.root).speed == SpeedPolicy::kMeasured)
    print_warning(
        "course.toml asks for measured speed, so the autograder will refuse to run without a GPU");

  if (students) update_folder(*students, request.folder, template_files, in_template);
  if (bundle) update_folder(*bundle, request.classroom50, bundle_files, ids_of(graded));
  if (zipped) {
    write_file(request.gradescope, zip);
    print(stdout,
          fmt::format("{} holds {}\n", request.gradescope, join_with(ids_of(graded), ", ")));
  }
  // A folder keeps the files that have been edited there, so it may differ from what was tried.
  if (students) try_model_answers(kit, labs_among(kit, in_template), request.folder);
  if (bundle) try_model_answers(kit, graded, fs::path(request.classroom50) / "kit");
  return ExitStatus::kSuccess;
}

ExitStatus release_handouts(const HandoutsRequest& request) {
  const Kit kit = find_kit();
  ReleaseFolder site(kit, request.folder, "site of handouts");
  LabIds labs = choose_labs(kit, request.labs, site.labs());
  labs.insert(site.labs().begin(), site.labs().end());
  update_folder(site, request.folder, handouts_site(kit, labs_among(kit, labs)), labs);
  return ExitStatus::kSuccess;
}

}  // namespace warplab
