// The diagnostics for races.
#include "grade/advice/catalogue.hpp"

namespace warplab::advice {
namespace {

constexpr std::string_view kRace = "{first} {first_verb} {element} while {second} {second_verb} it";

constexpr const char* kShape = "The array is declared as {declaration}.";
constexpr const char* kVolatile =
    "{volatile}`volatile` does not order the accesses of two threads.";
constexpr const char* kMixed = "{one_atomic}An atomic is safe only against other atomics.";
constexpr const char* kCopyOverwrites =
    "{async_copy}A copy may take place as soon as it is started, and until it has been waited for. "
    "So the barrier goes after the wait for the copy, or before the line that starts it.";
constexpr const char* kTheseWait =
    "Only cudaDeviceSynchronize(), cudaStreamSynchronize() and cudaEventSynchronize() are sure to "
    "wait. Recording an event or asking for the time between two does not, and a query counts only "
    "once it has returned cudaSuccess.";

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long sentences span lines among short ones
std::vector<Entry> races_within_a_block() {
  return {
      {Cause::kRaceInWarp,
       "race-in-warp",
       kRace,
       {"Both are in warp {warp}, but lanes of a warp need not run in lockstep, and no "
        "__syncwarp() that names both lies between the two accesses.",
        "Put one between line {line_before} and line {line_after}.",
        "Put one after line {last_line}, since line {first_line} runs again after it.",
        "{one_line}Both accesses are on one line. So read into a local variable, call "
        "__syncwarp(), write, and call __syncwarp() again, in every step of this kind.",
        "{volatile}A step such as s[t] += s[t + 16] needs one in its middle too: read into a local "
        "variable, call __syncwarp(), and then write.",
        kCopyOverwrites, kMixed, kVolatile, kShape},
       sections::kLockstep},
      {Cause::kRaceInBlock,
       "race-in-block",
       kRace,
       {{"They are in different warps ({warps}), which run at their own pace, and no "
         "__syncthreads() lies between the two accesses.",
         Technique::kBlockBarriers,
         "They are in different warps ({warps}), which run at their own pace. In this lab warps do "
         "not wait for each other, so each must keep to its own part of the array."},
        {"Put one between line {line_before} and line {line_after}, where every thread reaches it.",
         Technique::kBlockBarriers},
        {"Put one after line {last_line}, where every thread reaches it: a fast thread goes on to "
         "the next round or call, and to line {first_line}, while others are still there.",
         Technique::kBlockBarriers},
        {"{one_line}{in_loop}End each round of the loop with one, where every thread reaches it.",
         Technique::kBlockBarriers},
        {"{one_line}If a thread reads what another overwrites in the same step, read into a local "
         "variable, wait at a barrier, and then write.",
         Technique::kBlockBarriers},
        "{numbered_barriers}A barrier with a count orders only the warps that take part in it. An "
        "arrival covers only what its thread did before it, and only a wait learns from the "
        "others.",
        kCopyOverwrites,
        kMixed,
        kVolatile,
        kShape},
       sections::kBarriers},
      {Cause::kRaceOnOneElement,
       "race-on-one-element",
       kRace,
       {"Several threads write this one element at the same line, so they overwrite each other, "
        "and a barrier before or after the line cannot help.",
        "Check the index: give each thread an element of its own, or let only one thread write.",
        {"To add to one element from many threads, use atomicAdd().", Technique::kAtomics},
        {"{in_loop}If they write it in different rounds of a loop, end each round with a barrier.",
         Technique::kBlockBarriers},
        kShape},
       sections::kAtomics},
      {Cause::kCopyNotAwaited,
       "copy-not-awaited",
       kRace,
       {"The copy has been started, but nobody has waited for it, and a barrier alone does not "
        "finish a copy.",
        "The thread that started it must first wait for it: with __pipeline_commit() and then "
        "__pipeline_wait_prior(0), with cooperative_groups::wait(), or at the pipeline or barrier "
        "that the copy was given. A wait that leaves N groups pending does not cover the newest N.",
        {"After that wait, a __syncthreads() lets the other threads use the data.",
         Technique::kBlockBarriers},
        kShape},
       sections::kBarriers},
      {Cause::kCopyAwaitedByAnother,
       "copy-awaited-by-another",
       kRace,
       {"The copy has been waited for, but a wait covers only the thread that makes it.",
        {"Put a __syncthreads() after the wait, and before this access.", Technique::kBlockBarriers,
         "Put a __syncwarp() after the wait, and before this access."},
        kShape},
       sections::kBarriers},
  };
}

std::vector<Entry> races_between_blocks() {
  constexpr const char* kApart =
      "They are in different blocks. Blocks run in any order, and __syncthreads() waits only for "
      "the threads of its own block.";
  const Sentence second_launch{
      "To use what other blocks have produced, end the kernel there, and do the rest in a second "
      "launch.",
      Technique::kMoreLaunches, "Let each block keep to its own part of the array."};
  const Sentence one_atomic{
      "If several threads test the element and then change it, do both in one step, with an atomic "
      "such as atomicCAS() or atomicMax().",
      Technique::kAtomics};
  return {
      {Cause::kRaceAcrossBlocks,
       "race-across-blocks",
       kRace,
       {kApart, "{fences}A __threadfence() makes nobody wait either.", second_launch,
        "{one_line}If a block overwrites what its neighbour still has to read, write the results "
        "to a second array.",
        one_atomic, kMixed, kVolatile},
       sections::kBlocks},
      {Cause::kRaceDespiteAtomics,
       "race-despite-atomics",
       kRace,
       {kApart,
        {"An atomic or a flag orders nothing else by itself. It takes the first access, then "
         "__threadfence(), then an atomic write, which the other block reads, and then a "
         "__threadfence() there. If several threads take part, each block also needs a "
         "__syncthreads() between their accesses and its atomic.",
         Technique::kAtomics},
        second_launch,
        one_atomic,
        kMixed,
        kVolatile},
       sections::kFences},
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
        "Put __threadfence() straight after the loop that takes the lock, on every path."},
       sections::kFences},
  };
}
// NOLINTEND(bugprone-suspicious-missing-comma)

