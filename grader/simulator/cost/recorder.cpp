#include "simulator/cost/recorder.hpp"

#include <utility>

#include <warplab/random.hpp>
#include "simulator/ptxas/registers.hpp"

namespace warplab::sim {
namespace {

constexpr uint64_t kMostRecordedOfABlock = 600'000;  // instructions and lines
constexpr uint64_t kMostBlocksTogether = 8;
// Beyond either of these, a launch keeps only blocks that are much heavier than all before.
constexpr size_t kMostBlocksKept = 64;
constexpr double kMostInstructionsKept = 1'000'000;
constexpr size_t kLongestStretch = 4096;

bool is_constant(const Access& access, size_t input, uint64_t value) {
  const std::vector<Operand>& in = access.instruction.in;
  return in.size() > input && !is_register(in[input]) &&
         static_cast<uint32_t>(access.step.frame->function->constants[~in[input]]) == value;
}

}  // namespace

void Sample::add(Sample other, double weight) {
  for (const auto& [site, tally] : other.sites) sites[site].add(tally, weight);
  for (BlockRecording& block : other.kept) kept.emplace_back(std::move(block)).blocks *= weight;
  blocks += weight * other.blocks;
  instructions += weight * other.instructions;
}

Sample Recorder::take_sample() {
  const double all = std::exchange(all_instructions_, 0);
  const double watched = std::exchange(watched_instructions_, 0);
  std::map<Site, Tally> sites;
  for (const Site site : std::exchange(visited_, {})) {
    sites[site].add(std::exchange(sites_[site].tally, {}), watched > 0 ? all / watched : 1);
    sites_[site].is_visited = false;
  }
  blocks_started_ = 0;
  // Blocks that draw their work differ by the order in which they run. Others are taken to be
  // alike.
  const double for_each_watched = launch_.draws_work
                                      ? all / std::max(instructions_of_watched_blocks_, 1.0)
                                      : blocks_ended_ / std::max(sample_.blocks, 1.0);
  blocks_ended_ = instructions_of_watched_blocks_ = 0;
  Sample whole;
  whole.add(std::exchange(sample_, {}), for_each_watched);
  whole.sites = std::move(sites);
  return whole;
}

LaunchRecording Recorder::take_launch() {
  for (size_t buffer = 0; buffer < launch_.buffers.size(); ++buffer) {
    launch_.atomics.push_back(
        {slices_[buffer].collision_probability(), sectors_[buffer].collision_probability()});
  }
  return std::exchange(launch_, {});
}

void Recorder::on_launch(const Launch& launch) {
  take_sample();  // a launch that was stopped leaves its records behind
  launch_ = {};
  uint32_t& registers = registers_[launch.kernel];
  if (registers == 0) registers = estimate_registers(*launch.kernel, registers_of_card_);
  launch_.registers = registers;
  stretch_numbers_.clear();
  line_numbers_.clear();
  slices_ = sectors_ = {};
  blocks_kept_ = 0;
  instructions_kept_ = heaviest_kept_ = 0;
}

void Recorder::on_block_start(Block& block) {
  const bool is_left_out = takes_samples_ && ++blocks_started_ > kMostBlocksTogether;
  for (WarpRecord& record : warps_.start(block)) {
    record = {};
    record.is_watched = record.is_recorded = !is_left_out;
  }
  if (blocks_.size() <= block.slot) blocks_.resize(block.slot + 1);
  blocks_[block.slot] = {.is_left_out = is_left_out,
                         .limit = kMostRecordedOfABlock / block.warps.size()};
  for (Warp& warp : block.warps) warp.watchers += is_left_out ? 0 : 1;
}

void Recorder::on_block_end(const Block& block) {
  ++blocks_ended_;
  BlockRecording recording;
  uint64_t longest = 0;
  for (const Warp& warp : block.warps) {
    WarpRecord& record = warps_[warp];
    const uint64_t all = record.is_watched ? record.instructions : warp.instructions;
    all_instructions_ += static_cast<double>(all);
    instructions_of_watched_blocks_ += record.instructions != 0 ? static_cast<double>(all) : 0;
    watched_instructions_ += static_cast<double>(record.instructions);
    close_stretch(record);
    if (record.recorded != 0 && all > longest) {
      longest = all;
      recording.whole = static_cast<double>(all) / static_cast<double>(record.recorded);
    }
    for (const uint32_t stretch : record.recording.stretches)
      recording.instructions += static_cast<double>(launch_.stretches[stretch].code.size());
    recording.warps.push_back(std::move(record.recording));
  }
  if (blocks_[block.slot].is_left_out) return;

  const double instructions = recording.instructions * recording.whole;
  sample_.blocks += 1;
  sample_.instructions += instructions;
  const bool has_room =
      blocks_kept_ < kMostBlocksKept && instructions_kept_ < kMostInstructionsKept;
  if (!has_room && instructions < 1.25 * heaviest_kept_) return;
  ++blocks_kept_;
  instructions_kept_ += recording.instructions;
  heaviest_kept_ = std::max(heaviest_kept_, instructions);
  sample_.kept.push_back(std::move(recording));
}

Recorder::SiteRecord& Recorder::visit(const CallFrame& frame, Site site) {
  if (site >= sites_.size() || sites_[site].selection == nullptr) {
    std::vector<Selection>& code = selections_[frame.function];
    if (code.empty()) code = select_instructions(*frame.function);
    sites_.resize(std::max(sites_.size(), frame.first_site + code.size()));
    for (size_t pc = 0; pc < code.size(); ++pc) sites_[frame.first_site + pc].selection = &code[pc];
  }
  if (!std::exchange(sites_[site].is_visited, true)) visited_.push_back(site);
  return sites_[site];
}

void Recorder::on_instruction(const Step& step, const Instruction& instruction) {
  WarpRecord& warp = warps_[step.warp];
  if (!warp.is_watched) return;
  const uint32_t pc = step.frame->pc_of(instruction);
  SiteRecord& site = visit(*step.frame, step.frame->first_site + pc);
  Tally& tally = site.tally;
  if (!instruction.is_free) {
    tally.warp_instructions += 1;
    tally.active_lanes += std::popcount(step.mask);
  }
  if (instruction.opcode == Opcode::kPrint) tally.prints += std::popcount(step.mask);
  if (instruction.op == Op::kBarrier) tally.barriers += 1;
  if (instruction.passes_values()) tally.shuffles += 1;
  ++warp.instructions;
  if (!warp.is_recorded) return;

  ++warp.recorded;
  record(warp, *step.frame, pc, *site.selection);
  BlockRecord& block = blocks_[step.warp.block->slot];
  if (!warp.open_stretch.empty() || warp.recorded + warp.recording.lines.size() < block.limit)
    return;
  block.is_cut_short = true;
  stop_recording(step.warp);
}

void Recorder::stop_recording(Warp& warp) {
  WarpRecord& record = warps_[warp];
  if (!std::exchange(record.is_recorded, false) || !takes_samples_) return;
  record.is_watched = false;
  --warp.watchers;
}

// Warps that went on without one that they wait for would be replayed too fast.
void Recorder::on_barrier(const Block& block) {
  if (!blocks_[block.slot].is_cut_short) return;
  blocks_[block.slot].limit = 0;
}

void Recorder::record(WarpRecord& warp, const CallFrame& frame, uint32_t pc,
                      const Selection& selection) {
  // The arms of a predicated branch are in the stretch already.
  if (warp.predicated != nullptr) {
    warp.selected = warp.arms_start;
    warp.event = warp.arms_first_event;
    for (const uint32_t in_arm : warp.predicated->arms) {
      if (in_arm == pc) return;
      ++warp.selected;
      warp.event += has_event(frame.function->code[in_arm]) ? 1 : 0;
    }
    warp.predicated = nullptr;
  }

  if (selection.starts_stretch || warp.open_stretch.size() >= kLongestStretch) close_stretch(warp);
  warp.stretch_hash = scramble(warp.stretch_hash + frame.first_site + pc + 1);
  warp.selected = warp.open_stretch.size();
  warp.event = warp.recording.events.size();
  append(warp, frame, pc, false);
  if (selection.is_predicated) {
    warp.predicated = &selection;
    warp.arms_start = warp.open_stretch.size();
    warp.arms_first_event = warp.recording.events.size();
    for (const uint32_t in_arm : selection.arms) append(warp, frame, in_arm, true);
  } else if (selection.unrolled_trips > 1 && ++warp.trips < selection.unrolled_trips) {
    warp.open_stretch.back().is_dropped = true;
  } else if (selection.ends_stretch) {
    close_stretch(warp);
  }
}

void Recorder::append(WarpRecord& warp, const CallFrame& frame, uint32_t pc, bool is_guarded) {
  const Instruction& instruction = frame.function->code[pc];
  const Site site = frame.first_site + pc;
  warp.open_stretch.push_back(
      {&instruction, sites_[site].selection, frame.first_row, site, is_guarded});
  if (has_event(instruction)) warp.recording.events.emplace_back();
}

void Recorder::close_stretch(WarpRecord& warp) {
  if (warp.open_stretch.empty()) return;
  const auto [known, is_new] =
      stretch_numbers_.try_emplace(std::exchange(warp.stretch_hash, 0), launch_.stretches.size());
  if (is_new) {
    for (Selected& selected : warp.open_stretch) {
      const auto [line, is_first] =
          line_numbers_.try_emplace(calls_.line_of(selected.line), launch_.lines.size());
      if (is_first) launch_.lines.push_back(line->first);
      selected.line = line->second;
    }
    launch_.stretches.push_back(schedule_stretch(warp.open_stretch, launch_.registers));
  }
  warp.open_stretch.clear();
  warp.trips = 0;
  WarpRecording& recording = warp.recording;
  recording.stretches.push_back(known->second);

  // How often a poll is repeated is the simulator's doing, so only the first is kept.
  if (warp.polled_address == 0) return;
  if (std::exchange(warp.last_polled_address, warp.polled_address) == warp.polled_address) {
    recording.stretches.resize(warp.after_last_poll.stretches);
    recording.events.resize(warp.after_last_poll.events);
    recording.lines.resize(warp.after_last_poll.lines);
  }
  warp.after_last_poll = {recording.stretches.size(), recording.events.size(),
                          recording.lines.size()};
  warp.polled_address = 0;
}

void Recorder::on_collective(Warp& warp, const WarpCollective& collective) {
  WarpRecord& record = warps_[warp];
  if (collective.instruction->opcode != Opcode::kMatchAny || !record.is_recorded ||
      record.event >= record.recording.events.size())
    return;
  uint8_t values = 0;
  for (const int lane : LanesOf(collective.present))
    values += first_lane(Row{collective.results[0].data()}[lane]) == lane ? 1 : 0;
  record.recording.events[record.event].turns = values;
}

void Recorder::on_access(const Access& access) {
  WarpRecord& warp = warps_[access.step.warp];
  if (!warp.is_watched) return;
  if (access.region.space == Space::kGlobal) {
    const Lines lines(access);
    count_access(access, &lines);
    if (warp.is_recorded) record_global(access, lines, warp);
    return;
  }
  count_access(access, nullptr);
  if (!warp.is_recorded) return;
  if (access.region.space == Space::kShared) return record_shared(access, warp);
  // Constant memory serves one address at a time, and is about as near as local memory.
  Event& event = warp.recording.events[warp.event];
  event.place = Event::kLocal;
  event.passes[0] =
      static_cast<uint8_t>(access.region.space == Space::kLocal
                               ? (access.instruction.access_bytes() + kWordBytes - 1) / kWordBytes
                               : collisions_of(access).addresses);
}

void Recorder::count_access(const Access& access, const Lines* lines) {
  Tally& tally = sites_[access.site()].tally;
  const Op op = access.instruction.op;
  const int lanes = std::popcount(access.mask);
  if (op == Op::kAtomic) {
    tally.atomics += lanes;
    tally.global_atomics += lines != nullptr ? lanes : 0;
    tally.atomic_contention += lanes - collisions_of(access).addresses;
  }
  if (access.region.space == Space::kShared) {
    const BankPasses passes = bank_passes(access);
    tally.bank_conflicts += passes.needed - passes.fewest;
  }
  if (lines == nullptr) return;
  if (op == Op::kLoad) tally.global_load_sectors += lines->sectors();
  if (op == Op::kStore) tally.global_store_sectors += lines->sectors();
  if (access.region.origin == Region::kHarness)
    tally.bytes_moved += lanes * access.instruction.access_bytes() * (op == Op::kAtomic ? 2 : 1);
}

void Recorder::record_shared(const Access& access, WarpRecord& warp) {
  const Instruction& instruction = access.instruction;
  const Selection& selection = *sites_[access.site()].selection;
  const uint32_t bytes = instruction.access_bytes();
  const uint64_t first = access.offset(first_lane(access.mask));
  Event& event = warp.recording.events[warp.event];
  event.place = Event::kShared;
  warp.open_stretch[warp.selected].reaches_shared = true;
  event.first = static_cast<uint32_t>(access.region.address + first);
  event.passes.fill(static_cast<uint8_t>(shared_passes(access, bytes)));
  // ptxas puts idle loads before an asynchronous copy.
  if (instruction.is_async_copy) event.passes[0] += 2;

  if (instruction.op == Op::kAtomic) {
    const Collisions collisions = collisions_of(access);
    // The card adds floats in a loop of compare-and-swaps. It has an instruction that counts the
    // lanes which add 1 to one word. In any other atomic, all lanes of a bank take turns.
    event.is_float = instruction.type.kind == Type::kFloat || instruction.type.bytes == 8;
    event.turns = static_cast<uint8_t>(selection.combines_lanes ? 1 : collisions.longest_queue);
    const bool counts =
        instruction.opcode == Opcode::kAdd && !instruction.uses.used && is_constant(access, 1, 1);
    if (!counts && !selection.combines_lanes)
      event.passes[0] = static_cast<uint8_t>(collisions.most_in_a_bank);
  } else if (selection.alignment > bytes) {
    SharedPlace place{access.region.address + first, access.mask, 16};
    for (const int lane : LanesOf(access.mask)) {
      const uint64_t distance = access.offset(lane) - first;
      place.shape = scramble(place.shape + distance + 1);
      place.stride |= static_cast<uint32_t>(distance % 16);
    }
    place.stride &= -place.stride;
    if (place.stride <= bytes) return;
    for (const uint32_t width : {8U, 16U})
      event.passes[width / 8] = static_cast<uint8_t>(shared_passes(access, width));
    warp.open_stretch[warp.selected].place = place;
    warp.stretch_hash = scramble(warp.stretch_hash + (warp.selected << 8 | place.stride) + 1);
  }
}

void Recorder::record_global(const Access& access, const Lines& lines, WarpRecord& warp) {
  const Instruction& instruction = access.instruction;
  std::vector<BufferUse>& buffers = launch_.buffers;
  const auto buffer =
      std::ranges::find(buffers, access.region.index, &BufferUse::id) - buffers.begin();
  if (buffer == std::ssize(buffers))
    buffers.push_back({access.region.index, static_cast<double>(access.region.size)});

  std::vector<LineAccess>& recorded = warp.recording.lines;
  Event& event =
      warp.recording.events[warp.event] = {.place = Event::kGlobal,
                                           .role = role_of(access, warp),
                                           .lines = static_cast<uint8_t>(lines.size()),
                                           .skips_l1 = instruction.is_strong(),
                                           .is_float = instruction.type.kind == Type::kFloat,
                                           .is_random = lines.are_random(),
                                           .buffer = static_cast<uint16_t>(buffer),
                                           .first = static_cast<uint32_t>(recorded.size())};
  recorded.insert(recorded.end(), lines.begin(), lines.end());
  if (lines.size() > 1) event.passes[0] = static_cast<uint8_t>(bank_passes(access).needed);
  const Selection& selection = *sites_[access.site()].selection;
  event.is_flag = selection.has_uniform_address;
  if (instruction.op != Op::kAtomic && !event.is_flag) return;

  const bool combines = selection.combines_lanes || event.is_flag;
  event.turns = static_cast<uint8_t>(combines ? 1 : collisions_of(access).longest_queue);
  if (combines) recorded.back().turns = 1;
  const uint64_t block = access.step.warp.block->index;
  for (const LineAccess& line : lines) {
    const uint64_t number = uint64_t{access.region.index} << 32 | line.line;
    const double turns = event.is_flag ? 1 : line.turns;
    slices_[buffer].add(number / 4, block, turns);
    for (const int sector : LanesOf(line.sectors))
      sectors_[buffer].add(4 * number + sector, block, turns / std::popcount(line.sectors));
  }
}

Event::Role Recorder::role_of(const Access& access, WarpRecord& warp) {
  const Instruction& instruction = access.instruction;
  if (!instruction.is_strong()) return Event::kPlain;
  BlockRecord& block = blocks_[access.step.warp.block->slot];
  const UseFlags uses = access.step.frame->uses_of(instruction);
  const uint64_t address = access.region.address + access.offset(first_lane(access.mask));
  const bool adds =
      instruction.op == Op::kAtomic && !is_constant(access, 1, 0) &&
      (instruction.opcode == Opcode::kAdd || instruction.opcode == Opcode::kIncrement);
  if (instruction.op != Op::kStore && uses.decides_loop && !adds) {
    warp.polled_address = address;
    if (address == warp.last_updated_address) return Event::kGridBarrier;
    // At the start of the grid, a window over the earlier blocks is not yet full.
    const uint32_t addresses = collisions_of(access).addresses;
    const bool is_cut_off = addresses > 1 && addresses >= access.step.warp.block->index;
    Polling& polling = launch_.polling;
    polling.width = std::max<uint32_t>(polling.width, is_cut_off ? access.step.width : addresses);
    polling.has_totals |= block.has_published;
    return Event::kPoll;
  }
  if (instruction.op == Op::kLoad) return Event::kPlain;
  warp.last_polled_address = 0;
  warp.last_updated_address = adds ? address : 0;
  block.has_published = !(adds && uses.used);
  launch_.draws_work |= adds && uses.used && instruction.in_loop;
  return block.has_published ? Event::kPublication : Event::kTicket;
}

}  // namespace warplab::sim
