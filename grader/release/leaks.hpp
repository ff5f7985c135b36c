// Finds answers that a release would hand out without meaning to.
#pragma once

#include "grade/score/grader.hpp"

namespace warplab {

// Says what is wrong if the lab's kernel.cu has been worked on, and so is no skeleton any more.
std::optional<std::string> skeleton_leak(Grader& grader, const Kit& kit, const Lab& lab);

// Returns a warning for each lab whose answer is given away by the baseline of a `released` lab.
// Each baseline is graded as an answer to the labs before it. Leaks that grading cannot find are
// listed in solutions/NN-name/release.toml.
std::vector<std::string> baseline_leaks(Grader& grader, Builder& builder, const Kit& kit,
                                        const std::vector<Lab>& released);

}  // namespace warplab
