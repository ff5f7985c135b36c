#include "simulator/checkers/access_log.hpp"

#include <cstring>
#include <queue>

namespace warplab::sim {
namespace {

// Returns false if one of the bits was set already.
bool set_bits(uint64_t* words, uint64_t first, uint64_t count) {
  uint64_t overlap = 0;
  for (uint64_t* word = words + first / 64; count != 0; ++word, first = 0) {
    const uint64_t here = std::min(count, 64 - first % 64);
    const uint64_t bits = low_bits(static_cast<int>(here)) << first % 64;
    overlap |= std::exchange(*word, *word | bits) & bits;
    count -= here;
  }
  return overlap == 0;
}

}  // namespace

void AccessLog::clear() {
  if (is_plain_write(class_) && !stored_.empty()) std::memset(stored_.data(), 0, stored_.size());
  for (const Run& run : runs_) recent_[slot_of(run.site, run.first_thread)] = {};
  runs_.clear();
  patterns_.clear();
  smallest_access_ = UINT32_MAX;
  latest_epoch_ = 0;
}

void AccessLog::restart(AccessClass access_class, const Accessor& first) {
  clear();
  class_ = access_class;
  prototype_ = first;
}

bool AccessLog::mark_stored(const Access& access) {
  if (stored_.empty()) stored_ = Pages(access.region.size / 64 * 8 + 8);
  auto* words = stored_.as<uint64_t>();
  if (access.shape == Access::kUniform) return false;
  if (const uint32_t bytes = access.contiguous_bytes()) return set_bits(words, access.first, bytes);

  // An aligned access lies within one word.
  const uint64_t bits = low_bits(static_cast<int>(access.instruction.access_bytes()));
  uint64_t overlap = 0;
  access.for_each_distance([&](int32_t distance) {
    const uint64_t offset = access.first + distance;
    overlap |= words[offset / 64] & bits << offset % 64;
    words[offset / 64] |= bits << offset % 64;
  });
  return overlap == 0;
}

bool AccessLog::has_pattern(const Access& access, uint32_t pattern) const {
  if (access.shape != Access::kScattered)
    return pattern == (access.shape == Access::kContiguous ? kContiguous : kUniform);
  const size_t lanes = size_t{access.warps} * prototype_.width;
  if (pattern + lanes > patterns_.size()) return false;
  const int32_t* distances = &patterns_[pattern];
  if (access.mask == low_bits(prototype_.width))
    return std::memcmp(distances, access.distances, lanes * sizeof(int32_t)) == 0;
  int32_t differences = 0;
  for (const int lane : LanesOf(access.mask))
    differences |= distances[lane] ^ access.distances[lane];
  return differences == 0;
}

uint32_t AccessLog::pattern_of(const Access& access, const Run* earlier) {
  if (access.shape != Access::kScattered)
    return access.shape == Access::kContiguous ? kContiguous : kUniform;
  if (earlier != nullptr && has_pattern(access, earlier->pattern)) return earlier->pattern;
  const auto end = static_cast<uint32_t>(patterns_.size());
  const uint32_t lanes = access.warps * prototype_.width;
  if (end >= lanes && has_pattern(access, end - lanes)) return end - lanes;
  patterns_.insert(patterns_.end(), access.distances, access.distances + lanes);
  return end;
}

bool AccessLog::extend(Run& run, const Access& access, const Accessor& first) {
  const auto moved = static_cast<int64_t>(access.first - run.offset);
  const uint64_t elapsed = first.record.epoch - run.epoch;
  if (run.rounds == 1) {
    if (moved != static_cast<int32_t>(moved) || elapsed > UINT8_MAX) return false;
    run.stride = static_cast<int32_t>(moved);
    run.ticks = static_cast<uint8_t>(elapsed);
  } else if (moved != int64_t{run.stride} * run.rounds ||
             elapsed != uint64_t{run.ticks} * run.rounds || run.rounds == UINT32_MAX) {
    return false;
  }
  ++run.rounds;
  return true;
}

bool AccessLog::add(const Access& access, const Accessor& first) {
  if (is_plain_write(class_) && !mark_stored(access)) return false;
  const AccessRecord& record = first.record;
  const uint32_t since_barrier = record.time() - first.barrier_time;
  latest_epoch_ = std::max(latest_epoch_, record.epoch);

  auto& [run, pattern] = recent_[slot_of(record.site, record.thread)];
  if (run != nullptr && run->epoch >> 32 == record.serial() && run->site == record.site &&
      run->first_thread == record.thread && run->mask == access.mask &&
      run->warps == access.warps && run->since_barrier == since_barrier &&
      ((pattern != nullptr && pattern == access.pattern) || has_pattern(access, run->pattern)) &&
      extend(*run, access, first)) {
    return true;
  }

  const uint32_t access_bytes = access.instruction.access_bytes();
  smallest_access_ = std::min(smallest_access_, access_bytes);
  run = &runs_.emplace_back(Run{.epoch = record.epoch,
                                .mask = access.mask,
                                .offset = access.first,
                                .site = record.site,
                                .pattern = pattern_of(access, run),
                                .since_barrier = since_barrier,
                                .first_thread = record.thread,
                                .warps = static_cast<uint16_t>(access.warps),
                                .bytes = static_cast<uint8_t>(access_bytes)});
  pattern = access.pattern;
  if (const size_t used = bytes(); used > charged_) {
    charge_.add(used + used / 8 - charged_);
    charged_ = used + used / 8;
  }
  return true;
}

void AccessLog::replay_round(const Run& run, uint32_t round, AccessSet& set,
                             uint32_t cell_shift) const {
  Accessor accessor = prototype_;
  accessor.record = {run.epoch + uint64_t{run.ticks} * round, run.site};
  accessor.barrier_time = accessor.record.time() - run.since_barrier;

  // The log does not keep finer synchronisation than barriers, so the set may keep more records
  // than it needs.
  accessor.syncwarp_time = 0;
  accessor.order = nullptr;

  const uint64_t end_of_launch = uint64_t{launch().first_serial} + launch().grid.count();
  const uint64_t start = run.offset + int64_t{run.stride} * round;
  AccessRecord* records = set.newest();
  for (int first = 0; first < run.warps * prototype_.width; first += prototype_.width) {
    accessor.first_thread = run.first_thread + first;
    for (const int lane : LanesOf(run.pattern < kUniform ? run.mask : 0))
      set.prefetch((start + patterns_[run.pattern + first + lane]) >> cell_shift);
    for (const int lane : LanesOf(run.mask)) {
      const int64_t distance = run.pattern == kContiguous
                                   ? (first + lane - first_lane(run.mask)) * run.bytes
                               : run.pattern == kUniform ? 0
                                                         : patterns_[run.pattern + first + lane];
      const size_t first_cell = (start + distance) >> cell_shift;
      const AccessRecord own{accessor.record.epoch, run.site,
                             static_cast<uint16_t>(accessor.first_thread + lane)};
      for (size_t cell = first_cell; cell < first_cell + (run.bytes >> cell_shift); ++cell) {
        // A record from a later launch happens after this access and subsumes it, so it stays.
        if (records[cell].epoch < prototype_.ordered_below) {
          records[cell] = own;
        } else if (records[cell].serial() < end_of_launch) {
          accessor.record.thread = own.thread;
          set.add(cell, accessor);
        }
      }
    }
  }
}

void AccessLog::replay(AccessSet& set, uint32_t cell_shift) const {
  set.note_epoch(latest_epoch_);
  // Each block's accesses must be replayed in the order of their epochs. A run that spans barriers
  // interleaves with other runs, so its later rounds wait in a queue.
  using Round = std::tuple<uint64_t, const Run*, uint32_t>;
  const auto is_later = [](const Round& a, const Round& b) {
    return std::pair(std::get<0>(a), std::get<1>(a)->first_thread) >
           std::pair(std::get<0>(b), std::get<1>(b)->first_thread);
  };
  std::map<uint32_t, std::priority_queue<Round, std::vector<Round>, decltype(is_later)>> waiting;
  const auto replay_until = [&](auto& rounds, uint64_t end) {
    while (!rounds.empty() && std::get<0>(rounds.top()) < end) {
      const auto [epoch, run, round] = rounds.top();
      rounds.pop();
      replay_round(*run, round, set, cell_shift);
      if (round + 1 < run->rounds) rounds.emplace(epoch + run->ticks, run, round + 1);
    }
  };

  for (const Run& run : runs_) {
    const auto block = static_cast<uint32_t>(run.epoch >> 32);
    if (const auto own = waiting.find(block); own != waiting.end())
      replay_until(own->second, run.epoch);
    for (uint32_t round = 0; round < (run.ticks == 0 ? run.rounds : 1); ++round)
      replay_round(run, round, set, cell_shift);
    if (run.ticks != 0) waiting[block].emplace(run.epoch + run.ticks, &run, 1);
  }
  for (auto& [block, rounds] : waiting) replay_until(rounds, UINT64_MAX);
}

bool AccessLog::is_repeated_by(const AccessLog& other) const {
  const uint64_t later = uint64_t{other.launch().first_serial - launch().first_serial} << 32;
  return class_ == other.class_ && patterns_ == other.patterns_ &&
         std::ranges::equal(runs_, other.runs_, [&](Run own, const Run& others) {
           own.epoch += later;
           return own == others;
         });
}

}  // namespace warplab::sim
