// Sorts a trace by statement and by thread, and names what it finds there as the source does.
#pragma once

#include <span>

#include "quiz/source.hpp"
#include "simulator/trace/trace.hpp"

namespace warplab::quiz {

// The most that a question may ask a reader to follow.
constexpr sim::Reads kMostReads = 16;

struct BlockRun {
  const sim::Trace* trace = nullptr;
  const sim::TracedLaunch* launch = nullptr;
  uint64_t index = 0;
  const sim::TracedBlock* traced = nullptr;

  uint32_t threads() const { return launch->block_size(); }
  uint32_t width() const { return trace->warp_size; }
  const sim::TracedWarp& warp_of(uint32_t thread) const { return traced->warps[thread / width()]; }

  // What the thread's branches depend on. It is unknown unless all that it did was recorded.
  sim::Reads path_reads(uint32_t thread) const;
  bool is_known() const;  // for every thread

  std::string name() const;                        // "block 2", "block (1, 0) of launch 2"
  std::string thread_name(uint32_t thread) const;  // "thread 5", "thread (5, 2)"
  std::string threads_name(const std::set<uint32_t>& threads) const;  // "threads 5 and 6"
  std::string warp_name(uint32_t warp) const;                         // "warp 1 of block 2"
};

// One thread's part in one operation.
struct Turn {
  const sim::TracedOperation* operation = nullptr;
  const sim::ThreadEffect* effect = nullptr;  // the first, if it moves a vector
  uint32_t step = 0;                          // of its warp
};

// All that one block does of one kind on one statement, such as its stores to one array.
struct Action {
  BlockRun block;
  const Statement* statement = nullptr;
  sim::TracedOperation::Action kind = sim::TracedOperation::kRead;
  std::map<uint32_t, std::vector<Turn>> turns = {};  // by thread
  // One expression makes them all, so a reader would count them as the trace does.
  bool is_countable = true;
  std::string array = {};  // its name, if a reader has one for it
  bool is_visible = true;  // in the statement's own text, and not only in a function that it calls
  bool is_shared = false;

  bool accesses_memory() const { return kind <= sim::TracedOperation::kAtomic; }
  // Null unless the thread makes that many, and a reader can follow it so far.
  const Turn* turn_of(uint32_t thread, size_t turn) const;

  std::string target() const;                // "`sums`"
  std::string verb(bool is_plural) const;    // "stores to `sums` on line 18"
  std::string turn_name(size_t turn) const;  // "second store to `sums` on line 18"
};

std::vector<BlockRun> blocks_of(const sim::Trace& trace);
std::vector<Action> actions_of(const sim::Trace& trace, const Source& source);

bool moves_a_vector(const sim::TracedOperation& operation);
// "tile[3][5]", "slots[2].state". Returns nothing unless the touch is of exactly one number.
std::optional<std::string> element_of(const sim::Trace& trace, const Turn& turn);
// What it read, wrote or received, if that is a small whole number.
std::optional<int> small_value_of(const sim::Trace& trace, const Turn& turn);

}  // namespace warplab::quiz
