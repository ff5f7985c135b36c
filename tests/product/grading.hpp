// Grades a text as the answer to one of the shipped labs, on the simulator.
#pragma once

#include "../support.hpp"
#include "base/text.hpp"
#include "course/profile_file.hpp"
#include "course/selection.hpp"
#include "course/settings.hpp"
#include "grade/score/answer_file.hpp"
#include "grade/score/grader.hpp"

namespace warplab {

inline fs::path program() {
  return fs::read_symlink("/proc/self/exe").parent_path() / "../../grader/cli/warplab";
}

// Runs the built program, as a user would.
inline Outcome warplab(std::vector<std::string> arguments,
                       std::vector<std::string> environment = {}) {
  arguments.insert(arguments.begin(), program().string());
  return run({.arguments = std::move(arguments), .environment = std::move(environment)});
}

inline Outcome warplab_bench(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), program().parent_path() / "../../bench/runner/warplab-bench");
  return run({.arguments = std::move(arguments)});
}

inline Lab lab_numbered(const std::string& number) {
  return select_labs(find_kit().root, {number}).front();
}

// A student's repository, in a folder with an awkward name.
class Submission {
 public:
  fs::path root() const { return scratch_.path() / "Zoë's wörk (1)"; }

  fs::path save(const std::string& lab, const std::string& bytes) const {
    fs::path file = root() / "labs" / lab_numbered(lab).id / "kernel.cu";
    fs::create_directories(file.parent_path());
    write_file(file, bytes);
    return file;
  }

 private:
  ScratchFolder scratch_;
};

inline std::string solution_of(const Lab& lab, const std::string& file = "kernel.cu") {
  return read_answer(find_kit().root / "solutions" / lab.id / file);
}

// One of tests/answers, by its name without the extension.
inline std::string other_answer(const std::string& name) {
  const fs::path whole = find_kit().root / "tests/answers" / (name + ".cu");
  return read_answer(fs::exists(whole) ? whole : fs::path(whole).replace_extension(".diff"));
}

inline GradeOptions options_for(Depth depth, uint64_t seed = 1) {
  return {.cases = {.seed = seed},
          .profile = load_profile(load_course_settings(find_kit().root).profile),
          .depth = depth};
}

inline LabReport grade(const Lab& lab, const std::string& kernel, Depth depth = Depth::kQuick,
                       uint64_t seed = 1) {
  Builder builder(find_kit(), Frontend::kAuto);
  return Grader(builder, options_for(depth, seed)).grade_text(lab, kernel);
}

// Fails the test if `text` lacks `from`, so that an edit to a solution cannot leave a test idle.
inline std::string edited(std::string text, const std::string& from, const std::string& to) {
  const size_t position = text.find(from);
  EXPECT_NE(position, std::string::npos) << from;
  return position == std::string::npos ? text : text.replace(position, from.size(), to);
}

// A copy of one of tests/assignments, which a test may edit.
class Assignment {
 public:
  explicit Assignment(std::string id) : id_(std::move(id)) {
    fs::copy(find_kit().root / "tests/assignments", root(), fs::copy_options::recursive);
  }

  const fs::path& root() const { return scratch_.path(); }
  fs::path folder() const { return root() / "labs" / id_; }
  Lab lab() const { return load_lab(folder()); }
  std::string answer(const std::string& file = "kernel.cu") const {
    return read_file(root() / "solutions" / id_ / file);
  }
  void edit(const std::string& file, const std::string& from, const std::string& to) const {
    write_file(folder() / file, edited(read_file(folder() / file), from, to));
  }

 private:
  std::string id_;
  ScratchFolder scratch_;
};

}  // namespace warplab
