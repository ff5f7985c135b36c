#include "simulator/exec/timeline.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

// A query reports the same work as "not ready" this many times, and then as complete. So a program
// that ignores the answer has a race, and one that polls soon continues.
constexpr int kFailedPolls = 3;
// This ends a loop that adds to the work that it polls.
constexpr size_t kMaxPolls = 1000;

uint32_t entry(const std::vector<uint32_t>& clock, size_t stream) {
  return stream < clock.size() ? clock[stream] : 0;
}

}  // namespace

Timeline::Timeline() : streams_{{StreamKind::kLegacy}, {StreamKind::kHost}} {}

// Only the number of a stream whose work is finished is reused, since the new stream would
// otherwise seem to wait for that work.
uint32_t Timeline::add_stream(StreamKind kind) {
  auto reused = std::find_if(removed_streams_.begin(), removed_streams_.end(), [&](uint32_t old) {
    return entry(streams_[old].clock, old) <= entry(host_, old);
  });
  if (reused == removed_streams_.end()) {
    if (streams_.size() < kMaxStreams || removed_streams_.empty()) {
      streams_.push_back({kind});
      return static_cast<uint32_t>(streams_.size() - 1);
    }
    reused = removed_streams_.begin();
    host_waits_for(work_in(*reused));  // as on a card whose queue is full
  }
  const uint32_t stream = *reused;
  removed_streams_.erase(reused);
  streams_[stream] = {kind};
  return stream;
}

uint32_t Timeline::add_event() {
  if (removed_events_.empty()) {
    events_.emplace_back();
    return static_cast<uint32_t>(events_.size() - 1);
  }
  const uint32_t event = removed_events_.back();
  removed_events_.pop_back();
  events_[event].clear();
  return event;
}

void Timeline::join(Clock& clock, const Clock& other) {
  clock.resize(std::max(clock.size(), other.size()));
  for (size_t i = 0; i < other.size(); ++i) clock[i] = std::max(clock[i], other[i]);
}

bool Timeline::covers(const Clock& clock, uint32_t operation) const {
  return operations_[operation].position < entry(clock, operations_[operation].stream);
}

Timeline::Clock Timeline::work_in(uint32_t stream) const {
  Clock work = streams_[stream].clock;
  if (stream != kDefaultStream) return work;
  for (const Stream& other : streams_) {
    if (other.is_blocking()) join(work, other.clock);
  }
  return work;
}

Timeline::Clock Timeline::work_before_next_in(uint32_t stream) const {
  Clock work = work_in(stream);
  join(work, host_);
  if (streams_[stream].is_blocking()) join(work, streams_[kDefaultStream].clock);
  return work;
}

Timeline::Clock Timeline::work_before(uint32_t event, uint32_t other_event) const {
  Clock work = events_[event];
  join(work, events_[other_event]);
  return work;
}

Timeline::Clock Timeline::all_work() const {
  Clock work;
  for (const Stream& stream : streams_) join(work, stream.clock);
  return work;
}

uint32_t Timeline::append_to(uint32_t stream, Clock after) {
  const auto operation = static_cast<uint32_t>(operations_.size());
  operations_.push_back({operation, stream});
  after.resize(std::max<size_t>(after.size(), stream + 1));
  after[stream] = operation + 1;
  streams_[stream].clock = std::move(after);
  return operation;
}

uint32_t Timeline::begin(uint32_t stream) {
  current_ = work_before_next_in(stream);
  return streams_[stream].work.emplace_back(append_to(stream, current_));
}

uint32_t Timeline::begin_on_host() {
  const uint32_t operation = begin(kHost);
  host_waits_for(streams_[kHost].clock);
  return operation;
}

// A record takes time of its own: even in an idle stream, the event is not complete at once.
void Timeline::record(uint32_t event, uint32_t stream) {
  append_to(stream, work_before_next_in(stream));
  events_[event] = streams_[stream].clock;
}

void Timeline::stream_waits_for(uint32_t stream, uint32_t event) {
  append_to(stream, work_before_next_in(stream));
  join(streams_[stream].clock, events_[event]);
}

uint32_t Timeline::queue_callback(uint32_t stream) {
  const uint32_t callback = begin(stream);
  unfinished_callbacks_[callback] = streams_[stream].clock;
  return callback;
}

uint32_t Timeline::begin_in_callback(uint32_t callback) {
  current_ = unfinished_callbacks_.at(callback);
  operations_.push_back(operations_[callback]);
  return static_cast<uint32_t>(operations_.size() - 1);
}

std::optional<uint32_t> Timeline::first_unfinished_callback_in(const Clock& work) const {
  for (const auto& [callback, clock] : unfinished_callbacks_) {
    if (covers(work, callback)) return callback;
  }
  return std::nullopt;
}

bool Timeline::has_polled_enough(const HostCall& call, uint32_t end) {
  if (++polls_[{call, end}] <= kFailedPolls && polls_.size() < kMaxPolls) return false;
  polls_.clear();
  return true;
}

bool Timeline::answer(const HostCall& query, const Clock& work) {
  uint32_t end = 0;
  for (size_t i = 0; i < work.size(); ++i) {
    if (work[i] > entry(host_, i)) end = std::max(end, work[i]);
  }
  if (!first_unfinished_callback_in(work) && (end == 0 || has_polled_enough(query, end))) {
    host_waits_for(work);
    return true;
  }
  return false;
}

bool Timeline::is_idle() const {
  return std::all_of(streams_.begin(), streams_.end(), [&](const Stream& stream) {
    return stream.work.empty() || host_has_waited_for(stream.work.back());
  });
}

uint32_t Timeline::oldest_concurrent() const {
  auto oldest = static_cast<uint32_t>(operations_.size() - 1);
  for (size_t i = 0; i < streams_.size(); ++i) {
    const std::vector<uint32_t>& work = streams_[i].work;
    const auto first = std::lower_bound(work.begin(), work.end(), entry(current_, i));
    if (first != work.end()) oldest = std::min(oldest, *first);
  }
  return oldest;
}

}  // namespace warplab::sim
