#include "simulator/cost/memory_system.hpp"

#include <bit>
#include <cmath>

#include <warplab/random.hpp>

namespace warplab::sim {
namespace {

constexpr int kEntryBits = 14;
constexpr uint8_t kHasTag = 0x10;           // beside the bits of the sectors
constexpr uint32_t kLinesOfOneChannel = 4;  // such neighbours wait in the same queue
constexpr uint32_t kLinesOfOnePartition = 32;

// The model draws its random bits from addresses, so that it gives the same result every time.
double uniform(uint64_t bits) { return (static_cast<double>(bits & 0xffff) + 0.5) / 0x10000; }

// With a mean of 1.
double exponential(uint64_t bits) {
  static const std::array<float, 256> quantiles = [] {
    std::array<float, 256> values = {};
    for (size_t i = 0; i < values.size(); ++i)
      values[i] = static_cast<float>(-std::log((static_cast<double>(i) + 0.5) / values.size()));
    return values;
  }();
  return quantiles[bits % quantiles.size()];
}

// No cache evicts in strict order. A line lasts for between 0.7 and 1.3 of its capacity.
bool has_aged_out(uint64_t key, uint32_t stamp, uint32_t clock, double lines) {
  const double age = clock - stamp;
  return age > 0.7 * lines && age > (0.7 + 0.6 * uniform(scramble(key + stamp))) * lines;
}

// How far an access is spread through device memory: 1 if its lanes are four lines apart or more.
double spread_of(const GlobalAccess& access) {
  return std::min(1.0, (access.lines.back().line - access.lines[0].line + 1) / (4.0 * 32));
}

}  // namespace

MemorySystem::MemorySystem(const CardProfile& profile, const Surroundings& surroundings,
                           std::span<const AtomicSharing> atomics)
    : profile_(profile),
      surroundings_(surroundings),
      atomics_(atomics),
      crowding_(std::max(0.5, surroundings.multiprocessors / profile.multiprocessors)),
      reply_cycles_(kSectorBytes *
                    std::max(1 / profile.multiprocessor_bytes_per_cycle,
                             surroundings.multiprocessors * profile.cycles_per_second /
                                 profile.l2_bytes_per_second)),
      l1_lines_(profile.l1_share * surroundings.l1_bytes / kLineBytes),
      l2_lines_(profile.l2_share * profile.l2_bytes / kLineBytes / surroundings.multiprocessors),
      entries_(size_t{1} << kEntryBits) {}

// Blocks of one recording stand for blocks with other data, so each has lines of its own.
MemorySystem::Entry& MemorySystem::entry_for(const GlobalAccess& access, const LineAccess& line) {
  const uint64_t key =
      (uint64_t{access.block} + 1) << 44 ^ uint64_t { access.event.buffer } << 32 ^ line.line;
  Entry& entry = entries_[scramble(key) >> (64 - kEntryBits)];
  if (entry.key != key) entry = {.key = key};
  return entry;
}

void MemorySystem::visit_l1(Entry& entry) {
  if (has_aged_out(entry.key, entry.l1_stamp, l1_clock_, l1_lines_)) entry.in_l1 = 0;
  l1_clock_ += entry.in_l1 == 0 ? 1 : 0;
  entry.in_l1 |= kHasTag;
  entry.l1_stamp = l1_clock_;
}

void MemorySystem::visit_l2(Entry& entry) {
  if (entry.in_l2 != 0 && has_aged_out(entry.key, entry.l2_stamp, l2_clock_, l2_lines_)) {
    entry.in_l2 = entry.written = entry.last_written = 0;
    entry.was_evicted = true;
  }
  l2_clock_ += entry.in_l2 == 0 ? 1 : 0;
  entry.l2_stamp = l2_clock_;
}

double MemorySystem::send(LineTime& time, double now, double cycles) {
  time.of(Unit::kToL2) += crowding_ * cycles;
  return to_l2_.serve(now, crowding_ * cycles);
}

// Device memory takes nearly as long for a lone sector as for a whole line.
double MemorySystem::memory_bytes(uint32_t sectors, double isolation) const {
  const double bytes = static_cast<double>(kSectorBytes) * std::popcount(sectors);
  return sectors == 0 ? 0 : bytes + isolation * std::max(0.0, profile_.isolated_bytes - bytes);
}

// The chance that device memory serves no neighbour of these sectors along with them.
double MemorySystem::isolation_of(const GlobalAccess& access, const Entry& entry,
                                  double sparsity) const {
  const double absent = surroundings_.buffers[access.event.buffer].absent;
  if (!has_gaps(access.lines)) return 0;
  if (access.event.is_random) return absent;
  return entry.was_evicted ? profile_.evicted_isolation_share * absent * spread_of(access)
                           : sparsity;
}

double MemorySystem::load(const GlobalAccess& access, double now) {
  const Surroundings::Buffer& buffer = surroundings_.buffers[access.event.buffer];
  double done = now + profile_.l1_cycles;
  for (const LineAccess& line : access.lines) {
    Entry& entry = entry_for(access, line);
    if (!access.event.skips_l1) visit_l1(entry);
    const uint32_t wanted = access.event.skips_l1 ? line.sectors : line.sectors & ~entry.in_l1;
    if (wanted == 0) {
      done = std::max(done, entry.arrival);
      continue;
    }
    const double sent = send(access.time, now, profile_.load_request_cycles);
    const double reply = reply_cycles_ * std::popcount(wanted);
    access.time.of(Unit::kFromL2) += reply;
    double arrival = from_l2_.serve(sent, reply) + profile_.l2_cycles;

    visit_l2(entry);
    const uint32_t fetched = fetched_sectors(access.lines, wanted & ~entry.in_l2) & ~entry.in_l2;
    double wait = l2_wait();
    if (fetched != 0 && !access.event.skips_l1) {
      const bool is_alone = entry.was_evicted || access.event.is_random;
      const double misses = std::max(buffer.load_misses, is_alone ? buffer.absent : 0);
      // A thread that comes back much later for the rest of a line has fetched both parts alone.
      const double lateness = std::clamp((sent - entry.arrival) / profile_.memory_cycles, 0.0, 1.0);
      const double isolation = entry.in_l2 == 0 || is_alone
                                   ? isolation_of(access, entry, buffer.load_sparsity)
                               : has_gaps(access.lines) ? 2 * lateness * (1 - buffer.load_sparsity)
                                                        : 0;
      const double bytes = misses * memory_bytes(fetched, isolation);
      bytes_read_ += bytes;
      access.time.of(Unit::kMemory) += bytes;
      const uint64_t draw =
          scramble(entry.key / kLinesOfOneChannel + entry.l2_stamp / 256 * entry.was_evicted);
      if (uniform(draw >> 16) < misses) {
        const double spread =
            profile_.memory_spread_cycles + profile_.queue_spread * surroundings_.queue_cycles;
        wait = profile_.memory_cycles - profile_.l2_cycles + surroundings_.queue_cycles +
               spread * (exponential(draw) - 1);
        // Some stretches of memory are near this multiprocessor, and the others are far.
        wait +=
            ((scramble(entry.key / kLinesOfOnePartition) & 1) != 0 ? 1 : -1) *
            (profile_.partition_cycles + profile_.partition_spread * surroundings_.queue_cycles);
      }
    }
    // Device memory is read two sectors at a time, so a neighbour may still be on its way.
    arrival = std::max(arrival + wait, entry.arrival);
    entry.in_l2 |= fetched;
    entry.in_l1 |= wanted;
    entry.arrival = arrival;
    done = std::max(done, arrival);
  }
  return done;
}

// Parts of sectors travel with a mask of their bytes, which takes as long as one more sector.
double MemorySystem::store_cycles(const GlobalAccess& access, const LineAccess& line,
                                  const Entry& entry) const {
  const double sectors = std::popcount(line.sectors);
  if (line.partial_bytes == 0)
    return std::max(profile_.store_request_cycles, profile_.store_sector_cycles * sectors);
  // L2 has to fill a sector that it writes back unfinished, and the longer that waits for its next
  // part, the likelier that is.
  const double waited = (line.sectors & entry.written) == 0 ? 0 : sent_at() - entry.stored;
  const double unfinished = waited / (waited + profile_.write_back_cycles) *
                            surroundings_.buffers[access.event.buffer].absent;
  return profile_.store_sector_cycles * (sectors + 1) +
         profile_.fill_cycles * unfinished * std::sqrt(spread_of(access));
}

// A store may join the warp's last one to the same sectors, which is still waiting to leave L1. The
// more lines have come since, the less likely that is.
void MemorySystem::store(const GlobalAccess& access, double now, size_t bursts) {
  const Surroundings::Buffer& buffer = surroundings_.buffers[access.event.buffer];
  const size_t lines = access.lines.size();
  const bool may_join = bursts != 0 && access.lines.back().line - access.lines[0].line < 2 * lines;
  const double joins =
      1 / (1 + std::pow(static_cast<double>(bursts * lines) / profile_.merging_lines, 3));
  for (const LineAccess& line : access.lines) {
    Entry& entry = entry_for(access, line);
    const double unmerged = may_join && (line.sectors & ~entry.last_written) == 0 ? 1 - joins : 1;
    visit_l1(entry);
    if (line.partial_bytes == 0) entry.in_l1 |= line.sectors;
    send(access.time, now, unmerged * store_cycles(access, line, entry));
    entry.stored = sent_at();
    if (access.event.is_flag) queue_in_l2(access, line, entry.stored, integer_turn());

    visit_l2(entry);
    const bool is_alone = entry.was_evicted || access.event.is_random;
    const double isolation =
        entry.written != 0 ? 0 : isolation_of(access, entry, buffer.store_sparsity);
    const double bytes = memory_bytes(line.sectors & ~entry.written, isolation) *
                         std::max(buffer.store_misses, is_alone ? buffer.absent : 0);
    bytes_written_ += bytes;
    // A sector that is evicted half written has to be read first.
    if (is_alone && line.partial_bytes != 0) bytes_read_ += bytes;
    access.time.of(Unit::kMemory) += bytes;
    entry.written |= line.sectors;
    entry.last_written = line.sectors;
    entry.in_l2 |= line.sectors;
  }
}

// L1 passes every store on to L2, even one to local memory.
void MemorySystem::store_local(uint32_t words, LineTime& time, double now) {
  send(time, now, profile_.store_sector_cycles * words * kLineBytes / kSectorBytes);
}

// An atomic, or a store to a flag, waits for its slice of L2, and then for the earlier ones in its
// sector. The other multiprocessors fill those queues as this one does.
double MemorySystem::queue_in_l2(const GlobalAccess& access, const LineAccess& line, double sent,
                                 double turn) {
  const AtomicSharing& sharing = atomics_[access.event.buffer];
  const auto sharers = [&](double chance) { return chance * surroundings_.multiprocessors; };
  const bool is_whole = line.sectors == 0xf && line.partial_bytes == 0;
  const double at_slice =
      sharers(sharing.slice) * (is_whole ? profile_.line_atomic_seconds * profile_.cycles_per_second
                                         : line.turns * integer_turn());
  const double at_sector = line.turns * turn * sharers(sharing.sector);
  access.time.of(Unit::kAtomics) += std::max(at_slice, at_sector);
  return std::max(slices_.serve(sent, at_slice), sectors_.serve(sent, at_sector));
}

double MemorySystem::atomic(const GlobalAccess& access, double now) {
  const double turn =
      access.event.is_float ? profile_.atomic_seconds * profile_.cycles_per_second : integer_turn();
  double done = now;
  for (const LineAccess& line : access.lines) {
    const double sent = send(access.time, now,
                             std::max(profile_.store_request_cycles,
                                      profile_.store_sector_cycles * std::popcount(line.sectors)));
    done = std::max(done, queue_in_l2(access, line, sent, turn));
  }
  return done + access.event.turns * turn + profile_.l2_cycles + l2_wait();
}

}  // namespace warplab::sim
