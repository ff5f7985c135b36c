#include "simulator/checkers/findings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <warplab/random.hpp>

namespace warplab::sim {
namespace {

std::string position_name(std::string_view noun, const Dim3& size, uint64_t index) {
  const Dim3 at = size.position_of(index);
  if (size.z > 1) return fmt::format("{} ({}, {}, {})", noun, at.x, at.y, at.z);
  if (size.y > 1) return fmt::format("{} ({}, {})", noun, at.x, at.y);
  return fmt::format("{} {}", noun, at.x);
}

void add_site(Finding& finding, const SourceLine& line) {
  if (line.line > 0 && std::count(finding.sites.begin(), finding.sites.end(), line) == 0) {
    finding.sites.push_back(line);
  }
}

// A barrier that some threads miss orders nothing for them, and an index that runs off an array has
// usually strayed into other threads' slots too. So these are the things to mend first.
bool causes_races(const Finding& finding) {
  return finding.kind == Kind::kBarrierDivergence || finding.kind == Kind::kOutOfBounds;
}

// A race that is an error at some lines is not also called harmless there.
bool is_outweighed(const Finding& warning, const std::vector<Finding>& others) {
  const bool is_race = warning.kind == Kind::kSharedRace || warning.kind == Kind::kGlobalRace;
  return is_race && warning.severity == Severity::kWarning &&
         std::any_of(others.begin(), others.end(), [&](const Finding& other) {
           return other.severity == Severity::kError && other.kind == warning.kind &&
                  other.sites == warning.sites;
         });
}

}  // namespace

uint64_t key_of(const HostCall& call) {
  uint64_t key = 1;
  for (const uint64_t address : call) key = scramble(key + address);
  return key;
}

Findings::Findings(const CallTree& calls, HostLocator locate, int warp_size)
    : calls_(calls), locate_(std::move(locate)), warp_size_(warp_size) {}

uint64_t Findings::hash_of(Kind kind, Severity severity, FaultKey key) {
  const auto [low, high] = std::minmax(key.first, key.second);
  const uint64_t label = static_cast<uint64_t>(kind) * 2 + static_cast<uint64_t>(severity) + 1;
  return scramble(scramble(scramble(label) + low) + high);
}

void Findings::add(uint64_t hash, Kind kind, Severity severity, uint8_t rank,
                   const std::function<void(Finding&)>& describe) {
  Finding finding{.kind = kind, .severity = severity};
  describe(finding);
  if (!circumstances_.empty())
    finding.where += (finding.where.empty() ? "" : ", ") + circumstances_;
  if (severity == Severity::kError) on_error_();
  index_[hash] = entries_.size();
  entries_.push_back({std::move(finding), {}, rank});
}

std::vector<Finding> Findings::collect() const {
  std::vector<const Entry*> kept;
  for (const Entry& entry : entries_) {
    if (entry.unless_raced.empty() || !raced_.contains(entry.unless_raced)) kept.push_back(&entry);
  }
  std::stable_sort(kept.begin(), kept.end(), [](const Entry* a, const Entry* b) {
    return std::tuple(a->finding.severity, !causes_races(a->finding), b->rank) <
           std::tuple(b->finding.severity, !causes_races(b->finding), a->rank);
  });
  std::vector<Finding> findings;
  for (const Entry* entry : kept) {
    if (!is_outweighed(entry->finding, findings)) merge_into(findings, entry->finding);
  }
  return findings;
}

void Findings::cite(Finding& finding, Site site) const { add_site(finding, calls_.line_of(site)); }

void Findings::cite(Finding& finding, const HostCall& call) const {
  if (const std::optional<SourceLine> line = locate_.line_of(call)) add_site(finding, *line);
}

std::string Findings::name_of(const Region& region) const {
  if (region.space == Space::kLocal) return "the thread's local variables";
  if (region.space == Space::kParameter) return "the kernel's parameters";
  if (!region.is_allocation()) return region.name;
  if (std::string variable = locate_.variable_of(region.allocated_at); !variable.empty())
    return variable;
  const std::optional<SourceLine> line = locate_.line_of(region.allocated_at);
  if (!line) return fmt::format("allocation {}", region.index);
  return fmt::format("the allocation from {}:{}", line->file, line->line);
}

std::string Findings::element_of(const Region& region, int64_t offset, uint32_t bytes) const {
  if (region.space == Space::kLocal) return "a local variable";
  const int64_t index = (offset < 0 ? offset - bytes + 1 : offset) / bytes;
  std::string name = name_of(region);
  if (name.find(' ') != std::string::npos) return fmt::format("element {} of {}", index, name);
  if (region.origin <= Region::kManagedVariable && region.size == bytes && offset == 0) return name;
  return fmt::format("{}[{}]", name, index);
}

std::string Findings::in_block(const Launch& launch, uint64_t block) const {
  return fmt::format("{}, warp width {}", block_name(launch, block), warp_size_);
}

std::string thread_name(const Launch& launch, uint32_t thread) {
  return position_name("thread", launch.block, thread);
}

std::string block_name(const Launch& launch, uint64_t block) {
  return position_name("block", launch.grid, block);
}

std::string lanes_name(Mask lanes) {
  constexpr int kMostRuns = 3;
  std::string text = std::has_single_bit(lanes) ? "lane " : "lanes ";
  for (int runs = 0; lanes != 0; ++runs) {
    if (runs == kMostRuns) return text + fmt::format(" and {} more", std::popcount(lanes));
    const int first = first_lane(lanes);
    const int end = first + std::countr_one(lanes >> first);
    lanes &= ~low_bits(end);
    if (runs != 0) text += lanes == 0 ? " and " : ", ";
    text += end == first + 1 ? std::to_string(first) : fmt::format("{}-{}", first, end - 1);
  }
  return text;
}

}  // namespace warplab::sim
