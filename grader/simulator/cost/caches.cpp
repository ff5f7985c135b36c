#include "simulator/cost/caches.hpp"

namespace warplab::sim {
namespace {

constexpr int kEntryBits = 14;

size_t slot_of(uint64_t line) { return line * 0x9e37'79b9'7f4a'7c15 >> (64 - kEntryBits); }

// Device memory is read and written two sectors at a time.
uint32_t in_pairs(uint32_t sectors) {
  return sectors | (sectors & 0b0101) << 1 | (sectors & 0b1010) >> 1;
}

// The expected bytes among `wanted` that are not there, if `held` were there with some chance.
double missing_bytes(uint32_t wanted, uint32_t held, double chance) {
  return kSectorBytes * (std::popcount(wanted) - chance * std::popcount(wanted & held));
}

double chance_to_survive(double age, double capacity) {
  return age <= capacity ? 1 : capacity * capacity / (age * age);
}

}  // namespace

void Caches::start_launch(const Occupancy& occupancy) {
  entries_.resize(size_t{1} << kEntryBits);
  ++launch_;
  is_flooded_ = false;
  const double l1_bytes =
      std::max(0.0, profile_.l1_bytes - occupancy.resident * occupancy.shared_bytes_per_block);
  const double line_for_each_warp = kLineBytes * occupancy.warps_per_block;
  l1_lines_ = profile_.l1_share * l1_bytes / (occupancy.resident * line_for_each_warp);
  l2_lines_ =
      profile_.l2_share * profile_.l2_bytes / (occupancy.resident_on_card * line_for_each_warp);
  // Fitted: the more warps of a block store at once, the less of the buffer each one gets.
  store_buffer_lines_ = 7.8 / std::pow(std::max(1.0, occupancy.warps_per_block / 4), 0.63);
}

bool Caches::is_left_in_l2(const Region& region) {
  is_flooded_ |= static_cast<double>(region.size) > profile_.l2_share * profile_.l2_bytes;
  if (is_flooded_) in_l2_since_.clear();
  return !is_flooded_ && in_l2_since_.try_emplace(region.index, launch_).first->second < launch_;
}

Caches::Survival Caches::revisit(Entry& entry, uint64_t line, uint64_t block, double cycle,
                                 float& clock) const {
  if (entry.line != line || entry.launch != launch_) {
    entry = {.line = line, .block = block, .cycle = cycle, .clock = ++clock, .launch = launch_};
    return {};
  }
  const double age = std::abs(clock - entry.clock);
  // Accesses that a warp sends in one burst meet in L2, however crowded it is.
  const bool same_burst = std::abs(cycle - entry.cycle) < profile_.l2_cycles;
  const Survival survival{chance_to_survive(age, l1_lines_),
                          same_burst ? 1 : chance_to_survive(age, l2_lines_)};
  entry.cycle = cycle;
  if (entry.block != block) entry.in_l1 = 0;
  entry.block = block;
  if (age > 0) entry.clock = ++clock;
  return survival;
}

void Caches::load(Entry& entry, uint32_t sectors, uint32_t fetched, Survival survival,
                  Traffic& traffic) {
  const double from_l2 = missing_bytes(sectors, entry.in_l1, survival.l1);
  const double l1_miss = (sectors & ~entry.in_l1) != 0 ? 1 : 1 - survival.l1;
  const double l2_miss = (sectors & ~entry.in_l2) != 0 ? 1 : l1_miss * (1 - survival.l2);
  traffic.l2_bytes += from_l2;
  traffic.memory_bytes_read += l1_miss * missing_bytes(fetched, entry.in_l2, survival.l2);
  traffic.l1_miss = std::max(traffic.l1_miss, l1_miss);
  traffic.l2_miss = std::max(traffic.l2_miss, l2_miss);
  entry.in_l1 |= sectors;
  entry.in_l2 |= fetched;
}

// L2 writes a sector back once. One that it has to evict while only partly written is read first.
void Caches::store(Entry& entry, uint32_t sectors, uint32_t fetched, Survival survival,
                   Traffic& traffic) {
  traffic.memory_bytes_written += missing_bytes(fetched, entry.written, survival.l2);
  traffic.memory_bytes_read += missing_bytes(fetched & entry.written, entry.written, survival.l2);
  entry.written |= fetched;
  entry.in_l2 |= sectors;
}

// A store merges with one just before it to the same line, if that is still in the store buffer.
double Caches::store_weight(const Lines& lines, double cycle, double slots_per_access) const {
  constexpr double kOfALine = 0.4;
  constexpr double kOfASector = 0.3;
  // Fitted: warps that compute for longer than this between accesses seldom store all at once.
  constexpr double kSlotsOfACrowdedBuffer = 27;
  const double buffer_lines =
      store_buffer_lines_ * std::max(1.0, slots_per_access / kSlotsOfACrowdedBuffer);
  const double chance_to_merge = 1 / (1 + std::pow(lines.size() / buffer_lines, 4));
  const double of_a_fresh_line = lines.are_scattered() ? profile_.scatter_factor : 1;
  double weight = 0;
  for (const LineAccess& line : lines) {
    const Entry& entry = entries_[slot_of(line.line)];
    const bool follows_store = entry.line == line.line && entry.launch == launch_ &&
                               entry.written != 0 &&
                               std::abs(cycle - entry.cycle) < profile_.l1_cycles;
    weight += (follows_store ? 1 - chance_to_merge : of_a_fresh_line) *
              (kOfALine + kOfASector * std::popcount(line.sectors));
  }
  return weight;
}

Traffic Caches::access(const Access& access, const Lines& lines, double cycle, float& clock,
                       double slots_per_access) {
  const Instruction& instruction = access.instruction;
  const bool skips_l1 = instruction.is_strong();
  Traffic traffic;
  if (instruction.op != Op::kLoad) {
    traffic.l2_bytes = store_weight(lines, cycle, slots_per_access) * profile_.store_line_seconds *
                       profile_.l2_bytes_per_second;
  }
  for (const LineAccess& line : lines) {
    Entry& entry = entries_[slot_of(line.line)];
    Survival survival = revisit(entry, line.line, access.step.warp.block->index, cycle, clock);
    if (skips_l1) survival.l1 = 0;
    // Sectors are fetched in pairs. An access to one or two lines is charged only for its own
    // sectors, since a neighbouring warp usually wants the other of each pair.
    const uint32_t fetched = lines.size() > 2 ? in_pairs(line.sectors) : line.sectors;
    if (instruction.op != Op::kStore) load(entry, line.sectors, fetched, survival, traffic);
    if (instruction.op != Op::kLoad) store(entry, line.sectors, fetched, survival, traffic);
  }

  if (lines.are_scattered()) {
    traffic.memory_bytes_read *= profile_.scatter_factor;
    traffic.memory_bytes_written *= profile_.scatter_factor;
  }

  // An atomic's line is as a rule kept in L2 by the blocks that the sample leaves out.
  if (is_left_in_l2(access.region) || instruction.op == Op::kAtomic) {
    traffic.memory_bytes_read = traffic.memory_bytes_written = traffic.l2_miss = 0;
  }
  return traffic;
}

}  // namespace warplab::sim
