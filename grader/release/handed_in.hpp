// Grades what a student has handed in to a platform. Only each lab's kernel.cu is read.
#pragma once

#include "score/grader.hpp"

namespace warplab {

enum class Layout : uint8_t {
  kRepository,  // labs/NN-name/kernel.cu, and nowhere else
  kUpload,      // that at any depth, or NN-name.cu, or a lone kernel.cu if there is one lab
};

// One lab at a time, since a platform's machine may show many cores and have little memory. Each
// `file` is relative to `folder`. Throws Fault rather than blame an answer for a broken machine.
std::vector<LabReport> grade_handed_in(Grader& grader, const std::vector<Lab>& labs,
                                       const fs::path& folder, Layout layout);

}  // namespace warplab
