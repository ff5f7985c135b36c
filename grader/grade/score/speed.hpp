// Gives an answer its speed: from the model, or from a real card.
#pragma once

#include "grade/run/run.hpp"
#include "grade/score/grader.hpp"

namespace warplab {

// One for each of the part's goals, with only its target.
std::vector<Speed> untimed_speeds(const Part& part);

// `timed` is the result of a run with a card, whose first call got through.
Speed modelled_speed(const Answer& answer, const RunResult& timed);

// Runs the problem's timed cases on the GPU. Returns the speed of the first, which has the part's
// goal of that index, or what went wrong there. A part with no goals is checked, and not timed.
std::variant<Speed, Finding> measured_speed(const Answer& answer, size_t goal, Builder& builder,
                                            const std::string& source, const Gpu& gpu,
                                            uint64_t seed);

// The finding for a time of less than half the floor.
std::optional<Finding> refuse_if_impossible(const Speed& speed);

// Returns the value for a part's speed.baseline_microseconds in lab.toml. Throws Fault if the
// report on that part has no modelled time.
std::string baseline_microseconds(const LabReport& baseline);

}  // namespace warplab
