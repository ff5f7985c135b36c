// Prepares a gradebook with everything but this run's marks: its labs, rows and adjustments.
#pragma once

#include "classroom/class_run.hpp"

namespace warplab::classroom {

// Throws Fault.
ClassOutcome prepare_gradebook(const ClassRequest& request, const ClassState& state,
                               const Store& store, const GraderSetup& grader_setup);

}  // namespace warplab::classroom
