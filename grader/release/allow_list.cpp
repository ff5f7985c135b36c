#include "release/allow_list.hpp"

#include <algorithm>

#include "base/fault.hpp"
#include "course/selection.hpp"
#include "course/settings.hpp"

namespace warplab {
namespace {

bool is_one_of(const fs::path& name, std::initializer_list<const char*> names) {
  return std::find(names.begin(), names.end(), name.string()) != names.end();
}

bool is_hidden_or_temporary(const fs::path& path) {
  const std::string name = path.filename();
  return name.starts_with('.') || name.starts_with('#') || name.ends_with('~') ||
         name == "__pycache__" ||
         is_one_of(path.extension(), {".bak", ".orig", ".rej", ".o", ".a", ".so", ".gch"});
}

// Returns "02-" for 02-tree-reduction.
std::string number_prefix(const std::string& id) { return id.substr(0, id.find('-')) + "-"; }

// Reads files of the kit, and refuses any that is a link into a folder with answers.
class FileCollector {
 public:
  explicit FileCollector(const Kit& kit) : root_(fs::canonical(kit.root)) {}

  void add(const fs::path& name) {
    const fs::path file = root_ / name;
    FileEntry released{.bytes = read_file(file)};
    for (const char* secret : {"solutions", "tests", "bench", "templates"}) {
      if (is_inside(fs::canonical(file), fs::weakly_canonical(root_ / secret)))
        throw Fault(name.string() + " leads into " + secret + "/, which is never released");
    }
    released.executable = (fs::status(file).permissions() & fs::perms::owner_exec) != fs::perms{};
    files_[name] = std::move(released);
  }

  void add_if_present(std::initializer_list<const char*> names) {
    for (const char* name : names) {
      if (fs::exists(root_ / name)) add(name);
    }
  }

  template <typename Predicate>
  void add_folder(const fs::path& folder, Predicate wanted) {
    for (const fs::path& file : files_under(root_ / folder)) {
      if (wanted(folder / file)) add(folder / file);
    }
  }

  FileTree take() { return std::move(files_); }

 private:
  fs::path root_;
  FileTree files_;
};

}  // namespace

std::vector<fs::path> files_under(const fs::path& folder) {
  std::vector<fs::path> files;
  if (!fs::is_directory(folder)) return files;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    if (is_hidden_or_temporary(entry->path()))
      entry.disable_recursion_pending();
    else if (entry->is_regular_file())
      files.push_back(entry->path().lexically_relative(folder));
  }
  std::sort(files.begin(), files.end());
  return files;
}

bool belongs_to_lab(const fs::path& path, const std::string& id) {
  if (is_inside(path, fs::path("labs") / id)) return true;
  if (path.parent_path() == "handouts") return path.filename() == id + ".md";
  return is_one_of(path.parent_path(), {"handouts/programs", "handouts/figures"}) &&
         path.filename().string().starts_with(number_prefix(id));
}

FileTree grader_sources(const Kit& kit) {
  if (!fs::exists(kit.root / "meson.build"))
    throw Fault("this copy of the course is itself a release: use the instructor's");
  FileCollector collector(kit);
  collector.add("meson.build");
  collector.add("meson_options.txt");
  for (const char* folder : {"grader", "common"})
    collector.add_folder(folder, [](const fs::path&) { return true; });
  return collector.take();
}

FileTree grading_files(const Kit& kit, const std::vector<Lab>& labs) {
  FileCollector collector(kit);
  collector.add("warplab");
  collector.add_if_present({"LICENSE", "course.toml"});

  const fs::path profile = load_course_settings(kit.root).profile.lexically_normal();
  if (!is_inside(profile, kit.root))
    throw Fault("course.toml's profile must lie inside the kit, to be released with it");
  collector.add(profile.lexically_relative(kit.root));

  for (const Lab& lab : labs) {
    const fs::path folder = fs::path("labs") / lab.id;
    for (const char* name : {"lab.toml", "harness.cu", "cases.cpp"}) collector.add(folder / name);
    if (lab.has_baseline()) collector.add(folder / "baseline.cu");
    collector.add_folder(folder, [&](const fs::path& file) {
      return is_inside(file, folder / "data") ||
             (file.parent_path() == folder && is_one_of(file.extension(), {".hpp", ".h", ".cuh"}));
    });
  }
  return collector.take();
}

FileTree hidden_files(const std::vector<Lab>& labs) {
  FileTree files;
  for (const Lab& lab : labs) {
    for (const fs::path& file : files_under(lab.hidden_folder()))
      files[fs::path("solutions") / lab.id / "hidden" / file] = {
          read_file(lab.hidden_folder() / file)};
  }
  return files;
}

FileTree learning_files(const Kit& kit, const std::vector<Lab>& labs) {
  FileCollector collector(kit);
  collector.add_if_present(
      {".clangd", ".clang-format", ".gitattributes", ".gitignore", "labs/compile_flags.txt",
       ".devcontainer/Dockerfile", ".devcontainer/devcontainer.json", ".vscode/tasks.json",
       "docs/checker.md", "docs/commands.md", "docs/explain.md", "docs/grading.md",
       "docs/setting-up.md", "docs/speed-model.md", "docs/supported.md", "environment.yml"});
  for (const Lab& lab : labs) collector.add(fs::path("labs") / lab.id / "kernel.cu");

  // An instructor's own lab may have the same number as an elective. So an elective's files start
  // with its whole id, and the other files with that number belong to the other lab.
  std::vector<Lab> electives = all_labs(kit.root);
  std::erase_if(electives, [](const Lab& lab) { return !lab.is_elective; });
  collector.add_folder("handouts", [&](const fs::path& file) {
    const auto is_named_after = [&](const Lab& lab) {
      return file.stem() == lab.id || file.filename().string().starts_with(lab.id + "-");
    };
    const auto owns = [&](const Lab& lab) {
      const bool is_unclaimed = !lab.is_elective && std::ranges::none_of(electives, is_named_after);
      return belongs_to_lab(file, lab.id) && (is_named_after(lab) || is_unclaimed);
    };
    return belongs_to_lab(file, "00-introduction") || std::ranges::any_of(labs, owns);
  });
  return collector.take();
}

std::string read_template(const Kit& kit, const fs::path& name) {
  if (!fs::is_directory(kit.root / "templates"))
    throw Fault("this copy of the course has no templates/: use the instructor's");
  return read_file(kit.root / "templates" / name);
}

}  // namespace warplab
