// Turns a finding's cause and facts into a message, an explanation and a link to a handout.
#pragma once

#include <functional>
#include <set>

#include "base/files.hpp"
#include "base/finding.hpp"

namespace warplab::advice {

// What advice may suggest, and a lab's rules may forbid.
enum class Technique : uint8_t { kNone, kAtomics, kBlockBarriers, kMoreLaunches };

// The student who will read the advice: what the lab forbids them, and which handouts they have.
struct Reader {
  std::set<Technique> forbidden = {};
  // Whether the reader has the handout of a lab, such as "02-tree-reduction".
  std::function<bool(const std::string&)> has_handout = [](const std::string&) { return true; };
};

// Returns a reader who has the labs in this folder, and may use any technique.
Reader reader_with(const fs::path& labs_folder);

// Fills in the message, the explanation and the link of a finding that has a cause. It removes a
// link to a handout that the reader does not have.
void add_advice(Finding& finding, const Reader& reader = {});
std::vector<Finding> with_advice(std::vector<Finding> findings, const Reader& reader = {});

// Says what it takes for a fault to show, such as another order or an earlier call. It is part of
// the explanation of a finding that has a cause.
std::string notes_on(const Facts& facts);

// Returns a name that stays the same from release to release, such as "race-in-warp".
std::string_view name_of(Cause cause);

}  // namespace warplab::advice
