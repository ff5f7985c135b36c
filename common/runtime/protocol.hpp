// The messages between a program's host code and the simulator, or the relay to a real card. Each
// CUDA runtime call is one request and one reply over a socket. The program is untrusted, so
// everything in a request is checked.
#pragma once

#include <array>
#include <cstdint>

namespace warplab::protocol {

constexpr int kSocket = 3;

// An address in this range refers to device memory. The host can access only the parts that are
// managed or pinned. Linux puts a program's own memory above it.
constexpr uint64_t kDeviceStart = 0x1'0000'0000;
constexpr uint64_t kDeviceEnd = 0x4000'0000'0000;
constexpr bool is_device_address(uint64_t address) {
  return address >= kDeviceStart && address < kDeviceEnd;
}

// What a request asks for. Each comment lists the request's arguments and then, after the arrow,
// what the reply holds.
// clang-format off
enum class Verb : uint32_t {
  kFindKernel,         // ordinal, the name as payload -> handle; the parameters' layout as payload
  kFindVariable,       // ordinal, the name as payload -> address; its size as payload; if managed,
                       // a file
  kLaunch,             // handle, grid x y z, block x y z, shared bytes, stream, the parameters as
                       // payload
  kLaunchCooperative,  // as kLaunch
  kAllowShared,        // handle, bytes
  kOccupancy,          // handle, block size, shared bytes -> blocks
  kDescribeKernel,     // handle -> static shared bytes, threads, registers, dynamic shared bytes
                       // and architecture as payload

  kAllocate,           // bytes, Memory, offset in its first page -> address; and, unless for the
                       // device alone, a file to map there
  kFree,               // address, Memory, stream or kNoStream
  kDescribePointer,    // address -> cudaMemoryType
  kCopy,               // to, from, bytes, cudaMemcpyKind, stream or kNoStream, Copier, Rows ->
                       // whether a byte will confirm that the data has arrived; the host's bytes
                       // then follow, without the gaps between the rows
  kFill,               // to, byte, bytes, stream or kNoStream, Rows
  kMemoryInfo,         // whether the free bytes are wanted, or the total -> bytes
  kHostAccess,         // address, whether it writes

  kCreateStream,       // whether it is non-blocking, priority, whether it is per-thread -> handle
  kDescribeStream,     // stream, whether its priority is wanted, or its flags -> value
  kDestroyStream,      // stream
  kCreateEvent,        // whether it is timed -> handle
  kDestroyEvent,       // event
  kRecordEvent,        // event, stream
  kStreamWait,         // stream, event
  kAwaitStream,        // stream
  kAwaitEvent,         // event
  kAwaitDevice,
  kQueryStream,        // stream
  kQueryEvent,         // event
  kElapsedTime,        // event, event -> seconds, as the bits of a double
  kQueueCallback,      // stream -> callback
  kStartCallback,      // callback
  kEndCallback,        // callback

  kReset,
  kAttribute,          // cudaDeviceAttr -> value
  kRefuse,             // Refusal, the device or the seconds; or a function's name as payload
  kReportMisuse,       // Misuse, the status that the call returns, and that in words as payload
  kSignal,             // the faulting address, or 0; the process then dies
  kNextCall,           // the last call of the lab is done -> a warplab::Call as payload; the bytes
                       // of its host buffers follow. After a call that has any, it is sent once
                       // more, and the program follows that reply with their bytes
  kCount,
};
// clang-format on

enum class Memory : uint32_t { kDevice, kManaged, kPinned, kPool };

// Whether the program maps such memory too.
constexpr bool is_mapped(Memory memory) {
  return memory == Memory::kManaged || memory == Memory::kPinned;
}

// cuBLAS is worked out on the host, so its operands travel there and back.
enum class Copier : uint32_t { kProgram, kCublas };

// The further rows of a 2D copy or fill, each of which has as many bytes as the first.
struct Rows {
  uint64_t more = 0;
  uint64_t to_pitch = 0;
  uint64_t from_pitch = 0;

  // The distance from the start of the first row to the end of the last, or else UINT64_MAX.
  constexpr uint64_t extent(uint64_t bytes, uint64_t pitch) const {
    return more != 0 && pitch > (UINT64_MAX - bytes) / more ? UINT64_MAX : more * pitch + bytes;
  }
  constexpr uint64_t total(uint64_t bytes) const { return extent(bytes, bytes); }
};

// A wrong call that the runtime itself has noticed.
enum class Misuse : uint32_t { kOfCapture, kOfCublas, kOfKernel };

// Something that the simulator does not support, and that ends the run.
enum class Refusal : uint32_t {
  kSeveralDevices,
  kBlockedCallback,
  kMissingFunction,
  kCapturedAllocation,
  kLaunchAttribute
};

// An allocation's offset in its first page is less than kLargestPage, and is a multiple of
// kWidestAccess.
constexpr uint64_t kLargestPage = 64 << 10;
constexpr uint64_t kWidestAccess = 16;

constexpr uint64_t kLegacyStream = 0;
// Sent in place of a stream by the calls that have no "Async" in their names.
constexpr uint64_t kNoStream = UINT64_MAX;
// Streams and events are numbered from here, where a stray value is unlikely to name one.
constexpr uint64_t kFirstHandle = 0x5'0000'0000;

constexpr uint64_t kNoCallback = UINT64_MAX;

// Sent in place of a status if the callback in Reply::value has to return first. Nothing was done,
// so the program must run that callback and then repeat the request.
constexpr uint32_t kCallbackDue = UINT32_MAX;

// A stack trace: offsets into the executable, innermost call first, padded with zeros.
using Trace = std::array<uint64_t, 12>;

struct Request {
  Verb verb = Verb::kCount;
  uint32_t payload_bytes = 0;
  std::array<uint64_t, 9> arguments = {};
  Trace trace = {};
  uint64_t callback = kNoCallback;  // the one that the calling thread is running
};

// On the socket, this is followed by the payload, and then by what kernels have printed.
struct Reply {
  uint32_t status = 0;       // a cudaError
  uint32_t device_busy = 0;  // there is work that the host has not waited for
  uint64_t value = 0;
  uint64_t payload_bytes = 0;
  uint64_t printed_bytes = 0;
};

}  // namespace warplab::protocol
