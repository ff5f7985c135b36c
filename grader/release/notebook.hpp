// The students' Jupyter notebook, for Colab.
#pragma once

#include "course/kit.hpp"
#include "course/lab.hpp"

namespace warplab {

// Returns the template's cells, and three more for each lab. `folder` is where it is released to.
std::string students_notebook(const Kit& kit, const std::vector<Lab>& labs, const fs::path& folder);

}  // namespace warplab
