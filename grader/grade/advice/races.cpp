// The diagnostics for races.
#include "grade/advice/catalogue.hpp"

namespace warplab::advice {
namespace {

constexpr Message kRace = "{first} {first_verb} {element} while {second} {second_verb} it";

constexpr Sentence kShape = when({"declaration"}, "The array is declared as {declaration}.");
constexpr Sentence kVolatile =
    when({"volatile"}, "`volatile` does not order the accesses of two threads.");
constexpr Sentence kMixed = when({"one_atomic"}, "An atomic is safe only against other atomics.");
constexpr Sentence kCopyOverwrites =
    when({"async_copy"},
         "A copy may take place as soon as it is started, and until it has been waited for.");
constexpr Sentence kAfterTheWait =
    when({"async_copy"},
         "So the barrier goes after the wait for the copy, or before the line that starts it.");
constexpr Sentence kSamePlace =
    when({"no_place", "both_write"},
         "The simulator found no place where a barrier ends this race. So the two threads have got "
         "the same element by mistake: check how the index is worked out.");
constexpr Sentence kSecondBuffer = when({"aliases"},
                                        "One thread then overwrites what another still has to "
                                        "read. Give the launch a second buffer for its results.");
constexpr Sentence kBlockFence = when({"block_fence"},
                                      "The fence on line {block_fence} has only the block's scope, "
                                      "so it orders nothing for another block.");
constexpr Sentence kEarlyWait =
    when({"early_wait"},
         "The cudaStreamWaitEvent() on line {early_wait} waits for nothing, since its event has "
         "not been recorded yet. Move it after the cudaEventRecord().");

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long sentences span lines among short ones
std::vector<Entry> races_within_a_block() {
  constexpr Sentence kOneSum{
      when({"one_line", "scalar"},
           "Each thread reads it and then writes it, and another can write in between. To add to "
           "one variable from many threads, use atomicAdd()."),
      Technique::kAtomics};
  return {
      {Cause::kRaceInWarp,
       "race-in-warp",
       kRace,
       {when({"warp"},
             "Both are in warp {warp}, but lanes of a warp need not run in lockstep, and no "
             "__syncwarp() that names both lies between the two accesses."),
        kCopyOverwrites, kMixed, kVolatile, kShape},
       sections::kLockstep,
       {kAfterTheWait, kSecondBuffer, kOneSum,
        when({"one_line"},
             "Both accesses are on one line. In every step of this kind, read into a local "
             "variable, call __syncwarp(), write, and call __syncwarp() again, with both calls "
             "where every lane reaches them."),
        when({"in_branch"},
             "Between the accesses, only some lanes run the code. Split that branch, so that every "
             "lane reaches a __syncwarp() between its two halves."),
        kSamePlace,
        when({"volatile"},
             "Split each step such as s[t] += s[t + 16]: read into a local variable, call "
             "__syncwarp(), write, and call __syncwarp() again."),
        when({"no_place"},
             "The simulator found no place where one more line ends this race. Check that each "
             "lane is meant to use this element."),
        "Every lane must reach one between them."}},
      {Cause::kRaceInBlock,
       "race-in-block",
       kRace,
       {{when({"warps"},
              "They are in different warps ({warps}), which run at their own pace, and no "
              "__syncthreads() lies between the two accesses."),
         Technique::kBlockBarriers,
         "They are in different warps ({warps}), which run at their own pace."},
        when({"numbered_barriers"},
             "A barrier with a count orders only the warps that take part in it. An arrival covers "
             "only what its thread did before it, and only a wait learns from the others."),
        kCopyOverwrites,
        kMixed,
        kVolatile,
        kShape},
       sections::kBarriers,
       {kAfterTheWait,
        kSecondBuffer,
        kOneSum,
        {when({"one_line", "no_place"},
              "Both accesses are on one line, so a thread reads what another overwrites in the "
              "same step. Read into a local variable, wait at a barrier that every thread reaches, "
              "and then write."),
         Technique::kBlockBarriers},
        {when({"in_branch"},
              "Between the accesses, only some threads run the code. Split that branch, so that "
              "every thread reaches a barrier between its two halves."),
         Technique::kBlockBarriers},
        kSamePlace,
        when({"no_place"},
             "The simulator found no place where a barrier ends this race. Check that each thread "
             "is meant to use this element."),
        {"Every thread of the block must reach one between them.", Technique::kBlockBarriers,
         "In this lab warps do not wait for each other, so each must keep to its own part of the "
         "array."}}},
      {Cause::kRaceOnOneElement,
       "race-on-one-element",
       kRace,
       {"Several threads write this one element at the same line, so they overwrite each other.",
        kShape},
       sections::kAtomics,
       {{when({"updates"},
              "Each reads it first, and another can write in between. To add to one element from "
              "many threads, use atomicAdd()."),
         Technique::kAtomics},
        "Two threads have got the same place. Check how the index is worked out: each thread that "
        "writes needs an element of its own."}},
      {Cause::kCopyNotAwaited,
       "copy-not-awaited",
       kRace,
       {"The copy has been started, but nobody has waited for it, and a barrier alone does not "
        "finish a copy.",
        kShape},
       sections::kBarriers,
       {"The thread that started it must wait for it, before the barrier that lets others use the "
        "data. A wait that leaves N groups pending, such as __pipeline_wait_prior(N), does not "
        "cover the newest N."}},
      {Cause::kCopyAwaitedByAnother,
       "copy-awaited-by-another",
       kRace,
       {"The copy has been waited for, but a wait covers only the thread that makes it.", kShape},
       sections::kBarriers,
       {{"Put a __syncthreads() after the wait, and before this access.", Technique::kBlockBarriers,
         "Put a __syncwarp() after the wait, and before this access."}}},
  };
}

std::vector<Entry> races_between_blocks() {
  return {
      {Cause::kRaceAcrossBlocks,
       "race-across-blocks",
       kRace,
       {"They are in different blocks. Blocks run in any order, and __syncthreads() waits only for "
        "the threads of its own block.",
        when({"fences"}, "A __threadfence() makes nobody wait either."), kMixed, kVolatile},
       sections::kBlocks,
       {kSecondBuffer,
        {when({"both_write", "one_atomic"},
              "Do the plain write before the launch, with a memset or an earlier kernel.")},
        when({"both_write"},
             "Two blocks have got the same place. Check how the index is worked out."),
        {"To use what other blocks write, end the kernel there, and do the rest in a second "
         "launch. A launch that reads its neighbours' elements must write to another array.",
         Technique::kMoreLaunches, "Let each block keep to its own part of the array."}}},
      {Cause::kRaceDespiteAtomics,
       "race-despite-atomics",
       kRace,
       {"They are in different blocks, and the kernel's atomics do not order these two accesses.",
        kBlockFence, kVolatile},
       sections::kFences,
       {when({"block_fence"},
             "Make the one on line {block_fence} a __threadfence(), and likewise that on the other "
             "side."),
        kSecondBuffer,
        when({"no_place", "both_write"},
             "No added fence or barrier ends the race, so two blocks have got the same place. "
             "Check how the index is worked out."),
        when({"no_place"},
             "No added fence or barrier ends the race. So the reader has not waited for a flag "
             "that is set after this write. It may read only what the flag's value vouches for."),
        when({"read_came_first"},
             "The read came before the write, so the reader has not waited for it. It may read "
             "only what the flag's value vouches for."),
        when({"fences"},
             "A fence orders only what comes before it in the writer, and after it in the reader, "
             "with the flag in between. Check that order on both sides."),
        "A flag orders nothing by itself. It takes the write, __threadfence() and an atomic write "
        "in one block, and then an atomic read, __threadfence() and the read in the other."}},
      {Cause::kAtomicScopeTooNarrow,
       "atomic-scope-too-narrow",
       kRace,
       {"An atomic of block scope is atomic only among the threads of one block. Use the device's "
        "scope: atomicAdd() in place of atomicAdd_block(), for example."},
       sections::kFences},
      {Cause::kLockWithoutFence,
       "lock-without-fence",
       kRace,
       {"The second thread took a lock, but has no fence after taking it that reaches the first "
        "thread. So it may still see memory as it was before the lock was released.",
        kBlockFence},
       sections::kFences,
       {"Put __threadfence() straight after the loop that takes the lock, on every path."}},
  };
}
// NOLINTEND(bugprone-suspicious-missing-comma)

std::vector<Entry> benign_races() {
  return {
      {Cause::kFlagWithoutFence,
       "flag-without-fence",
       kRace,
       {"One thread has a fence before it sets a flag, but the one that reads the flag has none "
        "after it that reaches so far. That works on today's cards, yet only a fence on each side "
        "is promised to.",
        kBlockFence},
       sections::kFences},
      {Cause::kSameValueStored,
       "same-value-stored",
       kRace,
       {"Both store the same value, so on today's cards the order does not matter. It is still a "
        "race, and one thread could do the job."},
       sections::kAtomics},
      {Cause::kLookBeforeSwap,
       "look-before-swap",
       kRace,
       {"The plain read may see an old value. That does no harm as long as the compare-and-swap "
        "that follows has the last word. An atomic load would say so."},
       sections::kFences},
      {Cause::kSystemAtomicBesideHost,
       "system-atomic-beside-host",
       kRace,
       {"This is right if the host's access is atomic too, which the simulator cannot see. If it "
        "is not, wait for the kernel first."},
       sections::kStreams},
  };
}

std::vector<Entry> races_between_streams() {
  constexpr Sentence kOrderStreams =
      "Nothing makes the second wait for the first. The simplest cure is to put both in one "
      "stream.";
  return {
      {Cause::kRaceBetweenKernels,
       "race-between-kernels",
       kRace,
       {"Kernels in different streams can overlap, and CUDA does not look at which addresses they "
        "touch."},
       sections::kStreams,
       {kEarlyWait, kOrderStreams}},
      {Cause::kRaceWithTransfer,
       "race-with-transfer",
       kRace,
       {when({"transfer"},
             "{transfer} is queued in a stream, like a kernel, and can overlap work in other "
             "streams.")},
       sections::kStreams,
       {kEarlyWait,
        when({"no_stream"},
             "It names no stream, so it is in the default one, and may return before the data has "
             "arrived. A non-blocking stream does not wait for the default one. Use the call's "
             "Async form, with the other's stream."),
        kOrderStreams}},
      {Cause::kRaceWithHost,
       "race-with-host",
       kRace,
       {when({"with_kernel"}, "A launch returns before its kernel has run."),
        when({"transfer"}, "{transfer} returns before it has read or written the host's buffer.")},
       sections::kStreams,
       {"The host must wait for it before it touches that memory. Only cudaDeviceSynchronize(), "
        "cudaStreamSynchronize() and cudaEventSynchronize() are sure to wait, and a query counts "
        "only once it has returned cudaSuccess."}},
  };
}

}  // namespace

std::vector<Entry> race_entries() {
  return concatenate(
      {races_within_a_block(), races_between_blocks(), benign_races(), races_between_streams()});
}

}  // namespace warplab::advice
