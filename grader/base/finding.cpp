#include "base/finding.hpp"

#include <algorithm>
#include <array>

namespace warplab {
namespace {

constexpr std::array<std::string_view, 17> kKindNames = {
    "shared-race",    "global-race",   "barrier-divergence",
    "warp-mask",      "uninitialized", "out-of-bounds",
    "misaligned",     "host-pointer",  "deadlock",
    "invalid-launch", "wrong-result",  "rule",
    "build",          "crash",         "timeout",
    "unsupported",    "leak"};

}  // namespace

// Findings with different lines can be one fault. One missing barrier makes races between many
// pairs of lines, one branch can skip many barriers, and one wrong bound shows at every line that
// uses the array.
bool same_fault(const Finding& a, const Finding& b) {
  if (a.kind != b.kind || a.severity != b.severity) return false;
  const bool both_pass_by = a.cause == Cause::kBarrierPassedBy && b.cause == a.cause;
  if ((a.is_race() || both_pass_by) && a.shares_a_line_with(b)) return true;
  if (a.cause == b.cause && a.facts.contains("subject") && b.facts.contains("subject") &&
      a.facts.at("subject") == b.facts.at("subject"))
    return true;
  if (a.sites.empty())
    return b.sites.empty() && a.cause == b.cause && a.facts == b.facts && a.message == b.message;
  return std::is_permutation(a.sites.begin(), a.sites.end(), b.sites.begin(), b.sites.end());
}

bool Finding::shares_a_line_with(const Finding& other) const {
  return std::ranges::find_first_of(sites, other.sites) != sites.end();
}

void Finding::add_site(const SourceLine& site) {
  if (std::ranges::count(sites, site) == 0) sites.push_back(site);
}

std::string name_of(const SourceLine& line) { return line.file + ":" + std::to_string(line.line); }

std::string_view name_of(Kind kind) { return kKindNames.at(static_cast<size_t>(kind)); }

std::string_view name_of(Severity severity) {
  return severity == Severity::kError ? "error" : "warning";
}

std::optional<Kind> kind_named(std::string_view name) {
  const auto* found = std::find(kKindNames.begin(), kKindNames.end(), name);
  if (found == kKindNames.end()) return std::nullopt;
  return static_cast<Kind>(found - kKindNames.begin());
}

bool has_errors(const std::vector<Finding>& findings) {
  return std::any_of(findings.begin(), findings.end(),
                     [](const Finding& finding) { return finding.severity == Severity::kError; });
}

bool has_kind(const std::vector<Finding>& findings, Kind kind) {
  return std::ranges::find(findings, kind, &Finding::kind) != findings.end();
}

void merge_into(std::vector<Finding>& findings, const Finding& finding) {
  for (Finding& known : findings) {
    if (!same_fault(known, finding)) continue;
    known.count += finding.count;
    for (const SourceLine& site : finding.sites) known.add_site(site);
    return;
  }
  findings.push_back(finding);
}

void add_unless_known(std::vector<Finding>& findings, const Finding& finding) {
  const auto is_same = [&](const Finding& known) { return same_fault(known, finding); };
  if (std::none_of(findings.begin(), findings.end(), is_same)) findings.push_back(finding);
}

}  // namespace warplab
