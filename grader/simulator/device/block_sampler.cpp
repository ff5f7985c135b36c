#include "simulator/device/block_sampler.hpp"

namespace warplab::sim {
namespace {

// All are counts, so the same blocks are watched on any machine.
constexpr uint64_t kFewestScattered = 8;
constexpr uint64_t kMostScattered = 48;
constexpr uint64_t kInstructionsForLongBlocks = 2'000'000;  // beyond this, fewer are enough
// Paths that are only slightly new start with some credit, and earn more as other blocks run.
constexpr int64_t kInstructionsForNewPaths = 500'000;
constexpr uint64_t kUnwatchedForEachWatched = 32;
constexpr uint64_t kOvertakingBlocks = 4;

// So that the limit on instructions bounds the time, a watched one counts as this many. Of those
// that an unwatched gang runs, this many count as one.
constexpr uint64_t kWatchedWeight = 4;
constexpr uint64_t kGangedForOne = 3;

}  // namespace

BlockSampler::BlockSampler(const Setup& setup) : setup_(setup), credit_(kInstructionsForNewPaths) {
  setup.watched.add(*this);
}

void BlockSampler::run(Machine& machine, Scheduler& scheduler) {
  const Launch& launch = machine.launch;
  const uint64_t total = launch.grid.count();
  has_unwatched_ = false;

  // A block that polls must not count on the one before it having got any further.
  const bool overtakes = setup_.lets_blocks_overtake && launch.kernel->blocks_may_wait && total > 1;
  const uint64_t end = overtakes ? total - std::min(total, kOvertakingBlocks) : total;

  if (setup_.sample_instructions != 0 && end != 0) {
    known_.erase(launch.kernel);
    credit_ = kInstructionsForNewPaths;
    const std::vector<uint64_t> chosen = choose_blocks(machine, watch(machine, scheduler, 1));
    // Blocks that are all resident may wait for any other, so none of those can be skipped.
    const bool skips = setup_.skips_unwatched &&
                       (!launch.kernel->waits_on_memory || total > scheduler.most_resident());
    const double share = static_cast<double>(total - 1) / static_cast<double>(chosen.size());
    for (const uint64_t ordinal : chosen) {
      if (ordinal < machine.blocks_started || ordinal >= end) continue;
      if (skips) machine.blocks_started = ordinal;
      run_up_to(machine, scheduler, ordinal);
      if (ordinal == machine.blocks_started) watch(machine, scheduler, 1, skips ? share : 1);
    }
    if (skips) machine.blocks_started = total;
  }
  run_up_to(machine, scheduler, end);

  if (machine.blocks_started == total) return;
  scheduler.let_blocks_overtake();
  watch(machine, scheduler, total - machine.blocks_started);
}

// Returns places in the launch's order, rising, and without the first.
std::vector<uint64_t> BlockSampler::choose_blocks(const Machine& machine,
                                                  uint64_t instructions_each) const {
  const uint64_t others = machine.launch.grid.count() - 1;
  const uint64_t affordable = setup_.sample_instructions / instructions_each;
  const uint64_t count =
      affordable >= others ? others
                           : std::min({std::clamp(affordable, kFewestScattered, kMostScattered),
                                       kInstructionsForLongBlocks / instructions_each + 1, others});
  // A block that waits on memory needs the ones before it, so those cannot be skipped.
  const bool takes_start =
      count == others || (setup_.skips_unwatched && machine.launch.kernel->waits_on_memory);
  const BlockOrder order =
      takes_start ? BlockOrder{others} : BlockOrder::scattered(others, others - 1);
  std::vector<uint64_t> chosen(count);
  for (uint64_t i = 0; i < count; ++i) chosen[i] = 1 + order.block_at(i);
  std::ranges::sort(chosen);
  return chosen;
}

void BlockSampler::run_up_to(Machine& machine, Scheduler& scheduler, uint64_t end) {
  while (machine.blocks_started < end) try_unwatched(machine, scheduler);
}

void BlockSampler::try_unwatched(Machine& machine, Scheduler& scheduler) {
  const size_t printed = machine.output.size();
  const Schedule asked_for = std::exchange(machine.schedule, Schedule::kLockstep);
  scheduler.observe_with(setup_.unwatched);
  const uint64_t start = machine.instructions;
  machine.ganged_instructions = 0;
  const Block& block = scheduler.start_alone();
  machine.instructions -= machine.ganged_instructions - machine.ganged_instructions / kGangedForOne;
  machine.last_block_end = machine.instructions;
  credit_ += static_cast<int64_t>((machine.instructions - start) / kUnwatchedForEachWatched);
  machine.schedule = asked_for;

  const PathSignature signature = signature_of(block);
  const KnownPaths::Novelty novelty = known_[machine.launch.kernel].novelty_of(block, signature);
  const bool is_worth_watching = !block.has_ended() || novelty == KnownPaths::Novelty::kGreat ||
                                 (novelty == KnownPaths::Novelty::kSlight && credit_ > 0);
  if (is_worth_watching && setup_.footprints.undo(block)) {
    scheduler.withdraw_block();
    machine.output.resize(printed);
    credit_ -= static_cast<int64_t>(watch(machine, scheduler, 1));
    return;
  }
  if (!std::exchange(has_unwatched_, true)) setup_.watched.on_unchecked_blocks();
  if (setup_.meter != nullptr) setup_.meter->count_block(signature.hash, signature.work);
  scheduler.run(0);
}

// Also runs any later blocks that these wait for. Returns the instructions of an average one.
uint64_t BlockSampler::watch(Machine& machine, Scheduler& scheduler, uint64_t blocks,
                             double stands_for) {
  const uint64_t start = machine.instructions;
  const uint64_t limit = machine.limits.instructions;
  machine.limits.instructions = start + (limit - std::min(limit, start)) / kWatchedWeight;
  just_watched_.clear();
  scheduler.observe_with(setup_.watched);
  scheduler.run(blocks);
  const uint64_t instructions = machine.instructions - start;
  machine.limits.instructions = limit;
  machine.instructions = machine.last_block_end = start + kWatchedWeight * instructions;

  if (setup_.meter != nullptr && just_watched_.size() == 1)
    setup_.meter->count_timed_block(just_watched_[0].hash, just_watched_[0].work, stands_for);
  else if (setup_.meter != nullptr)
    setup_.meter->count_timed_blocks(stands_for);
  return instructions / just_watched_.size() + 1;
}

void BlockSampler::on_block_end(const Block& block) {
  just_watched_.push_back(signature_of(block));
  known_[block.launch->kernel].add(block, just_watched_.back());
}

}  // namespace warplab::sim
