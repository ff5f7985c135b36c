#include "classroom/policy/lateness.hpp"

#include "classroom/times.hpp"

namespace warplab::classroom {
namespace {

// Canvas knows of extensions that we do not, so what it calls on time is on time.
Lateness own_lateness(const DatedVersion& dated, std::optional<time_t> cutoff) {
  const Version& version = dated.submission->version;
  const auto state = [&] {
    if (dated.evidence != Evidence::kAdjustment &&
        (version.marked_late == false || (version.existed_by && version.existed_by <= cutoff)))
      return Lateness::kOnTime;
    if (dated.time && cutoff) return dated.time <= cutoff ? Lateness::kOnTime : Lateness::kLate;
    return version.marked_late == true ? Lateness::kLateByUnknownTime : Lateness::kUnknown;
  };
  Lateness lateness{state(), 0, dated.time, dated.evidence};
  if (lateness.state == Lateness::kLate) {
    const time_t seconds = dated.time.value_or(0) - cutoff.value_or(0);
    lateness.days = static_cast<int>((seconds + kSecondsOfADay - 1) / kSecondsOfADay);
  }
  return lateness;
}

}  // namespace

Contenders contenders_among(const std::vector<DatedVersion>& versions, std::optional<time_t> cutoff,
                            const LatePolicy* policy, int free_days) {
  // The same bytes are as early as the best evidence for any copy of them, so that neither a rebase
  // nor a second upload makes old work late.
  std::map<std::string, Lateness> of_bytes;
  const auto key = [](const DatedVersion& dated) {
    const Version& version = dated.submission->version;
    return version.sha256.empty() ? version.reference : version.sha256;
  };
  for (const DatedVersion& dated : versions) {
    const Lateness own = own_lateness(dated, cutoff);
    Lateness& best = of_bytes.try_emplace(key(dated), own).first->second;
    if (std::tuple(own.state, !own.time, own.time) < std::tuple(best.state, !best.time, best.time))
      best = own;
  }
  const auto state_of = [&](const DatedVersion& dated) { return of_bytes.at(key(dated)).state; };
  // Of two versions with times the later is the last, and otherwise the one that was added last.
  const auto last_where = [&](const auto& fits) {
    const DatedVersion* last = nullptr;
    for (const DatedVersion& dated : versions) {
      if (fits(dated) && (last == nullptr || !dated.time || dated.time >= last->time))
        last = &dated;
    }
    return last;
  };
  const auto contender = [&](const DatedVersion* dated) -> std::optional<Contender> {
    if (dated == nullptr) return std::nullopt;
    return Contender{dated->submission, of_bytes.at(key(*dated))};
  };

  const DatedVersion* latest = last_where([](const DatedVersion&) { return true; });
  if (latest == nullptr || policy == nullptr || !cutoff) return {.latest = contender(latest)};
  const Lateness::State own_state = own_lateness(*latest, cutoff).state;
  if (own_state == Lateness::kOnTime ||
      (own_state == Lateness::kUnknown && state_of(*latest) == Lateness::kOnTime) ||
      state_of(*latest) == Lateness::kUnknown)
    return {.latest = contender(latest)};

  const auto is_held = [&](const DatedVersion& dated) {
    return policy->has_penalty() && state_of(dated) == Lateness::kLateByUnknownTime;
  };
  const auto can_earn = [&](const DatedVersion& dated) {
    return !is_held(dated) && policy->percent_off(of_bytes.at(key(dated)).days, free_days) < 100;
  };
  const DatedVersion* on_time = last_where([&](const DatedVersion& dated) {
    return own_lateness(dated, cutoff).state == Lateness::kOnTime;
  });
  const DatedVersion* earning = last_where(can_earn);
  if (!is_held(*latest) && (earning == nullptr || earning == on_time)) earning = latest;
  if (on_time != nullptr && earning != nullptr && key(*on_time) == key(*earning)) earning = on_time;
  return {contender(on_time == earning ? nullptr : on_time), contender(earning),
          contender(is_held(*latest) ? latest : nullptr)};
}

}  // namespace warplab::classroom