std::vector<Entry> benign_races() {
  return {
      {Cause::kFlagWithoutFence,
       "flag-without-fence",
       kRace,
       {"One thread has a fence before it sets a flag, but the one that reads the flag has none "
        "after it. "
        "That works on today's cards, yet only a fence on each side is promised to."},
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
  constexpr const char* kOrderStreams =
      "Put both in one stream, or record an event after the first and make the second's stream "
      "wait for it with cudaStreamWaitEvent().";
  return {
      {Cause::kRaceBetweenKernels,
       "race-between-kernels",
       kRace,
       {"Kernels in different streams can overlap, and CUDA does not look at which addresses they "
        "touch.",
        kOrderStreams, kTheseWait},
       sections::kStreams},
      {Cause::kRaceWithTransfer,
       "race-with-transfer",
       kRace,
       {"{transfer} is queued in a stream, like a kernel, and can overlap work in other streams.",
        "{no_stream}It names no stream, so it is in the default one, and may return before the "
        "data has arrived. A non-blocking stream does not wait for the default one. Use the call's "
        "Async form, with the other's stream.",
        kOrderStreams},
       sections::kStreams},
      {Cause::kRaceWithHost,
       "race-with-host",
       kRace,
       {"{with_kernel}A launch returns before its kernel has run. Wait for it before the host "
        "touches its memory.",
        "{transfer} returns before it has read or written the host's buffer. Wait for its stream "
        "before the host touches that buffer, or give each copy a buffer of its own.",
        kTheseWait},
       sections::kStreams},
  };
}

}  // namespace

std::vector<Entry> race_entries() {
  return concatenate(
      {races_within_a_block(), races_between_blocks(), benign_races(), races_between_streams()});
}

}  // namespace warplab::advice
