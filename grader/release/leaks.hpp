// Answers that a release would hand out without meaning to.
#pragma once

#include "score/grader.hpp"

namespace warplab {

// Says what is wrong if the lab's kernel.cu has been worked on, and so is no skeleton any more.
std::optional<std::string> skeleton_leak(Grader& grader, const Kit& kit, const Lab& lab);

// One sentence for each other lab whose answer is given away by one of the `released`. Each
// baseline is graded as an answer to the labs before it, and solutions/NN-name/release.toml names
// the rest.
std::vector<std::string> baseline_leaks(Grader& grader, Builder& builder, const Kit& kit,
                                        const std::vector<Lab>& released);

}  // namespace warplab
