#include "simulator/cost/recorder.hpp"

#include <utility>

namespace warplab::sim {
namespace {

// Fitted. Cycles of the load/store unit:
constexpr double kPredicatedAccessCycles = 0.65;
constexpr double kBarrierCycles = 0.65;
constexpr double kConflictCycles = 0.15;  // on top of the pass that a bank conflict takes
// A barrier waits for the slowest warp's load: so much longer for each doubling of the warps.
constexpr double kStragglerCyclesOfWarps = 24;
// Global atomics queue by the kilobyte. These are in turns of one atomic on a float.
constexpr uint64_t kLinesOfOneQueue = 8;
constexpr double kIntegerTurn = 0.47;
constexpr double kSectorTurn = 0.19;

constexpr uint64_t kMostInstructionsOfABlock = 1'000'000;
constexpr uint64_t kMostBlocksTogether = 8;

// The card has no such instruction for shared memory, so the lanes retry a compare-and-swap.
bool is_emulated_in_shared(const Instruction& atomic) {
  return atomic.type.kind == Type::kFloat || atomic.type.bytes == 8;
}

// ptxas has a warp combine integers that are bound for one address, and send a single atomic.
uint32_t turns_of(const Instruction& atomic, const Collisions& collisions) {
  const bool combines =
      atomic.type.kind != Type::kFloat && atomic.in.size() == 2 && atomic.opcode != Opcode::kSwap;
  return combines && collisions.addresses == 1 ? 1 : collisions.longest_queue;
}

void follow_copies(Scoreboard& scoreboard, const Instruction& effect) {
  const bool waits = effect.opcode == Opcode::kWaitForCopies;
  const bool waits_for_all = waits && effect.offset == kNowhere;
  if (waits_for_all || effect.opcode == Opcode::kCommitCopies) scoreboard.commit_copies();
  if (waits) scoreboard.wait_for_copies(waits_for_all ? 0 : effect.offset);
}

}  // namespace

Sample Recorder::take() {
  for (const Site site : visited_) {
    sample_.sites[site] = std::exchange(sites_[site].tally, {});
    sites_[site].is_visited = false;
  }
  visited_.clear();
  blocks_started_ = 0;
  const double all = std::exchange(all_instructions_, 0);
  const double recorded = std::exchange(recorded_instructions_, 0);
  const double timed = std::exchange(instructions_of_timed_blocks_, 0);
  Sample sample = std::exchange(sample_, {});
  if (all == recorded) return sample;

  Sample whole;
  whole.add(sample, all / recorded);
  whole.block_cycles = sample.block_cycles * all / timed;
  whole.warp_cycles = sample.warp_cycles * all / timed;
  return whole;
}

void Recorder::on_launch(const Launch& launch) {
  take();  // a launch that was stopped leaves its records behind
  occupancy_ = Occupancy(launch, profile_);
  caches_.start_launch(occupancy_);
  atomic_queues_ = {};
}

void Recorder::on_block_start(Block& block) {
  for (WarpRecord& record : warps_.start(block)) record = {};
  if (blocks_.size() <= block.slot) blocks_.resize(block.slot + 1);
  const bool is_left_out = takes_samples_ && ++blocks_started_ > kMostBlocksTogether;
  blocks_[block.slot] = {is_left_out ? BlockRecord::kLeftOut : BlockRecord::kRecorded};
  for (Warp& warp : block.warps) warp.watchers += is_left_out ? 0 : 1;
}

double Recorder::latest_issue(const Block& block) const {
  double latest = 0;
  for (const Warp& warp : block.warps) latest = std::max(latest, warps_[warp].scoreboard.issued());
  return latest;
}

void Recorder::on_block_end(const Block& block) {
  const BlockRecord& record = blocks_[block.slot];
  uint64_t instructions = 0;
  uint64_t longest = 0;           // of one warp
  uint64_t longest_recorded = 0;  // likewise
  for (const Warp& warp : block.warps) {
    const uint64_t own = is_recording(block) ? warps_[warp].instructions : warp.instructions;
    instructions += own;
    longest = std::max(longest, own);
    longest_recorded = std::max(longest_recorded, warps_[warp].instructions);
  }
  all_instructions_ += static_cast<double>(instructions);
  if (record.state == BlockRecord::kLeftOut) return;
  recorded_instructions_ += static_cast<double>(record.instructions);
  instructions_of_timed_blocks_ += static_cast<double>(instructions);

  const double cycles =
      latest_issue(block) * static_cast<double>(longest) / static_cast<double>(longest_recorded);
  sample_.block_cycles += cycles;
  double poll = 0;
  double publication = 0;
  for (const Warp& warp : block.warps) {
    poll = std::max(poll, warps_[warp].last_poll);
    publication = std::max(publication, warps_[warp].last_publication);
    sample_.warp_cycles += (is_recording(block) ? warps_[warp].scoreboard.issued() : cycles) /
                           static_cast<double>(block.warps.size());
  }
  if (poll > 0 && publication > poll)
    sample_.handover_cycles += publication + profile_.l2_cycles - poll;
  sample_.longest_block_cycles = std::max(sample_.longest_block_cycles, cycles);
}

Recorder::SiteRecord& Recorder::visit(const CallFrame& frame, Site site) {
  if (site >= sites_.size() || !sites_[site].is_costed) {
    const std::vector<IssueCost> costs = issue_costs(*frame.function, profile_);
    sites_.resize(std::max(sites_.size(), frame.first_site + costs.size()));
    for (size_t pc = 0; pc < costs.size(); ++pc) {
      sites_[frame.first_site + pc] = {.cost = costs[pc], .is_costed = true};
    }
  }
  if (!std::exchange(sites_[site].is_visited, true)) visited_.push_back(site);
  return sites_[site];
}

void Recorder::on_instruction(const Step& step, const Instruction& instruction) {
  Block& block = *step.warp.block;
  if (!is_recording(block)) return;
  ++warps_[step.warp].instructions;
  if (++blocks_[block.slot].instructions == kMostInstructionsOfABlock && takes_samples_) {
    blocks_[block.slot].state = BlockRecord::kCutShort;
    for (Warp& warp : block.warps) --warp.watchers;
  }

  SiteRecord& site = visit(*step.frame, step.frame->site_of(instruction));
  Tally& tally = site.tally;
  if (site.cost.counts) {
    tally.warp_instructions += 1;
    tally.active_lanes += std::popcount(step.mask);
    tally.issue_slots += site.cost.slots;
  }
  tally.load_store_cycles += kPredicatedAccessCycles * site.cost.predicated_accesses;
  if (instruction.opcode == Opcode::kPrint) tally.prints += std::popcount(step.mask);

  Scoreboard& scoreboard = warps_[step.warp].scoreboard;
  warps_[step.warp].slots += site.cost.slots;
  const double start = scoreboard.issue(step, instruction, site.cost.slots);
  if (instruction.is_control_flow() && instruction.op != Op::kJump && !site.cost.is_straight_loop)
    warps_[step.warp].vectors.close();
  // Only every fourth trip of such a loop ends in a branch.
  if (site.cost.is_unrolled &&
      (instruction.op == Op::kLoopHead || ++warps_[step.warp].unrolled_trips % 4 != 0))
    return;
  switch (instruction.op) {
    case Op::kLoad:
    case Op::kStore:
    case Op::kAtomic:
      access_start_ = start;
      return;
    case Op::kEffect:
      follow_copies(scoreboard, instruction);
      tally.waiting_cycles += scoreboard.finish(step, instruction, start + site.cost.latency);
      return;
    case Op::kBranch:
      if (site.cost.latency == 0) return;  // predicated
      [[fallthrough]];
    case Op::kCall:
    case Op::kReturn:
    case Op::kLoopHead:
      return scoreboard.hold_until(scoreboard.issued() + site.cost.latency);
    case Op::kBarrier:
      tally.barriers += 1;
      tally.load_store_cycles += kBarrierCycles;
      tally.waiting_cycles += profile_.barrier_cycles;
      return;
    case Op::kWarpOperation:
      if (instruction.warp_operation() == WarpOperation::kSync) return;
      tally.shuffles += 1;
      tally.load_store_cycles += profile_.shuffle_cycles;
      [[fallthrough]];
    default:
      tally.waiting_cycles += scoreboard.finish(step, instruction, start + site.cost.latency);
  }
}

void Recorder::on_access(const Access& access) {
  if (!is_recording(*access.step.warp.block)) return;
  const Instruction& instruction = access.instruction;
  const Space space = access.region.space;
  Tally& tally = sites_[access.site()].tally;
  if (instruction.op == Op::kAtomic) {
    const int lanes = std::popcount(access.mask);
    tally.atomics += lanes;
    if (space == Space::kGlobal) tally.global_atomics += lanes;
    tally.atomic_contention += lanes - collisions_among(access, access.mask).addresses;
  }

  Scoreboard& scoreboard = warps_[access.step.warp].scoreboard;
  // ptxas puts a fence before a release.
  if (space == Space::kGlobal && instruction.ordering.release) {
    on_fence(access.step, instruction);
    access_start_ = scoreboard.issued();
  }

  const AccessTime time = space == Space::kGlobal   ? access_global(access, tally)
                          : space == Space::kShared ? access_shared(access, tally)
                                                    : AccessTime{profile_.l1_cycles, 1};
  if (space == Space::kShared && merge_into_vector(access, time, tally)) return;
  tally.load_store_cycles += time.busy;
  if (instruction.is_async_copy && instruction.op == Op::kStore) return;  // no warp waits for it

  const double start =
      scoreboard.order_access(space, instruction.op, access_start_, time.latency, time.busy);
  if (space == Space::kGlobal && instruction.is_strong()) follow_polls(access, start);
  if (instruction.op == Op::kStore) return;
  tally.waiting_cycles += scoreboard.finish(access.step, instruction, start + time.latency);
}

bool Recorder::merge_into_vector(const Access& access, const AccessTime& time, Tally& tally) {
  WarpRecord& warp = warps_[access.step.warp];
  const IssueCost& cost = sites_[access.site()].cost;
  const std::optional<double> more_cycles = warp.vectors.merge(access, time.busy, cost.alignment);
  if (!more_cycles) return false;
  tally.issue_slots -= cost.slots;
  tally.load_store_cycles += *more_cycles;
  warp.scoreboard.finish(access.step, access.instruction, access_start_ + time.latency);
  return true;
}

void Recorder::follow_polls(const Access& access, double start) {
  WarpRecord& warp = warps_[access.step.warp];
  if (!access.instruction.uses.decides_loop) {
    if (access.instruction.op != Op::kLoad) warp.last_publication = start;
    return;
  }
  warp.last_poll = start;
  // At the start of the grid, a window over the earlier blocks is not yet full.
  const uint32_t addresses = collisions_among(access, access.mask).addresses;
  const bool is_cut_off = addresses > 1 && addresses >= access.step.warp.block->index;
  sample_.poll_width =
      std::max<double>(sample_.poll_width, is_cut_off ? access.step.width : addresses);
}

Recorder::AccessTime Recorder::access_global(const Access& access, Tally& tally) {
  const Op op = access.instruction.op;
  const Lines lines(access);
  if (op == Op::kLoad) tally.global_load_sectors += lines.sectors();
  if (op == Op::kStore) tally.global_store_sectors += lines.sectors();
  if (op == Op::kAtomic) tally.atomic_turns += queue_global_atomic(access, lines);

  RegionBytes& bytes = sample_.regions[access.region.index];
  const double moved = std::popcount(access.mask) * access.instruction.access_bytes();
  bytes.region = &access.region;
  if (op != Op::kStore) bytes.loaded += moved;
  if (op != Op::kLoad) bytes.stored += moved;

  WarpRecord& warp = warps_[access.step.warp];
  const Traffic traffic = caches_.access(
      access, lines, warp.scoreboard.earliest_access(Space::kGlobal, op, access_start_),
      warp.cache_clock, warp.slots / ++warp.global_accesses);
  warp.has_missed_l2 |= op == Op::kLoad && traffic.l2_miss > 0.5;
  tally.l2_bytes += traffic.l2_bytes;
  if (op == Op::kStore) tally.l2_bytes_stored += traffic.l2_bytes;
  tally.memory_bytes_read += traffic.memory_bytes_read;
  bytes.fetched += traffic.memory_bytes_read;
  tally.memory_bytes_written += traffic.memory_bytes_written;
  // A warp waits for the slowest of its sectors.
  const double memory_cycles =
      profile_.memory_cycles +
      profile_.straggler_cycles * std::bit_width(std::min(lines.sectors(), 16U) - 1);
  const double latency = profile_.l1_cycles +
                         traffic.l1_miss * (profile_.l2_cycles - profile_.l1_cycles) +
                         traffic.l2_miss * (memory_cycles - profile_.l2_cycles);
  // L1 has the banks of shared memory, and looks up two lines a cycle.
  const double busy =
      lines.size() == 1 ? 1 : std::max<double>(bank_passes(access).needed, lines.size() / 2.0);
  return {latency + busy - 1, busy};
}

double Recorder::queue_global_atomic(const Access& access, const Lines& lines) {
  double all_turns = 0;
  for (const LineAccess& line : lines) {
    Mask lanes = 0;
    for (const int lane : LanesOf(access.mask)) {
      if ((access.region.address + access.offset(lane)) / kLineBytes == line.line)
        lanes |= lane_bit(lane);
    }
    const double each = access.instruction.type.kind == Type::kFloat ? 1 : kIntegerTurn;
    const double turns =
        std::max(each * turns_of(access.instruction, collisions_among(access, lanes)),
                 kSectorTurn * std::popcount(line.sectors));
    atomic_queues_.add(line.line / kLinesOfOneQueue, access.step.warp.block->index, turns);
    all_turns += turns;
  }
  return all_turns;
}

Recorder::AccessTime Recorder::access_shared(const Access& access, Tally& tally) const {
  const BankPasses passes = bank_passes(access);
  tally.bank_conflicts += passes.needed - passes.fewest;
  const uint32_t width = access.instruction.access_bytes();
  double busy = width <= kWordBytes ? passes.needed : shared_cycles(access, width);
  if (access.instruction.op == Op::kAtomic) {
    const double turns = turns_of(access.instruction, collisions_among(access, access.mask));
    if (is_emulated_in_shared(access.instruction)) {
      // A warp loses its turn to each of the block's others.
      return {turns * 2 * profile_.shared_cycles * occupancy_.warps_per_block,
              turns * profile_.shared_atomic_cycles};
    }
    busy = std::max(busy, turns);
  } else {
    busy += kConflictCycles * (passes.needed - passes.fewest);
  }
  return {profile_.shared_cycles + 2 * (busy - 1), busy};
}

// A fence waits until earlier stores have arrived where its scope can see them.
void Recorder::on_fence(const Step& step, const Instruction& fence) {
  if (!is_recording(*step.warp.block)) return;
  const double cycles =
      fence.ordering.scope == Scope::kBlock ? profile_.shared_cycles : 2 * profile_.l2_cycles;
  Scoreboard& scoreboard = warps_[step.warp].scoreboard;
  scoreboard.hold_until(scoreboard.issued() + cycles);
  sites_[step.frame->site_of(fence)].tally.waiting_cycles += cycles;
}

void Recorder::on_release(const Release& release) {
  if (!is_recording(release.block)) return;
  const double time = latest_issue(release.block) + profile_.barrier_cycles;
  for (const int warp : LanesOf(release.is_of_whole_block ? 0 : release.warps))
    warps_[release.block.warps[warp]].scoreboard.hold_until(time);
}

void Recorder::on_barrier(const Block& block) {
  if (!is_recording(block)) return;
  double live = 0;
  double loading = 0;
  for (const Warp& warp : block.warps) {
    live += warp.live != 0 ? 1 : 0;
    loading += std::exchange(warps_[warp].has_missed_l2, false) ? 1 : 0;
  }
  const double release = latest_issue(block) + profile_.barrier_cycles +
                         profile_.barrier_cycles_per_warp * (live - 1) +
                         kStragglerCyclesOfWarps * std::log2(std::max(1.0, loading));
  for (const Warp& warp : block.warps) {
    if (warp.live != 0) warps_[warp].scoreboard.hold_until(release);
  }
}

}  // namespace warplab::sim
