// Collects the checkers' reports, and merges them into one finding for each fault, with a count.
#pragma once

#include <functional>
#include <set>
#include <unordered_map>

#include "base/text.hpp"
#include "simulator/checkers/names.hpp"
#include "simulator/exec/call_tree.hpp"
#include "simulator/exec/warp.hpp"

namespace warplab::sim {

// Looks up the source of the student's host code. Either function may find nothing.
struct HostLocator {
  std::function<std::optional<SourceLine>(const HostCall&)> line_of = [](auto&) {
    return std::nullopt;
  };
  // The name of the variable that an allocation's address is stored in.
  std::function<std::string(const HostCall&)> variable_of = [](auto&) { return ""; };
};

// Identifies a fault cheaply. Each of its two places is a Site, or key_of(a host call).
struct FaultKey {
  uint64_t first;
  uint64_t second;
  bool is_mild = false;  // tells it from a graver fault of the same kind at the same places
};
uint64_t key_of(const HostCall& call);

// One executed step that a finding is about. `warplab explain` marks these in its pictures.
struct CitedStep {
  uint32_t block_serial;
  uint32_t thread;
  Site site;
  uint64_t region_address = 0;  // with `offset`, set if the step is a specific access
  uint64_t offset = 0;
  // Set if the step produced a value that `thread` used later. It may then be another thread's
  // step.
  bool is_source = false;
};

// For a race, the earlier access comes first. A transfer or the host has no step.
using CitedSteps = std::vector<CitedStep>;

class Findings {
 public:
  Findings(const CallTree& calls, HostLocator locate, int warp_size, Severities severities);

  // Calls `describe` only the first time, since a race can recur a million times.
  // Of several findings for the same fault, the one of the highest `rank` is shown.
  template <typename Describe>
  void report(Kind kind, FaultKey key, Describe describe, uint8_t rank = 0) {
    const uint64_t hash = hash_of(kind, key) + rank;
    if (const auto known = index_.find(hash); known != index_.end()) {
      Finding& finding = entries_[known->second].finding;
      ++finding.count;
      errors_ += finding.severity == Severity::kError ? 1 : 0;
    } else if (entries_.size() < kMostEntries) {
      add(hash, kind, rank, describe);
    }
  }

  // When a read races with the write that sets its value, the schedule decides whether it looks
  // uninitialised. The race is the real fault, so the latest finding is dropped if `region` turns
  // out to have one.
  void drop_last_if_raced(const Region& region) {
    entries_.back().dropped_if_raced = region.address;
  }
  void note_race(const Region& region) { raced_.insert(region.address); }

  bool has_race_on(const Region& region) const { return raced_.contains(region.address); }
  const Severities& severities() const { return severities_; }

  // These are no faults by themselves, but may explain a later race: a fence of block scope, and a
  // stream's wait for an event that has not been recorded.
  void note_block_fence(const Kernel& kernel, Site site) {
    block_fences_.try_emplace(&kernel, site);
  }
  std::optional<Site> block_fence_in(const Kernel& kernel) const {
    const auto fence = block_fences_.find(&kernel);
    return fence == block_fences_.end() ? std::nullopt : std::optional(fence->second);
  }
  void note_early_wait(const HostCall& call) { early_wait_ = call; }
  const std::optional<HostCall>& early_wait() const { return early_wait_; }

  // Adds a finding that is already complete, such as one from a run in another order.
  void adopt(Finding finding);

  size_t size() const { return entries_.size(); }
  size_t errors() const { return errors_; }  // with their repeats

  void cite_step(Finding& finding, const CitedStep& step);
  const std::vector<CitedSteps>& cited_steps_by_fault() const { return cited_steps_by_fault_; }

  void on_each_error(std::function<void()> action) { on_error_ = std::move(action); }

  // Each later finding gets this number as its `call`, and has the text appended to its `where`.
  void start_call(size_t number, std::string circumstances) {
    call_ = number;
    circumstances_ = std::move(circumstances);
  }

  // Returns the merged findings: errors first, and among them causes before their symptoms.
  std::vector<Finding> collect() const;

  // These add the source line of a site or a host call to the finding.
  void cite(Finding& finding, Site site) const;
  void cite(Finding& finding, const HostCall& call) const;
  // Cites the site, and the lane's latest step there.
  void cite(Finding& finding, Site site, const Warp& warp, int lane);
  template <typename Place>
  std::vector<SourceLine> lines_of(const Place& place) const {
    Finding finding;
    cite(finding, place);
    return finding.sites;
  }
  std::string name_of(const Region& region) const;
  // The array at `offset`, under the name that the kernel has for it. `launch` may be null.
  NamedArray array_at(const Launch* launch, const Region& region, uint64_t offset) const;
  std::string element_of(const Launch* launch, const Region& region, uint64_t offset,
                         uint32_t unit) const {
    return array_at(launch, region, offset).element_at(region.address + offset, unit);
  }
  std::string in_block(const Launch& launch, uint64_t block) const;
  const CallTree& calls() const { return calls_; }
  int warp_size() const { return warp_size_; }

 private:
  struct Entry {
    Finding finding;
    uint64_t dropped_if_raced;  // a region's address, or zero
    uint8_t rank;
  };
  static constexpr size_t kMostEntries = 10'000;

  static uint64_t hash_of(Kind kind, FaultKey key);
  void add(uint64_t hash, Kind kind, uint8_t rank, const std::function<void(Finding&)>& describe);

  const CallTree& calls_;
  HostLocator locate_;
  int warp_size_;
  Severities severities_;
  std::vector<Entry> entries_;
  std::function<void()> on_error_ = [] {};
  std::unordered_map<uint64_t, size_t> index_;
  std::set<uint64_t> raced_;
  std::map<const Kernel*, Site> block_fences_;
  std::optional<HostCall> early_wait_;
  size_t errors_ = 0;
  std::vector<CitedSteps> cited_steps_by_fault_;
  size_t call_ = 0;
  std::string circumstances_;
};

}  // namespace warplab::sim
