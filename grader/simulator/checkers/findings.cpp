#include "simulator/checkers/findings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <warplab/random.hpp>

namespace warplab::sim {
namespace {

void add_if_known(Finding& finding, const SourceLine& line) {
  if (line.line > 0) finding.add_site(line);
}

// Some faults lead to others: a truncated vote, an unset flag or counter, a bad index, a race on
// what decides a barrier, and a barrier that some threads miss. Those should be fixed first, so
// they get lower numbers.
int fix_order(const Finding& finding) {
  if (finding.cause == Cause::kVoteCutTo32Bits || finding.facts.contains("is_flag")) return 0;
  if (finding.kind == Kind::kInvalidLaunch || finding.kind == Kind::kOutOfBounds ||
      finding.facts.contains("in_address"))
    return 1;
  if (finding.facts.contains("decides_barrier")) return 2;
  return finding.kind == Kind::kBarrierDivergence ? 3 : 4;
}

// A warning of a benign race is dropped if the same line also has a race that is an error.
bool is_superseded(const Finding& warning, const std::vector<Finding>& others) {
  return warning.is_race() && warning.severity == Severity::kWarning &&
         std::ranges::any_of(others, [&](const Finding& other) {
           return other.severity == Severity::kError && other.kind == warning.kind &&
                  other.shares_a_line_with(warning);
         });
}

// Merging gives a finding more lines, so it may then match another. This repeats until none does.
std::vector<Finding> merge_duplicates(std::vector<Finding> findings) {
  for (size_t before = 0; before != findings.size();) {
    before = findings.size();
    for (const Finding& finding : std::exchange(findings, {})) {
      if (!is_superseded(finding, findings)) merge_into(findings, finding);
    }
  }
  return findings;
}

}  // namespace

uint64_t key_of(const HostCall& call) {
  uint64_t key = 1;
  for (const uint64_t address : call) key = scramble(key + address);
  return key;
}

Findings::Findings(const CallTree& calls, HostLocator locate, int warp_size, Severities severities)
    : calls_(calls),
      locate_(std::move(locate)),
      warp_size_(warp_size),
      severities_(std::move(severities)) {}

uint64_t Findings::hash_of(Kind kind, FaultKey key) {
  const auto [low, high] = std::minmax(key.first, key.second);
  const uint64_t label = static_cast<uint64_t>(kind) * 2 + (key.is_mild ? 2 : 1);
  return scramble(scramble(scramble(label) + low) + high);
}

void Findings::add(uint64_t hash, Kind kind, uint8_t rank,
                   const std::function<void(Finding&)>& describe) {
  Finding finding{.kind = kind};
  describe(finding);
  finding.severity = severities_.of(kind, finding.cause);
  index_[hash] = entries_.size();
  adopt(std::move(finding));
  entries_.back().rank = rank;
}

void Findings::adopt(Finding finding) {
  finding.call = call_;
  if (!circumstances_.empty())
    finding.where += (finding.where.empty() ? "" : ", ") + circumstances_;
  if (finding.severity == Severity::kError) {
    ++errors_;
    on_error_();
  }
  entries_.push_back({std::move(finding), 0, 0});
}

std::vector<Finding> Findings::collect() const {
  std::vector<Entry> kept;
  std::ranges::copy_if(entries_, std::back_inserter(kept), [&](const Entry& entry) {
    return !raced_.contains(entry.dropped_if_raced);
  });

  // Truncating a vote may be harmless. But if threads then race or overrun, it is the likely cause.
  const bool threads_collide = std::ranges::any_of(kept, [](const Entry& entry) {
    return entry.finding.severity == Severity::kError &&
           (entry.finding.is_race() || entry.finding.kind == Kind::kOutOfBounds);
  });
  for (Entry& entry : kept) {
    if (threads_collide && entry.finding.cause == Cause::kVoteCutTo32Bits)
      entry.finding.severity = Severity::kError;
  }

  std::ranges::stable_sort(kept, {}, [](const Entry& entry) {
    return std::tuple(entry.finding.severity, fix_order(entry.finding), -entry.rank);
  });
  std::vector<Finding> findings;
  findings.reserve(kept.size());
  for (Entry& entry : kept) findings.push_back(std::move(entry.finding));
  return merge_duplicates(std::move(findings));
}

void Findings::cite(Finding& finding, Site site) const {
  add_if_known(finding, calls_.line_of(site));
}

void Findings::cite(Finding& finding, const HostCall& call) const {
  if (const std::optional<SourceLine> line = locate_.line_of(call)) add_if_known(finding, *line);
}

void Findings::cite(Finding& finding, Site site, const Warp& warp, int lane) {
  cite(finding, site);
  cite_step(finding, {warp.block->serial, warp.thread_of(lane), site});
}

void Findings::cite_step(Finding& finding, const CitedStep& step) {
  if (!finding.cited_steps) {
    finding.cited_steps = cited_steps_by_fault_.size();
    cited_steps_by_fault_.emplace_back();
  }
  cited_steps_by_fault_[*finding.cited_steps].push_back(step);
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

NamedArray Findings::array_at(const Launch* launch, const Region& region, uint64_t offset) const {
  if (region.origin <= Region::kManagedVariable)
    return NamedArray::of_variable(name_of(region), region.address, region.size, region.type);
  std::optional<NamedArray> parameter;
  if (launch != nullptr) parameter = parameter_for(*launch, region, region.address + offset);
  return parameter ? *parameter : NamedArray{name_of(region), region.address, region.size};
}

std::string Findings::in_block(const Launch& launch, uint64_t block) const {
  return fmt::format("{}, warp width {}", block_name(launch, block), warp_size_);
}

}  // namespace warplab::sim
