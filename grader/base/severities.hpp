// Which findings are errors, and which are only warnings. This is the one place that decides it.
#pragma once

#include <map>
#include <utility>

#include "base/finding.hpp"

namespace warplab {

class Severities {
 public:
  // A finding is an error unless the table lists it.
  Severity of(Kind kind, Cause cause) const {
    const auto entry = table_.find({kind, cause});
    return entry == table_.end() ? Severity::kError : entry->second;
  }

  // A lab may raise or lower any entry.
  void set(Kind kind, Cause cause, Severity severity) { table_[{kind, cause}] = severity; }

 private:
  static constexpr Severity kWarning = Severity::kWarning;

  std::map<std::pair<Kind, Cause>, Severity> table_ = {
      {{Kind::kSharedRace, Cause::kSameValueStored}, kWarning},
      {{Kind::kGlobalRace, Cause::kSameValueStored}, kWarning},
      {{Kind::kSharedRace, Cause::kFlagWithoutFence}, kWarning},
      {{Kind::kGlobalRace, Cause::kFlagWithoutFence}, kWarning},
      {{Kind::kSharedRace, Cause::kLookBeforeSwap}, kWarning},
      {{Kind::kGlobalRace, Cause::kLookBeforeSwap}, kWarning},
      {{Kind::kGlobalRace, Cause::kSystemAtomicBesideHost}, kWarning},
      {{Kind::kBarrierDivergence, Cause::kReturnBeforeBarrier}, kWarning},
      {{Kind::kWarpMask, Cause::kVoteCutTo32Bits}, kWarning},
      {{Kind::kUninitialized, Cause::kUnsetCopiedToHost}, kWarning},
      // Much published code, CUB's scan for one, counts on blocks starting in rising order.
      {{Kind::kDeadlock, Cause::kReliesOnBlockOrder}, kWarning},
      {{Kind::kCrash, Cause::kAllocationFails}, kWarning},
      {{Kind::kLeak, Cause::kLeak}, kWarning},
  };
};

}  // namespace warplab
