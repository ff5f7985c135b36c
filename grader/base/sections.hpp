// The handout sections that findings cite, besides the three in <warplab/section.hpp>. A test
// checks that each one in kAll exists.
#pragma once

#include <array>

#include "base/finding.hpp"

namespace warplab::sections {

constexpr Section kMemory{"handouts/00-introduction.md", "Two memories"};
constexpr Section kLaunches{"handouts/00-introduction.md", "Launching a kernel"};
constexpr Section kAtomics{"handouts/01-scalar-product.md", "Why += is not enough"};
constexpr Section kBarriers{"handouts/02-tree-reduction.md", "What a barrier orders"};
constexpr Section kEveryThread{"handouts/02-tree-reduction.md", "Every thread must arrive"};
constexpr Section kLockstep{"handouts/03-subgroup-reduction.md", "Lockstep is not a promise"};
constexpr Section kMasks{"handouts/03-subgroup-reduction.md", "Masks and shuffles"};
constexpr Section kBlocks{"handouts/05-global-reduction.md", "Blocks cannot wait for each other"};
constexpr Section kFences{"handouts/05-global-reduction.md", "Fences and flags"};
constexpr Section kStreams{"handouts/06-device-scan.md", "Stream order"};

inline constexpr std::array kAll = {kMemory,   kBounds,      kLaunches, kUnset, kAtomics,
                                    kBarriers, kEveryThread, kLockstep, kMasks, kWidths,
                                    kBlocks,   kFences,      kStreams};

}  // namespace warplab::sections
