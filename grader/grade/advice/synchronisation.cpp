// The diagnostics for barriers, deadlocks and warp operations.
#include "grade/advice/catalogue.hpp"

namespace warplab::advice {
namespace {

constexpr Sentence kNoRoom =
    when({"resident", "not_started"},
         "The {resident} blocks that fit on the card are all stuck likewise, and the other "
         "{not_started} cannot start until one of them ends: a running block is never set aside "
         "for a waiting one.");

std::vector<Entry> barrier_entries() {
  return {
      {Cause::kDifferentBarriers,
       "different-barriers",
       "{thread} waits at one __syncthreads() while {other} waits at another",
       {"Each call of __syncthreads() is a barrier of its own, and every thread of the block must "
        "reach the same one. Move it out of the branch, so that only the work is conditional."},
       sections::kEveryThread},
      {Cause::kBarrierPassedBy,
       "barrier-passed-by",
       "{thread} waits at a __syncthreads() that {other} passes by",
       {"Every thread of the block must reach a barrier, and equally often. Move it out of the "
        "branch, or give every thread the same number of rounds of the loop."},
       sections::kEveryThread},
      {Cause::kReturnBeforeBarrier,
       "return-before-barrier",
       "{thread} waits at a __syncthreads() that {other} returns before",
       {"Today's cards do not wait for a thread that has returned, but CUDA asks that every thread "
        "reach the barrier. Let the idle threads stay, and guard only their work."},
       sections::kEveryThread},
      {Cause::kLanesNameDifferentBarriers,
       "lanes-name-different-barriers",
       "{thread} and {other} are in one warp, but do not come to the same barrier",
       {"A numbered barrier counts whole warps. All the lanes of a warp must give the same number "
        "and the same count, and with bar.sync or bar.arrive they must do so at the same place."},
       sections::kEveryThread},
      {Cause::kInvalidBarrier,
       "invalid-barrier",
       "{thread} names barrier {barrier}, with a count of {count}",
       {when({"width"},
             "A block has barriers 0 to 15, and a count must be a multiple of the warp's {width} "
             "lanes.")},
       sections::kEveryThread},
      {Cause::kBarrierCountsDiffer,
       "barrier-counts-differ",
       "{thread} waits for {count} at barrier {barrier}, but an earlier warp named {other_count}",
       {"Every warp that takes part must give the same count: that of all the threads that arrive "
        "or wait there."},
       sections::kEveryThread},
      {Cause::kBarrierReusedTooSoon,
       "barrier-reused-too-soon",
       "{thread} can reach barrier {barrier} while it is still collecting the warps of its last "
       "use",
       {"It would then be counted with the wrong warps. Give each group of warps a number of its "
        "own. A warp that only arrives must wait at a second barrier, until the others have been "
        "through the first, before it arrives again."},
       sections::kEveryThread},
  };
}

std::vector<Entry> deadlock_entries() {
  constexpr Sentence kBehind =
      when({"held_up"}, "Behind it, {held_up} of its block cannot get past a barrier.");
  constexpr Sentence kNobodyElse = "Every other thread is stuck likewise, or has finished.";
  constexpr Message kWaits =
      "{thread} waits for {element} to change, but no running thread will change it";
  return {
      {Cause::kBarrierNeverFills,
       "barrier-never-fills",
       "{thread} waits at barrier {barrier} for {count}, but only {arrived} will ever come",
       {when({"other", "other_barrier"}, "Meanwhile {other} waits at barrier {other_barrier}."),
        "Warps that are to meet must name the same number, and the count must be that of the "
        "threads that do. With no count, a barrier waits for the whole block."},
       sections::kEveryThread},
      {Cause::kPhaseNeverEnds,
       "phase-never-ends",
       "{thread} waits at {element}, which still lacks {missing} of its {expected} arrivals",
       {"The count that a barrier starts with must be the number of threads that arrive at it in "
        "each phase.",
        kBehind},
       sections::kEveryThread},
      {Cause::kEndlessLoop,
       "endless-loop",
       "{thread} goes round an endless loop in which nothing changes",
       {kBehind, kNobodyElse}},
      {Cause::kEndlessWait,
       "endless-wait",
       kWaits,
       {kBehind, kNobodyElse,
        when(
            {"reordered"},
            "If a thread holds two locks at once, every thread must take them in the same order.")},
       sections::kBlocks},
      {Cause::kWaitForUnstartedBlock,
       "wait-for-unstarted-block",
       kWaits,
       {kBehind,
        kNoRoom,
        {"To wait for all blocks, end the kernel and launch another.", Technique::kMoreLaunches}},
       sections::kBlocks},
      {Cause::kReliesOnBlockOrder,
       "relies-on-block-order",
       kWaits,
       {kBehind,
        kNoRoom,
        {"Cards tend to start blocks in rising order, but do not promise to. Let each block take "
         "its place in the work from an atomic counter.",
         Technique::kAtomics}},
       sections::kBlocks},
  };
}

std::vector<Entry> warp_entries() {
  const std::vector<Sentence> promise = {
      "The first argument is the mask. It is a promise that all the lanes it names will make the "
      "call, with that same mask."};
  const std::vector<Sentence> keep_promise = {
      when({"upper_half"},
           "These are just the lanes from 32 up: does a 32 in the code stand for WARP_SIZE?"),
      when({"mask", "other_mask"},
           "Lanes that name each other must make one call with one mask, and not with both {mask} "
           "and {other_mask}."),
      "Move the call out of the branch, so that every lane makes it."};
  constexpr Message kLeftOut =
      "{thread} (lane {lane}) calls {operation} with the mask {mask}, which leaves it out";
  return {
      {Cause::kCallerNotInMask,
       "caller-not-in-mask",
       kLeftOut,
       {"The first argument is the mask, and it must name every lane that makes the call. For a "
        "whole warp that is FULL_MASK, or 0xffffffff with 32 lanes."},
       sections::kMasks},
      {Cause::kMaskAssumes32Lanes,
       "mask-assumes-32-lanes",
       kLeftOut,
       {"This mask assumes 32 lanes, but here a warp has 64. Use FULL_MASK, LaneMask and WARP_SIZE "
        "in place of 0xffffffff, unsigned and 32."},
       sections::kWidths},
      {Cause::kMasksDiffer, "masks-differ",
       "{thread} calls {operation} with the mask {mask}, but {lanes} of its warp called "
       "{other_operation} with the mask {other_mask} instead",
       promise, sections::kMasks, keep_promise},
      {Cause::kShuffleWidth,
       "shuffle-width",
       "{thread} calls a shuffle with the width {width}, which is not a power of two",
       {"The width cuts the warp into equal parts, and any other value gives an undefined result. "
        "To work on fewer lanes, round the width up, and let the spare lanes give a value that "
        "changes nothing."},
       sections::kMasks},
      {Cause::kLanesAtBarrier, "lanes-at-barrier",
       "{thread} calls {operation} with the mask {mask}, but {lanes} of its warp went on to a "
       "__syncthreads()",
       promise, sections::kMasks, keep_promise},
      {Cause::kLanesPassBy, "lanes-pass-by",
       "{thread} calls {operation} with the mask {mask}, but {lanes} of its warp passed it by",
       promise, sections::kMasks, keep_promise},
      {Cause::kValueFromAbsentLane,
       "value-from-absent-lane",
       "{thread} uses a value shuffled from lane {lane}, which {absence}, {use}",
       {"A shuffle from a lane that does not make the call yields garbage. Let every lane take "
        "part, the idle ones with a neutral value, or leave that result unused."},
       sections::kMasks},
      {Cause::kVoteCutTo32Bits,
       "vote-cut-to-32-bits",
       "{thread} keeps only 32 bits of the vote {vote}, and so loses the lanes from 32 up",
       {"Here a warp has 64 lanes, and a vote has a bit for each. Keep it in 64 bits (a LaneMask, "
        "or an unsigned long long), and use __popcll() and __ffsll() in place of __popc() and "
        "__ffs()."},
       sections::kWidths},
  };
}

std::vector<Entry> wavefront_entries() {
  return {
      {Cause::kCallSplitOverBranches,
       "call-split-over-branches",
       "{thread} and {other} name each other in a mask, but make their calls at different places",
       {"CUDA matches such calls by their mask. An AMD card runs one branch after the other, so "
        "there the lanes do not meet. Choose the value in the branches, and make one call after "
        "them."},
       sections::kWidths},
      {Cause::kLanesSpinForLock,
       "lanes-spin-for-lock",
       "{thread} waits for {element} to change, and it is {other}, of the same warp, that changes "
       "it",
       {"The lanes of an AMD warp run in lockstep. One that has left the loop waits for those that "
        "still spin, so there this can hang. Let one lane of each warp take the lock, or do the "
        "work and the release inside the loop."},
       sections::kWidths},
  };
}

std::vector<Entry> tensor_core_entries() {
  return {
      {Cause::kMatrixNeedsWholeWarp,
       "matrix-needs-whole-warp",
       "{thread} starts an operation of the tensor cores without {lanes} of its warp",
       {"A tile is spread over all 32 lanes, so all of them must make the same call. Give a block "
        "whole warps, and let a warp branch or return only as a whole."}},
      {Cause::kLanesNameDifferentTiles,
       "lanes-name-different-tiles",
       "{thread} and {other} are in one warp, but give different addresses or strides for a tile",
       {"A warp loads or stores one tile together. Work out its address from the warp's number, "
        "and not from the thread's."}},
      {Cause::kTileMisaligned,
       "tile-misaligned",
       "{thread} names a tile whose rows or columns do not all start at a multiple of {alignment} "
       "bytes",
       {when({"excess", "stride"},
             "It starts {excess} bytes past such a multiple, and its stride is {stride} bytes. Pad "
             "an array by 16 bytes at a time, such as by 8 halves or 4 floats.")}},
  };
}

}  // namespace

std::vector<Entry> synchronisation_entries() {
  return concatenate({barrier_entries(), deadlock_entries(), warp_entries(), wavefront_entries(),
                      tensor_core_entries()});
}

}  // namespace warplab::advice
