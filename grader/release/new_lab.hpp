// Adds a working lab to the kit, for its author to edit.
#pragma once

#include "score/grader.hpp"

namespace warplab {

// "07-prefix-max" from "prefix-max", with the next free number, or from "7-prefix-max".
// Throws Fault for a name that will not do, or is taken.
std::string new_lab_id(const Kit& kit, const std::string& name);

// Fills in templates/lab, and yields the files that it wrote. It replaces none.
// `start` names a folder of templates/lab.
std::vector<fs::path> create_lab(const Kit& kit, Grader& grader, const std::string& id,
                                 const std::string& start);

// What lab.toml's speed.baseline_microseconds should be, from a modelled grading of the baseline.
std::string baseline_microseconds(const LabReport& baseline);

}  // namespace warplab
