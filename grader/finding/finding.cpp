#include "finding/finding.hpp"

#include <algorithm>
#include <array>

namespace warplab {
namespace {

constexpr std::array<std::string_view, 16> kKindNames = {
    "shared-race",    "global-race",   "barrier-divergence",
    "warp-mask",      "uninitialized", "out-of-bounds",
    "misaligned",     "host-pointer",  "deadlock",
    "invalid-launch", "wrong-result",  "rule",
    "build",          "crash",         "timeout",
    "unsupported"};

bool same_fault(const Finding& a, const Finding& b) {
  if (a.kind != b.kind || a.severity != b.severity) return false;
  if (a.sites.empty()) return b.sites.empty() && a.message == b.message;
  return std::is_permutation(a.sites.begin(), a.sites.end(), b.sites.begin(), b.sites.end());
}

}  // namespace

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
    if (same_fault(known, finding)) {
      known.count += finding.count;
      return;
    }
  }
  findings.push_back(finding);
}

void add_unless_known(std::vector<Finding>& findings, const Finding& finding) {
  const auto is_same = [&](const Finding& known) { return same_fault(known, finding); };
  if (std::none_of(findings.begin(), findings.end(), is_same)) findings.push_back(finding);
}

}  // namespace warplab
