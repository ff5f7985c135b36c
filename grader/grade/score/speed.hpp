// Gives an answer its speed: from the model, or from a real card.
#pragma once

#include "grade/run/run.hpp"
#include "grade/score/grader.hpp"

namespace warplab {

// `timed` is the result of a run with a card, whose first call got through.
Speed modelled_speed(const Answer& answer, const RunResult& timed);

// Runs the timed cases on the GPU. Returns the speed, or what went wrong there.
std::variant<Speed, Finding> measured_speed(const Answer& answer, Builder& builder,
                                            const std::string& source, const Gpu& gpu,
                                            uint64_t seed);

// The finding for a time of less than half the floor.
std::optional<Finding> refuse_if_impossible(const Speed& speed);

}  // namespace warplab
