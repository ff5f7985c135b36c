// A gradebook with everything but this run's marks: its labs, its rows and their adjustments.
#pragma once

#include "classroom/class_run.hpp"

namespace warplab::classroom {

// Throws Fault.
ClassOutcome open_gradebook(const ClassRequest& request, const Record& record, const Store& store,
                            const Examiner& examiner);

}  // namespace warplab::classroom
