#include "release/bundles.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/fault.hpp"
#include "base/markup.hpp"
#include "base/sandbox/process.hpp"
#include "base/text.hpp"
#include "course/questions.hpp"
#include "grade/report/console.hpp"
#include "release/allow_list.hpp"
#include "release/links.hpp"
#include "release/notebook.hpp"

namespace warplab {
namespace {

struct HeaderOnlyLibrary {
  const char* name;  // as pkg-config knows it
  const char* folder;
  const char* package;  // as Debian knows it
  const char* flags = "";
};

constexpr HeaderOnlyLibrary kVendoredLibraries[] = {
    {"CLI11", "CLI", "libcli11-dev"},
    {"fmt", "fmt", "libfmt-dev", "-DFMT_HEADER_ONLY"},
    {"nlohmann_json", "nlohmann", "nlohmann-json3-dev"},
    {"tomlplusplus", "toml++", "libtomlplusplus-dev"}};

std::string ask_pkg_config(const char* question, const HeaderOnlyLibrary& library) {
  const Outcome outcome = run({.arguments = {"pkg-config", question, library.name}});
  if (!outcome.succeeded())
    throw Fault(
        fmt::format("with no package, the Gradescope zip carries {}, which is not installed ({})",
                    library.name, library.package));
  return outcome.output.substr(0, outcome.output.find('\n'));
}

fs::path find_headers(const HeaderOnlyLibrary& library) {
  for (const fs::path& folder : {fs::path(ask_pkg_config("--variable=includedir", library)),
                                 fs::path(ask_pkg_config("--variable=prefix", library)) / "include",
                                 fs::path("/usr/include")}) {
    if (folder.is_absolute() && fs::is_directory(folder / library.folder))
      return folder / library.folder;
  }
  throw Fault(fmt::format("cannot find the headers of {} ({})", library.name, library.package));
}

void vendor_library(const Kit& kit, const HeaderOnlyLibrary& library, FileTree& files) {
  const fs::path home = "libraries";
  const fs::path headers = find_headers(library);
  for (const fs::path& file : files_under(headers))
    files[home / "include" / library.folder / file] = {read_file(headers / file)};

  // Only Debian and Ubuntu have this file. Elsewhere, the notice at the top of each header must do.
  const fs::path licence = headers / "../../share/doc" / library.package / "copyright";
  if (fs::exists(licence)) files[home / "licences" / library.name] = {read_file(licence)};

  files[home / "pkgconfig" / (std::string(library.name) + ".pc")] = {
      fill_template(read_template(kit, "gradescope/library.pc"),
                    {{"name", library.name},
                     {"version", ask_pkg_config("--modversion", library)},
                     {"flags", library.flags}})};
}

// An autograder has its own copy of the kit, in kit/, so that students cannot change how they are
// graded.
FileTree autograder_kit(const Kit& kit, const ShippedGrader& grader, const std::vector<Lab>& labs) {
  FileTree files;
  for (auto& [path, file] : grading_files(kit, labs)) files["kit" / path] = std::move(file);
  for (const auto& [path, file] : grader.files) files["kit" / path] = file;
  return files;
}

std::string students_readme(const Kit& kit, const std::vector<Lab>& labs) {
  std::string rows;
  for (const Lab& lab : labs) {
    rows += fmt::format(
        "| [{0}](handouts/{1}.md) | [labs/{1}/kernel.cu](labs/{1}/kernel.cu) | {2}{3} |\n",
        replace_all(lab.title, "|", "\\|"), lab.id, lab.points().total(),
        lab.has_hidden_cases ? ", with hidden cases" : "");
  }
  const long number = std::strtol(labs.front().id.c_str(), nullptr, 10);
  return fill_template(
      read_template(kit, "student/README.md"),
      {{"labs", rows}, {"first", number > 0 ? std::to_string(number) : labs.front().id}});
}

}  // namespace

FileTree student_template(const Kit& kit, const ShippedGrader& grader, const std::vector<Lab>& labs,
                          const fs::path& folder) {
  FileTree files = grading_files(kit, labs);
  files.merge(learning_files(kit, labs));
  files.insert(grader.files.begin(), grader.files.end());
  files["warplab"].executable = true;
  if (const auto flags = files.find("labs/compile_flags.txt"); flags != files.end()) {
    flags->second.bytes =
        replace_all(flags->second.bytes, "../common/simulator", "../build/common/simulator");
  }
  for (const Lab& lab : labs) {
    if (const std::vector<std::string> questions = questions_of(kit.root, lab.id);
        !questions.empty())
      files[fs::path("labs") / lab.id / "answers.md"] = {blank_answers(questions)};
  }
  files["labs.ipynb"] = {students_notebook(kit, labs, folder)};
  files["warplab_notebook.py"] = {read_template(kit, "student/warplab_notebook.py")};
  files["README.md"] = {students_readme(kit, labs)};
  files[".github/workflows/classroom.yml"] = {read_template(kit, "student/classroom.yml")};
  remove_dead_links(files);
  return files;
}

void fit_for_classroom50(FileTree& bundle) {
  // The platform packs the bundle itself, so a little room is left for a different gzip.
  constexpr size_t kLimitBytes = 10 << 20;
  constexpr size_t kRoomBytes = 128 << 10;
  const auto fits = [&] { return to_tar_gz(bundle).size() + kRoomBytes <= kLimitBytes; };
  if (fits()) return;
  if (bundle.contains("kit/grader/x86_64.tar.gz") &&
      bundle.erase("kit/grader/aarch64.tar.gz") != 0 && fits()) {
    print_warning("to fit in Classroom 50's 10 MiB, the bundle has no grader for Arm runners");
    return;
  }
  const auto largest = std::ranges::max_element(
      bundle, {}, [](const auto& file) { return file.second.bytes.size(); });
  throw Fault(fmt::format(
      "Classroom 50 refuses a bundle of over 10 MiB when packed. This one's largest file is {}, "
      "of {:.1f} MiB. Release fewer labs in it, or ship the smaller grader of `warplab package`",
      largest->first.string(), static_cast<double>(largest->second.bytes.size()) / (1 << 20)));
}

FileTree classroom50_bundle(const Kit& kit, const ShippedGrader& grader,
                            const std::vector<Lab>& labs) {
  FileTree files = autograder_kit(kit, grader, labs);
  files["autograder.py"] = {read_template(kit, "classroom50/autograder.py")};
  fit_for_classroom50(files);
  return files;
}

FileTree gradescope_autograder(const Kit& kit, const ShippedGrader& grader,
                               const std::vector<Lab>& labs) {
  FileTree files = autograder_kit(kit, grader, labs);
  for (auto& [path, file] : hidden_files(labs)) files["kit" / path] = std::move(file);
  for (const char* script : {"setup.sh", "run_autograder"})
    files[script] = {read_template(kit, fs::path("gradescope") / script), true};
  // With this, setup.sh needs only conda-forge for the course's compiler. Without, it fetches one.
  if (const std::optional<fs::path> micromamba = find_program("micromamba"))
    files["bin/micromamba"] = {read_file(*micromamba), true};
  // Gradescope's Ubuntu may have to compile the grader, and its own libraries are too old for that.
  if (!grader.suits_any_x86) {
    for (const HeaderOnlyLibrary& library : kVendoredLibraries) vendor_library(kit, library, files);
  }
  return files;
}

}  // namespace warplab
