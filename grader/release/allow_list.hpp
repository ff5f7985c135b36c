// Which of the kit's files may leave it. What is not named here stays.
#pragma once

#include "course/kit.hpp"
#include "course/lab.hpp"
#include "system/archives.hpp"

namespace warplab {

// All that it takes to build the grader.
FileTree grader_sources(const Kit& kit);

// What else it takes to grade these labs. No skeletons.
FileTree grading_files(const Kit& kit, const std::vector<Lab>& labs);

// What only a student needs: skeletons, handouts, the manual, and settings for editors.
FileTree learning_files(const Kit& kit, const std::vector<Lab>& labs);

// Whether a released path belongs to that lab alone.
bool belongs_to_lab(const fs::path& path, const std::string& id);

// All under `folder`, but for hidden files and what editors and compilers leave behind.
std::vector<fs::path> files_under(const fs::path& folder);

// A file of templates/. Throws Fault in a copy that has none.
std::string read_template(const Kit& kit, const fs::path& name);

}  // namespace warplab
