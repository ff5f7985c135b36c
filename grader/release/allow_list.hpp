// Lists the files of the kit that may be released. No other file ever is.
#pragma once

#include "base/archives.hpp"
#include "course/kit.hpp"
#include "course/lab.hpp"

namespace warplab {

// The files that are needed to build the grader.
FileTree grader_sources(const Kit& kit);

// The other files that are needed to grade these labs. The skeletons are not among them.
FileTree grading_files(const Kit& kit, const std::vector<Lab>& labs);

// The labs' hidden cases, which may go only where students cannot read them.
FileTree hidden_files(const std::vector<Lab>& labs);

// The files that only a student needs: skeletons, handouts, the manual, and settings for editors.
FileTree learning_files(const Kit& kit, const std::vector<Lab>& labs);

// Whether a released path belongs to that lab alone.
bool belongs_to_lab(const fs::path& path, const std::string& id);

// Lists the files under `folder`, sorted and relative to it. It leaves out hidden files, and those
// that editors and compilers leave behind.
std::vector<fs::path> files_under(const fs::path& folder);

// Reads a file of templates/. Throws Fault in a copy that has none.
std::string read_template(const Kit& kit, const fs::path& name);

}  // namespace warplab
