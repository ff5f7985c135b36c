#include "simulator/exec/timeline.hpp"

#include <algorithm>

namespace warplab::sim {

Timeline::Timeline() : streams_{{.waits_for_default = true}, {.waits_for_default = false}} {}

uint32_t Timeline::add_stream(bool waits_for_default) {
  streams_.push_back({waits_for_default});
  return static_cast<uint32_t>(streams_.size() - 1);
}

uint32_t Timeline::add_event() {
  events_.emplace_back();
  return static_cast<uint32_t>(events_.size() - 1);
}

void Timeline::advance(Clock& clock, const Clock& other) {
  clock.resize(std::max(clock.size(), other.size()));
  for (size_t i = 0; i < other.size(); ++i) clock[i] = std::max(clock[i], other[i]);
}

bool Timeline::covers(const Clock& clock, uint32_t operation) const {
  const uint32_t stream = stream_of_[operation];
  return stream < clock.size() && operation < clock[stream];
}

// What the next thing in a stream has to wait for.
Timeline::Clock& Timeline::next_in(uint32_t stream) {
  Clock& clock = streams_[stream].clock;
  advance(clock, host_);
  if (stream == kDefaultStream) {
    for (const Stream& other : streams_) {
      if (other.waits_for_default) advance(clock, other.clock);
    }
  } else if (streams_[stream].waits_for_default) {
    advance(clock, streams_[kDefaultStream].clock);
  }
  return clock;
}

uint32_t Timeline::begin(uint32_t stream) {
  const auto operation = static_cast<uint32_t>(stream_of_.size());
  Clock& clock = next_in(stream);
  current_ = clock;
  clock.resize(std::max<size_t>(clock.size(), stream + 1));
  clock[stream] = operation + 1;
  stream_of_.push_back(stream);
  streams_[stream].operations.push_back(operation);
  return operation;
}

uint32_t Timeline::begin_on_host() {
  const uint32_t operation = begin(kHost);
  host_waits_for_stream(kHost);
  return operation;
}

void Timeline::record(uint32_t event, uint32_t stream) { events_[event] = next_in(stream); }

void Timeline::stream_waits_for(uint32_t stream, uint32_t event) {
  advance(next_in(stream), events_[event]);
}

void Timeline::host_waits_for_event(uint32_t event) { advance(host_, events_[event]); }

void Timeline::host_waits_for_stream(uint32_t stream) { advance(host_, next_in(stream)); }

void Timeline::host_waits_for_all() {
  for (const Stream& stream : streams_) advance(host_, stream.clock);
}

bool Timeline::is_idle() const {
  return std::all_of(streams_.begin(), streams_.end(), [&](const Stream& stream) {
    return stream.operations.empty() || host_has_waited_for(stream.operations.back());
  });
}

uint32_t Timeline::oldest_concurrent() const {
  auto oldest = static_cast<uint32_t>(stream_of_.size() - 1);
  for (size_t i = 0; i < streams_.size(); ++i) {
    const std::vector<uint32_t>& operations = streams_[i].operations;
    const auto first = std::lower_bound(operations.begin(), operations.end(),
                                        i < current_.size() ? current_[i] : 0);
    if (first != operations.end()) oldest = std::min(oldest, *first);
  }
  return oldest;
}

}  // namespace warplab::sim
