// Puts the simulator's findings into words that suit the reader.
#pragma once

#include <functional>
#include <set>

#include "finding/finding.hpp"
#include "system/files.hpp"

namespace warplab::advice {

// What advice may suggest, and a lab's rules may forbid.
enum class Technique : uint8_t { kNone, kAtomics, kVotes, kBlockBarriers, kMoreLaunches };

struct Reader {
  std::set<Technique> forbidden = {};
  // Whether the reader has the handout of a lab, such as "02-tree-reduction".
  std::function<bool(const std::string&)> has_handout = [](const std::string&) { return true; };
};

// One who has the labs that are in this folder, and is free to use any technique.
Reader reader_with(const fs::path& labs_folder);

// Fills in the message, the explanation and the link of each finding that has a cause. Takes away
// any link that the reader could not follow.
void put_in_words(Finding& finding, const Reader& reader = {});
std::vector<Finding> in_words(std::vector<Finding> findings, const Reader& reader = {});

// Stable from release to release: "race-in-warp".
std::string_view name_of(Cause cause);

}  // namespace warplab::advice
