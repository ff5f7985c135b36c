// The calls that concern streams, events and waiting.
#include <fmt/core.h>

#include "simulator/host/server.hpp"

namespace warplab::sim {
namespace {

// Every stream and event has a clock with an entry for every stream.
constexpr size_t kMostStreams = 1024;
constexpr size_t kMostEvents = 100'000;

}  // namespace

void Server::create_stream() {
  if (device_.timeline().stream_count() == kMostStreams) {
    stop(Kind::kUnsupported, fmt::format("the program creates over {} streams", kMostStreams));
  }
  reply({.value = device_.timeline().add_stream(argument(0) != 0)});
}

void Server::create_event() {
  if (device_.timeline().event_count() == kMostEvents) {
    stop(Kind::kUnsupported, fmt::format("the program creates over {} events", kMostEvents));
  }
  event_seconds_.push_back(0);
  reply({.value = device_.timeline().add_event()});
}

void Server::record_event() {
  device_.timeline().record(event_argument(0), stream_argument(1));
  event_seconds_[argument(0)] = device_.seconds_so_far();
  reply({});
}

void Server::stream_wait() {
  device_.timeline().stream_waits_for(stream_argument(0), event_argument(1));
  reply({});
}

void Server::await_stream() {
  device_.timeline().host_waits_for_stream(stream_argument(0));
  reply({});
}

void Server::await_event() {
  device_.timeline().host_waits_for_event(event_argument(0));
  reply({.value = static_cast<uint64_t>(event_seconds_[argument(0)] * 1e9)});
}

void Server::await_device() {
  device_.timeline().host_waits_for_all();
  reply({});
}

}  // namespace warplab::sim
