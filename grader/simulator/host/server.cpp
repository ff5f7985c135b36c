#include "simulator/host/server.hpp"

#include <fmt/core.h>
#include <warplab_clang/api.h>

#include "simulator/checkers/host_calls.hpp"
#include "simulator/ir/address_space.hpp"

namespace warplab::sim {
namespace {

static_assert(protocol::kDeviceStart <= kGlobalWindowStart &&
              protocol::kDeviceEnd == kGlobalWindowEnd);

constexpr uint32_t kMaxPayloadBytes = 1 << 20;
constexpr uint64_t kCallInstructions = 500;  // a round trip takes about as long as these

std::string words_in(std::span<const std::byte> payload) {
  constexpr size_t kMostLetters = 200;
  return printable(std::string_view(reinterpret_cast<const char*>(payload.data()), payload.size())
                       .substr(0, kMostLetters));
}

}  // namespace

using protocol::Verb;

Server::Pause Server::serve() {
  try {
    try {
      while (serve_one()) {
      }
      return kWaitsForCaller;
    } catch (const Malformed&) {
      stop({Kind::kCrash, Cause::kDamagedMessage});
    } catch (const ptx::Error& error) {
      stop({Kind::kUnsupported, Cause::kUnloadableCode, {{"reason", error.what()}}});
    } catch (const std::bad_alloc&) {
      stop({Kind::kCrash,
            Cause::kMemoryLimit,
            {{"mebibytes", std::to_string(device_.setup().limits.bookkeeping_bytes >> 20)}}});
    }
  } catch (const Closed&) {
    return kClosed;
  } catch (const Stopped&) {
    return kStopped;
  }
}

Server::Pause Server::resume(std::span<const std::byte> answer, Buffers to_send,
                             Buffers to_receive) {
  try {
    reply({.payload = answer});
    for (const std::span<std::byte> bytes : to_send) send(bytes);
    for (const std::span<std::byte> bytes : to_receive) receive(bytes);
  } catch (const Closed&) {
    return kClosed;
  }
  return serve();
}

bool Server::serve_one() {
  receive(std::as_writable_bytes(std::span(&request_, 1)));
  if (request_.payload_bytes > kMaxPayloadBytes) throw Malformed{};
  payload_.resize(request_.payload_bytes);
  receive(payload_);

  try {
    if (request_.verb == Verb::kNextCall) {
      serves_lab_ = true;
      require_callbacks_in(device_.timeline().all_work());
      return false;
    }
    spend(kCallInstructions + payload_.size() / 64);
    dispatch();
  } catch (const BadHandle&) {
    report_at(device_.findings(), request_.trace, {Kind::kInvalidLaunch, Cause::kInvalidHandle});
    reply({cudaErrorInvalidResourceHandle});
  } catch (const CallbackDue& due) {
    spend(kCallInstructions);
    reply({protocol::kCallbackDue, due.callback});
  }
  return true;
}

void Server::dispatch() {
  if (request_.callback != protocol::kNoCallback && request_.verb != Verb::kHostAccess &&
      request_.verb != Verb::kSignal) {
    report_at(device_.findings(), request_.trace,
              {Kind::kInvalidLaunch, Cause::kCallInHostFunction});
    return reply({cudaErrorNotPermitted});
  }
  // clang-format off
  switch (request_.verb) {
    case Verb::kFindKernel: return find_kernel();
    case Verb::kFindVariable: return find_variable();
    case Verb::kLaunch:
    case Verb::kLaunchCooperative: return launch();
    case Verb::kAllowShared: return allow_shared();
    case Verb::kOccupancy: return occupancy();
    case Verb::kDescribeKernel: return describe_kernel();
    case Verb::kAllocate: return allocate();
    case Verb::kFree: return free();
    case Verb::kDescribePointer: return describe_pointer();
    case Verb::kCopy: return copy();
    case Verb::kFill: return fill();
    case Verb::kMemoryInfo: return memory_info();
    case Verb::kHostAccess: return host_touch();
    case Verb::kCreateStream: return create_stream();
    case Verb::kDescribeStream: return describe_stream();
    case Verb::kDestroyStream: return destroy_stream();
    case Verb::kCreateEvent: return create_event();
    case Verb::kDestroyEvent: return destroy_event();
    case Verb::kRecordEvent: return record_event();
    case Verb::kStreamWait: return stream_wait();
    case Verb::kAwaitStream: return await_stream();
    case Verb::kAwaitEvent: return await_event();
    case Verb::kAwaitDevice: return await_device();
    case Verb::kQueryStream: return query_stream();
    case Verb::kQueryEvent: return query_event();
    case Verb::kElapsedTime: return elapsed_time();
    case Verb::kQueueCallback: return queue_callback();
    case Verb::kStartCallback: return start_callback();
    case Verb::kEndCallback: return end_callback();
    case Verb::kReset: return reset();
    case Verb::kAttribute: return attribute();
    case Verb::kRefuse: return stop_unsupported();
    case Verb::kReportMisuse: return report_misuse();
    case Verb::kSignal: return record_signal();
    default: throw Malformed{};
  }
  // clang-format on
}

void Server::receive(std::span<std::byte> bytes) {
  if (!bytes.empty() && !channel_.receive(bytes)) throw Closed{};
}

void Server::send(std::span<const std::byte> bytes, int descriptor) {
  if (!channel_.send(bytes, descriptor)) throw Closed{};
}

// As on a GPU, what kernels print appears when the host has waited for them.
void Server::reply(const Response& response) {
  const Timeline& timeline = device_.timeline();
  const bool idle = timeline.is_idle();
  const bool shows_output = (idle || response.shows_output) && request_.verb != Verb::kHostAccess;
  const std::string printed = shows_output ? device_.take_output() : "";
  const bool busy = !idle || !timeline.unfinished_callbacks().empty();
  const protocol::Reply header{response.status, busy ? 1U : 0U, response.value,
                               response.payload.size(), printed.size()};
  // In one piece, so that the other end wakes once.
  std::string message(reinterpret_cast<const char*>(&header), sizeof header);
  message.append(reinterpret_cast<const char*>(response.payload.data()), response.payload.size());
  message += printed;
  send(std::as_bytes(std::span(message)), response.descriptor);
}

void Server::record_signal() {
  fatal_signal_ = {request_.trace, explain_host_fault(device_.findings(), device_.memory(),
                                                      request_.trace, argument(0))};
  reply({});
}

void Server::stop_unsupported() {
  const std::string number = std::to_string(argument(1));
  switch (static_cast<protocol::Refusal>(argument(0))) {
    case protocol::Refusal::kSeveralDevices:
      stop({Kind::kUnsupported, Cause::kSeveralDevices, {{"device", number}}});
    case protocol::Refusal::kBlockedCallback:
      stop({Kind::kUnsupported, Cause::kBlockedHostFunction, {{"seconds", number}}});
    case protocol::Refusal::kMissingFunction:
      stop({Kind::kUnsupported, Cause::kMissingFunction, {{"function", words_in(payload_)}}});
    case protocol::Refusal::kCapturedAllocation:
      stop({Kind::kUnsupported,
            Cause::kUnsupportedCall,
            {{"feature", "allocating or freeing in a stream that is being captured"}}});
    case protocol::Refusal::kLaunchAttribute:
      stop({Kind::kUnsupported,
            Cause::kUnsupportedCall,
            {{"feature", "clusters, or another of this launch's attributes"}}});
  }
  throw Malformed{};
}

void Server::report_misuse() {
  constexpr std::array kCauses = {Cause::kCaptureMisused, Cause::kCublasMisused,
                                  Cause::kKernelCalledAsFunction};  // by protocol::Misuse
  if (argument(0) >= kCauses.size()) throw Malformed{};
  Facts facts = {{"error", words_in(payload_)}};
  if (argument(1) == cudaErrorStreamCaptureUnjoined) facts["unjoined"];
  if (argument(1) == cudaErrorStreamCaptureImplicit) facts["uses_default_stream"];
  if (argument(1) == cudaErrorStreamCaptureUnsupported) facts["not_in_capture"];
  if (argument(1) == cudaErrorCapturedEvent || argument(1) == cudaErrorInvalidValue)
    facts["captured_event"];
  report_at(device_.findings(), request_.trace,
            {Kind::kInvalidLaunch, kCauses[argument(0)], facts});
  reply({});
}

void Server::spend(uint64_t instructions) {
  if (!device_.spend(instructions)) stop({Kind::kTimeout, Cause::kCallLimit});
}

void Server::stop(const Stop& why) {
  report_at(device_.findings(), request_.trace, why);
  throw Stopped{};
}

}  // namespace warplab::sim
