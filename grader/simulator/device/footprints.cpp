#include "simulator/device/footprints.hpp"

#include <fmt/core.h>

#include "simulator/exec/observers.hpp"

namespace warplab::sim {
namespace {

// Of one block's log.
constexpr size_t kMostRanges = 1 << 19;
constexpr size_t kMostOldBytes = 32 << 20;

// Calls `visit` with the index of each word of a bitmap that the bytes fall in, and their bits.
template <class Visit>
void for_each_word(uint64_t offset, uint64_t bytes, Visit visit) {
  const uint64_t last = offset + bytes - 1;
  uint64_t bits = UINT64_MAX << offset % 64;
  for (uint64_t word = offset / 64; word < last / 64; ++word)
    visit(word, std::exchange(bits, UINT64_MAX));
  visit(last / 64, bits & UINT64_MAX >> (63 - last % 64));
}

}  // namespace

void Footprints::Bitmap::set(const Range& range) {
  if (bits_.empty()) bits_ = Pages(range.region->size / 8 + 8);
  auto* words = bits_.as<uint64_t>();
  for_each_word(range.offset, range.bytes,
                [=](uint64_t word, uint64_t bits) { words[word] |= bits; });
}

std::optional<uint64_t> Footprints::Bitmap::first_in(const Range& range) const {
  if (bits_.empty()) return std::nullopt;
  const auto* words = bits_.as<uint64_t>();
  uint64_t any = 0;
  for_each_word(range.offset, range.bytes,
                [&](uint64_t word, uint64_t bits) { any |= words[word] & bits; });
  if (any == 0) return std::nullopt;
  uint64_t byte = range.offset;
  while (!has(byte)) ++byte;
  return byte;
}

void Footprints::on_launch(const Launch& launch) {
  const Features& features = launch.kernel->features;
  seeks_overlaps_ = launch.grid.count() > 1 && !features.orders_by_atomics && !features.syncs_grid;
  histories_.clear();
}

void Footprints::on_block_start(Block& block) {
  if (logs_.size() <= block.slot) logs_.resize(block.slot + 1);
  Log& log = logs_[block.slot];
  log.loads.clear();
  log.stores.clear();
  log.old_bytes.clear();
  log.is_whole = true;
}

bool Footprints::on_gang_access(const Access& access) {
  on_access(access);
  return true;
}

void Footprints::on_access(const Access& access) {
  const Region& region = access.region;
  if (region.space != Space::kGlobal) return;
  const Instruction& instruction = access.instruction;
  const bool stores = instruction.op != Op::kLoad;
  const Block& block = *access.step.warp.block;
  // Where blocks signal to each other, a volatile load may be of a flag, which the others may
  // reset.
  const Kernel& kernel = *block.launch->kernel;
  const bool may_read_a_flag =
      instruction.is_strong() && (kernel.depends_on_order || kernel.waits_on_memory);
  if (!stores && (region.is_only_read || may_read_a_flag)) return;
  if (!seeks_overlaps_ && (!stores || block.observers != &unwatched_)) return;

  Log& log = logs_[block.slot];
  Range range{&region, access.first, access.contiguous_bytes(), access.site(),
              instruction.is_strong()};
  if (range.bytes == 0) {
    const uint32_t each = instruction.access_bytes();
    access.for_each_distance([&](int32_t distance) {
      const uint64_t offset = access.first + distance;
      if (offset != range.offset + range.bytes) {
        if (range.bytes != 0) add(log, range, stores);
        range.offset = offset;
        range.bytes = 0;
      }
      range.bytes += each;
    });
  }
  add(log, range, stores);

  if (log.stores.size() < kMostRanges && log.old_bytes.size() < kMostOldBytes) return;
  mark_initialised(block, log);
  log.stores.clear();
  log.old_bytes.clear();
  log.is_whole = false;
}

void Footprints::add(Log& log, const Range& range, bool stores) const {
  if (!stores) {
    if (log.loads.size() < kMostRanges) log.loads.push_back(range);
    return;
  }
  const std::byte* old = range.region->bytes.data() + range.offset;
  log.stores.push_back(range);
  log.old_bytes.insert(log.old_bytes.end(), old, old + range.bytes);
}

bool Footprints::undo(const Block& block) {
  const Log& log = logs_[block.slot];
  if (!log.is_whole) return false;
  const std::byte* old = log.old_bytes.data() + log.old_bytes.size();
  for (auto range = log.stores.rbegin(); range != log.stores.rend(); ++range)
    std::memcpy(range->region->bytes.data() + range->offset, old -= range->bytes, range->bytes);
  return true;
}

void Footprints::on_block_end(const Block& block) {
  const Log& log = logs_[block.slot];
  mark_initialised(block, log);
  if (!seeks_overlaps_) return;
  seek_overlaps(block, log);
  for (const Range& range : log.loads) history_of(*range.region).read.set(range);
  for (const Range& range : log.stores) {
    if (!range.is_strong) history_of(*range.region).written.set(range);
  }
}

void Footprints::mark_initialised(const Block& block, const Log& log) {
  if (taints_ == nullptr || block.observers != &unwatched_) return;
  for (const Range& range : log.stores)
    taints_->of(*range.region).mark_set(range.offset, range.bytes);
}

void Footprints::seek_overlaps(const Block& block, const Log& log) {
  for (const Range& range : log.loads) {
    if (const auto byte = history_of(*range.region).written.first_in(range))
      return report(block, range, *byte, "reads", "writes");
  }
  const std::byte* next_old = log.old_bytes.data();
  for (const Range& range : log.stores) {
    const std::byte* old = std::exchange(next_old, next_old + range.bytes);
    if (range.is_strong) continue;
    const History& history = history_of(*range.region);
    if (const auto byte = history.read.first_in(range))
      return report(block, range, *byte, "writes", "reads");
    // Blocks that store the same value do no harm.
    const uint64_t end = range.offset + range.bytes;
    for (uint64_t byte = history.written.first_in(range).value_or(end); byte < end; ++byte) {
      if (history.written.has(byte) && range.region->bytes.data()[byte] != old[byte - range.offset])
        return report(block, range, byte, "writes", "writes");
    }
  }
}

void Footprints::report(const Block& block, const Range& range, uint64_t byte, const char* verb,
                        const char* others_verb) {
  // Where the race checker has seen both sides, it says more.
  if (findings_.has_race_on(*range.region)) return;
  findings_.report(Kind::kGlobalRace, {range.site, kNowhere}, [&](Finding& finding) {
    const uint32_t unit = findings_.calls().instruction_at(range.site).type.bytes;
    finding.cause = Cause::kRaceAcrossBlocks;
    finding.facts = {
        {"first", block_name(*block.launch, block.index)},
        {"first_verb", verb},
        {"element", findings_.element_of(block.launch, *range.region, byte / unit * unit, unit)},
        {"second", "another block"},
        {"second_verb", others_verb}};
    finding.where = fmt::format("warp width {}", findings_.warp_size());
    findings_.cite(finding, range.site);
  });
}

Footprints::History& Footprints::history_of(const Region& region) {
  for (auto& [known, history] : histories_) {
    if (known == &region) return history;
  }
  return histories_.emplace_back(&region, History{}).second;
}

}  // namespace warplab::sim
