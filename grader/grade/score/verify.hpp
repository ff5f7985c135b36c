// The course's check of itself: every answer that it ships must get the grade that it is meant to.
#pragma once

#include "grade/score/grader.hpp"

namespace warplab {

struct ShippedAnswer {
  enum Role : uint8_t {
    kSkeleton,  // scores 0
    kBaseline,  // right and clean, though it may break rules, and short of the target
    kValid,     // the model answer or an alternative: full marks, and no unexpected warning
    kTuned,     // right and clean, though it may break the lab's rules
    kMistake,   // gets the finding that its first line names: "// expect: shared-race"
  };

  const Lab* lab;
  fs::path file;
  Role role;
};

std::vector<ShippedAnswer> find_shipped_answers(const Lab& lab, const fs::path& solutions_root);

// Returns what is wrong with the grade, or nothing.
std::optional<std::string> check_grade(const ShippedAnswer& shipped_answer,
                                       const LabReport& report);

}  // namespace warplab
