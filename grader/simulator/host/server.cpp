#include "simulator/host/server.hpp"

#include <fmt/core.h>
#include <warplab_clang/api.h>

#include "simulator/checkers/host_calls.hpp"
#include "simulator/ir/address_space.hpp"

namespace warplab::sim {
namespace {

static_assert(protocol::kDeviceStart == kGlobalWindowStart &&
              protocol::kDeviceEnd == kGlobalWindowEnd);

constexpr uint32_t kLargestPayload = 1 << 20;
constexpr uint64_t kCallInstructions = 500;  // a round trip takes about as long as these

}  // namespace

using protocol::Verb;

Server::Pause Server::serve() {
  try {
    try {
      while (serve_one()) {
      }
      return kWaitsForCaller;
    } catch (const Malformed&) {
      stop(Kind::kCrash,
           "the program sends the simulator a damaged message: does it write over its own memory, "
           "or to descriptor 3?");
    } catch (const ptx::Error& error) {
      stop(Kind::kUnsupported,
           fmt::format("the simulator cannot load the device code: {}", error.what()));
    } catch (const std::bad_alloc&) {
      stop(Kind::kCrash,
           fmt::format(
               "checking this program takes more memory than the simulator's limit of {} MiB",
               device_.setup().limits.bookkeeping_bytes >> 20));
    }
  } catch (const Closed&) {
    return kClosed;
  } catch (const Stopped&) {
    return kStopped;
  }
}

Server::Pause Server::resume(std::span<const std::byte> answer) {
  try {
    reply({.payload = answer});
  } catch (const Closed&) {
    return kClosed;
  }
  return serve();
}

bool Server::serve_one() {
  receive(std::as_writable_bytes(std::span(&request_, 1)));
  if (request_.payload_bytes > kLargestPayload) throw Malformed{};
  payload_.resize(request_.payload_bytes);
  receive(payload_);
  if (request_.verb == Verb::kNextCall) return false;
  spend(kCallInstructions + payload_.size() / 64);

  try {
    // clang-format off
    switch (request_.verb) {
      case Verb::kFindKernel: find_kernel(); break;
      case Verb::kFindVariable: find_variable(); break;
      case Verb::kLaunch:
      case Verb::kLaunchCooperative: launch(); break;
      case Verb::kAllowShared: allow_shared(); break;
      case Verb::kDescribeKernel: describe_kernel(); break;
      case Verb::kOccupancy: occupancy(); break;
      case Verb::kAllocate: allocate(); break;
      case Verb::kFree: free(); break;
      case Verb::kCopy: copy(); break;
      case Verb::kFill: fill(); break;
      case Verb::kCreateStream: create_stream(); break;
      case Verb::kCreateEvent: create_event(); break;
      case Verb::kRecordEvent: record_event(); break;
      case Verb::kStreamWait: stream_wait(); break;
      case Verb::kAwaitStream: await_stream(); break;
      case Verb::kAwaitEvent: await_event(); break;
      case Verb::kAwaitDevice: await_device(); break;
      case Verb::kReset: reset(); break;
      case Verb::kAttribute: attribute(); break;
      case Verb::kHostTouch: host_touch(); break;
      // clang-format on
      case Verb::kMemoryInfo:
        reply({.value =
                   argument(0) != 0 ? device_.free_bytes() : device_.setup().limits.device_bytes});
        break;
      case Verb::kSignal:
        fatal_signal_ = {request_.trace, explain_host_fault(device_.findings(), device_.memory(),
                                                            request_.trace, argument(0))};
        reply({});
        break;
      default:
        throw Malformed{};
    }
  } catch (const BadHandle&) {
    report_at(device_.findings(), request_.trace, Kind::kInvalidLaunch,
              "this call is given a stream or an event that was never created");
    reply({cudaErrorInvalidResourceHandle});
  }
  return true;
}

void Server::receive(std::span<std::byte> bytes) {
  if (!bytes.empty() && !channel_.receive(bytes)) throw Closed{};
}

// As on a GPU, what kernels print appears when the host has waited for them.
void Server::reply(const Response& response) {
  const bool idle = device_.timeline().is_idle();
  const bool in_handler = request_.verb == Verb::kHostTouch;
  const std::string printed = idle && !in_handler ? device_.take_output() : "";
  const protocol::Reply header{response.status, idle ? 0U : 1U, response.value,
                               response.payload.size(), printed.size()};
  // In one piece, so that the other end wakes once.
  std::string message(reinterpret_cast<const char*>(&header), sizeof header);
  message.append(reinterpret_cast<const char*>(response.payload.data()), response.payload.size());
  message += printed;
  if (!channel_.send(std::as_bytes(std::span(message)), response.descriptor)) throw Closed{};
}

uint32_t Server::stream_argument(size_t index) {
  if (argument(index) == protocol::kNoStream) return Timeline::kDefaultStream;
  if (!device_.timeline().has_stream(argument(index))) throw BadHandle{};
  return static_cast<uint32_t>(argument(index));
}

uint32_t Server::event_argument(size_t index) {
  if (!device_.timeline().has_event(argument(index))) throw BadHandle{};
  return static_cast<uint32_t>(argument(index));
}

void Server::spend(uint64_t instructions) {
  if (!device_.spend(instructions)) {
    stop(Kind::kTimeout,
         "the host code is still making runtime calls when the limit on work is reached: does a "
         "loop never end?");
  }
}

void Server::stop(Kind kind, const std::string& message) {
  report_at(device_.findings(), request_.trace, kind, message);
  throw Stopped{};
}

}  // namespace warplab::sim
