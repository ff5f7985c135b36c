#include "release/model_answers.hpp"

#include <fmt/core.h>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "grade/choices.hpp"
#include "grade/report/console.hpp"
#include "grade/score/answer_file.hpp"
#include "release/allow_list.hpp"
#include "toolchain/cache.hpp"

namespace warplab {
namespace {

// A lab that opens a file by a relative path must not find it in the instructor's checkout.
class WorkingFolder {
 public:
  explicit WorkingFolder(const fs::path& folder) { fs::current_path(folder); }
  WorkingFolder(const WorkingFolder&) = delete;
  WorkingFolder& operator=(const WorkingFolder&) = delete;
  ~WorkingFolder() {
    std::error_code error;
    fs::current_path(earlier_, error);
  }

 private:
  fs::path earlier_ = fs::current_path();
};

// Covers everything that decides the grade, so that a release which changes none of it is quick.
CacheKey key_of_trial(const Kit& copy, const Lab& lab, const std::string& answer,
                      Builder& builder) {
  CacheKey key;
  key.add(builder.frontend_description());
  key.add(answer);
  key.add(read_source_or_empty(copy.root / "course.toml"));
  for (const fs::path& file : {fs::path("/proc/self/exe"), load_course_settings(copy.root).profile})
    key.add(fingerprint(read_file(file)));
  for (const fs::path& folder : {lab.folder, lab.hidden_folder(), copy.common}) {
    for (const fs::path& file : files_under(folder)) {
      if (file != "kernel.cu" && file != "answers.md")
        key.add(file.string() + fingerprint(read_file(folder / file)));
    }
  }
  return key;
}

std::string note_on_missing_files(const Lab& original, const Lab& released) {
  std::vector<std::string> missing;
  for (const fs::path& file : files_under(original.folder)) {
    if (file != "kernel.cu" && !fs::exists(released.folder / file)) missing.push_back(file);
  }
  if (missing.empty()) return "";
  return fmt::format(
      "\nThese files of labs/{} are not released: {}. Put a file that the cases need in its data/, "
      "and read it as docs/writing-a-lab.md shows.",
      original.id, join_with(missing, ", "));
}

void try_model_answer(const Kit& copy, const Lab& lab, const std::string& answer) {
  Builder builder(copy, Frontend::kAuto);
  Cache passed(copy.cache);
  const CacheKey key = key_of_trial(copy, lab, answer, builder);
  if (passed.find(key)) return;

  show_progress(fmt::format("grading the model answer of {} in the released copy...", lab.id));
  GradeOptions options = grade_options(
      copy, {.backend = Backend::kSimulator, .speed = SpeedPolicy::kModelled, .seed = 1});
  options.hidden = HiddenUse::kShownIfPresent;
  const LabReport report = Grader(builder, options).grade_text(lab, answer);
  if (!report.is_clean()) throw Fault("its grade is:\n\n" + render(report, {}));
  if (report.has_full_marks())
    passed.store(key, {});
  else
    print_warning(fmt::format("the model answer of {} scores only {}/{} with {}", lab.id,
                              report.score(), report.max_score(), builder.frontend_description()));
}

}  // namespace

void try_model_answers(const Kit& kit, const std::vector<Lab>& labs, const fs::path& root) {
  Kit copy = kit;
  copy.root = fs::canonical(root);
  const WorkingFolder inside(copy.root);
  for (const Lab& lab : labs) {
    const fs::path model = kit.root / "solutions" / lab.id / "kernel.cu";
    if (!fs::exists(model)) {
      print_warning(fmt::format("{} has no model answer, so its released copy is untried", lab.id));
      continue;
    }
    const Lab released = load_lab(copy.root / "labs" / lab.id);
    try {
      try_model_answer(copy, released, read_answer(model));
    } catch (const Fault& fault) {
      clear_progress();
      throw Fault(fmt::format("the model answer of {} fails in the released copy: {}{}", lab.id,
                              fault.what(), note_on_missing_files(lab, released)));
    }
  }
  clear_progress();
}

void try_model_answers(const Kit& kit, const std::vector<Lab>& labs, const FileTree& copy) {
  const ScratchFolder folder;
  write_tree(folder.path(), copy);
  try_model_answers(kit, labs, folder.path());
}

}  // namespace warplab
