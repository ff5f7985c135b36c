// Checks the labs against the answers that the kit ships, and prints the outcome: `warplab verify`.
#pragma once

#include "base/exit_status.hpp"
#include "grade/choices.hpp"

namespace warplab {

struct VerifyRequest {
  GradingChoices choices = {.backend = Backend::kSimulator};
  bool mutants = false;  // instead, lists the faulty changes to the model answer that still pass
};

// Succeeds if every shipped answer gets the grade that it should. Mutants that pass are no failure,
// since some are still right. Throws Fault.
ExitStatus verify_labs(const VerifyRequest& request);

}  // namespace warplab
