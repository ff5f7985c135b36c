// The calls that concern streams, events and waiting.
#include <fmt/core.h>
#include <warplab_clang/api.h>

#include <bit>

#include "simulator/host/server.hpp"

namespace warplab::sim {
namespace {

constexpr size_t kMaxEvents = 100'000;
constexpr size_t kMaxCallbacks = 100'000;
constexpr double kRecordSeconds = 1e-6;  // so that no two events have the same time

uint32_t status_of(bool complete) { return complete ? cudaSuccess : cudaErrorNotReady; }

}  // namespace

const Server::Stream& Server::stream_at(size_t index) const {
  static constexpr Stream kLegacy{Timeline::kDefaultStream, StreamKind::kLegacy};
  if (argument(index) == protocol::kLegacyStream || argument(index) == protocol::kNoStream)
    return kLegacy;
  const auto found = streams_.find(argument(index));
  if (found == streams_.end()) throw BadHandle{};
  return found->second;
}

Server::Event& Server::event_at(size_t index) {
  const auto found = events_.find(argument(index));
  if (found == events_.end()) throw BadHandle{};
  return found->second;
}

uint32_t Server::unfinished_callback(uint64_t number) {
  const auto callback = static_cast<uint32_t>(number);
  if (!device_.timeline().unfinished_callbacks().contains(callback)) throw Malformed{};
  return callback;
}

void Server::require_callbacks_in(const Timeline::Clock& work) {
  if (const auto callback = device_.timeline().first_unfinished_callback_in(work))
    throw CallbackDue{*callback};
}

uint32_t Server::ready_stream_at(size_t index) {
  const uint32_t stream = stream_at(index).number;
  require_callbacks_in(device_.timeline().work_before_next_in(stream));
  return stream;
}

void Server::wait_for(const Timeline::Clock& work) {
  require_callbacks_in(work);
  device_.timeline().host_waits_for(work);
  if (CostMeter* meter = device_.meter()) meter->add_wait();
}

void Server::check_limit(size_t count, size_t most, std::string_view things) {
  if (count == most) {
    stop({Kind::kUnsupported,
          Cause::kUnsupportedCall,
          {{"feature", fmt::format("over {} {} at once", most, things)}}});
  }
}

void Server::create_stream() {
  check_limit(streams_.size(), Timeline::kMaxStreams, "streams");
  const StreamKind kind = argument(2) != 0   ? StreamKind::kPerThread
                          : argument(0) != 0 ? StreamKind::kNonBlocking
                                             : StreamKind::kBlocking;
  streams_[next_handle_] = {device_.timeline().add_stream(kind), kind, argument(1)};
  reply({.value = next_handle_++});
}

void Server::describe_stream() {
  const Stream& stream = stream_at(0);
  const uint64_t flags = stream.kind == StreamKind::kNonBlocking ? cudaStreamNonBlocking : 0;
  reply({.value = argument(1) != 0 ? stream.priority : flags});
}

void Server::destroy_stream() {
  if (stream_at(0).kind == StreamKind::kLegacy) throw Malformed{};
  device_.timeline().remove_stream(stream_at(0).number);
  streams_.erase(argument(0));
  reply({});
}

void Server::create_event() {
  check_limit(events_.size(), kMaxEvents, "events");
  events_[next_handle_] = {device_.timeline().add_event(), argument(0) != 0};
  reply({.value = next_handle_++});
}

void Server::destroy_event() {
  device_.timeline().remove_event(event_at(0).number);
  events_.erase(argument(0));
  reply({});
}

// The per-thread default streams survive a reset, since the program did not create them.
void Server::destroy_streams_and_events() {
  Timeline& timeline = device_.timeline();
  std::erase_if(streams_, [&](const auto& entry) {
    if (entry.second.kind == StreamKind::kPerThread) return false;
    timeline.remove_stream(entry.second.number);
    return true;
  });
  for (const auto& [handle, event] : events_) timeline.remove_event(event.number);
  events_.clear();
}

void Server::record_event() {
  Event& event = event_at(0);
  device_.timeline().record(event.number, stream_at(1).number);
  event.was_recorded = true;
  seconds_outside_kernels_ += kRecordSeconds;
  if (event.is_timed) event.seconds = device_.seconds_so_far() + seconds_outside_kernels_;
  reply({});
}

void Server::stream_wait() {
  if (!event_at(1).was_recorded) device_.findings().note_early_wait(request_.trace);
  device_.timeline().stream_waits_for(stream_at(0).number, event_at(1).number);
  reply({});
}

void Server::await_stream() {
  wait_for(device_.timeline().work_in(stream_at(0).number));
  reply({.shows_output = true});
}

void Server::await_event() {
  wait_for(device_.timeline().work_before(event_at(0).number));
  reply({.shows_output = true});
}

void Server::await_device() {
  wait_for(device_.timeline().all_work());
  reply({});
}

void Server::query_stream() {
  Timeline& timeline = device_.timeline();
  const Timeline::Clock work = timeline.work_in(stream_at(0).number);
  reply({status_of(timeline.answer(request_.trace, work))});
}

void Server::query_event() {
  Timeline& timeline = device_.timeline();
  const Timeline::Clock work = timeline.work_before(event_at(0).number);
  reply({status_of(timeline.answer(request_.trace, work))});
}

void Server::elapsed_time() {
  const Event& start = event_at(0);
  const Event& end = event_at(1);
  if (!start.seconds || !end.seconds) return reply({cudaErrorInvalidResourceHandle});
  const double seconds = *end.seconds - *start.seconds;
  Timeline& timeline = device_.timeline();
  const Timeline::Clock work = timeline.work_before(start.number, end.number);
  reply({status_of(timeline.answer(request_.trace, work)), std::bit_cast<uint64_t>(seconds)});
}

void Server::queue_callback() {
  check_limit(device_.timeline().unfinished_callbacks().size(), kMaxCallbacks,
              "host functions queued");
  reply({.value = device_.timeline().queue_callback(stream_at(0).number)});
}

void Server::start_callback() {
  device_.timeline().start_callback(unfinished_callback(argument(0)));
  reply({.shows_output = true});
}

void Server::end_callback() {
  device_.timeline().end_callback(unfinished_callback(argument(0)));
  reply({});
}

}  // namespace warplab::sim
