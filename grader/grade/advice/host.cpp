// The diagnostics for the host's calls, and for runs that end early.
#include "grade/advice/catalogue.hpp"

namespace warplab::advice {
namespace {

std::vector<Entry> launch_entries() {
  constexpr Sentence kRefused =
      "A card refuses this launch, so the kernel never runs. Only cudaGetLastError() would say so.";
  return {
      {Cause::kEmptyGrid,
       "empty-grid",
       "{kernel} is launched with no blocks at all (should the division have rounded up?)",
       {kRefused},
       sections::kLaunches},
      {Cause::kEmptyBlock,
       "empty-block",
       "{kernel} is launched with no threads in a block",
       {kRefused},
       sections::kLaunches},
      {Cause::kLaunchTooLarge,
       "launch-too-large",
       "{kernel} is launched with {size} {unit}, but the limit is {limit}",
       {kRefused, when({"launch_bounds"}, "That limit comes from the kernel's __launch_bounds__.")},
       sections::kLaunches},
      {Cause::kKernelCalledAsFunction,
       "kernel-called-as-function",
       "a kernel is called through a pointer like a function, with no <<<>>>",
       {kRefused},
       sections::kLaunches},
      {Cause::kLaunchNotCooperative,
       "launch-not-cooperative",
       "{kernel} is launched with <<<>>>, but a grid's sync() needs cudaLaunchCooperativeKernel",
       {kRefused},
       sections::kLaunches},
      {Cause::kCooperativeGridTooLarge,
       "cooperative-grid-too-large",
       "{kernel} is launched with {size} blocks, but a cooperative launch must fit on the card, "
       "which holds {limit}",
       {kRefused},
       sections::kLaunches},
  };
}

std::vector<Entry> call_entries() {
  constexpr Sentence kTwoMemories =
      "Host and device each have their own memory, and a pointer is good on one side only. "
      "gpuMemcpy (cudaMemcpy) moves data between them: the destination first, then the source.";
  return {
      {Cause::kCallNeedsDevicePointer,
       "call-needs-device-pointer",
       "{call} needs a device pointer, but is given a host pointer",
       {kTwoMemories},
       sections::kMemory},
      {Cause::kWrongCopyDirection,
       "wrong-copy-direction",
       "cudaMemcpy is told to copy from the {told_from} to the {told_to}, but its source is a "
       "{from} pointer and its destination a {to} pointer",
       {kTwoMemories},
       sections::kMemory},
      {Cause::kFreeOfWrongMemory,
       "free-of-wrong-memory",
       "{call} is given memory that is not from {allocator}",
       {kTwoMemories},
       sections::kMemory},
      {Cause::kHostUsesDevicePointer,
       "host-uses-device-pointer",
       "host code touches {name}, which is in the device's memory",
       {kTwoMemories},
       sections::kMemory},
      {Cause::kHostOutOfBounds, "host-out-of-bounds", "host code touches {name} {when}"},
      {Cause::kCallOutOfBounds,
       "call-out-of-bounds",
       "{call} covers {bytes} from byte {offset} of {name}, which has only {size}",
       {"Sizes are in bytes, for allocations and copies alike: n * sizeof(T)."},
       sections::kBounds},
      {Cause::kCallAfterFree,
       "call-after-free",
       "{call} covers {bytes} from byte {offset} of {name}, which has been freed",
       {},
       sections::kBounds},
      {Cause::kDoubleFree, "double-free", "{name} is freed twice"},
      {Cause::kBadFree,
       "bad-free",
       "{name} is freed through a pointer that no allocation gave",
       {"Free only what this code allocated, and through the very pointer that it got."}},
      {Cause::kLeak, "leak", "{name} ({size}) is never freed"},
      {Cause::kDoneOnHost,
       "done-on-host",
       "the result is right, but the host code worked it out",
       {"The grader made this call again without running its kernels, and the host still had the "
        "result. Copy the inputs to the device, let a kernel do the work, and copy the result "
        "back."},
       sections::kMemory},
      {Cause::kAllocationFails, "allocation-fails",
       "an allocation of {bytes} bytes fails: the simulated device has {mebibytes} MiB in all"},
      {Cause::kInvalidHandle, "invalid-handle",
       "this call is given a stream or an event that was never created, or has been destroyed"},
      {Cause::kCallInHostFunction,
       "call-in-host-function",
       "a host function that was queued in a stream makes a runtime call, which CUDA forbids",
       {"Queue the call in the stream after the function, from the code that queued the "
        "function."}},
      {Cause::kCaptureMisused,
       "capture-misused",
       "this call fails with {error}",
       {"While a stream is captured, its work is only recorded in a graph, and nothing runs."},
       {},
       {when({"unjoined"},
             "A stream that has waited for a captured event is captured too. Record an event after "
             "its last work, and have the first stream wait for that before the capture ends."),
        when({"uses_default_stream"},
             "The default stream cannot be captured, and it would wait for the one that is. Give "
             "every launch and copy a stream that you have created, and use the calls' Async "
             "forms."),
        when({"not_in_capture"},
             "Allocate memory before the capture begins, and wait for the work only after the "
             "graph has been launched. Capture a stream that you have created."),
        when({"captured_event"},
             "An event that was recorded in a capture only orders work within it. To time a graph, "
             "record the events around its launch.")}},
      {Cause::kCublasMisused, "cublas-misused", "cuBLAS does nothing here, and returns {error}"},
      {Cause::kUnknownKernel, "unknown-kernel", "the kernel {kernel} is not in the device code"},
  };
}

std::vector<Entry> early_end_entries() {
  return {
      {Cause::kInstructionLimit,
       "instruction-limit",
       "{kernel} is still running when the limit on instructions is reached",
       {"Most likely a loop never ends: does its variable move towards the bound, and can the "
        "condition become false?"}},
      {Cause::kStackOverflow, "stack-overflow", "the stack overflows: a recursion goes too far"},
      {Cause::kOutputLimit, "output-limit",
       "the kernel prints more than the limit of {mebibytes} MiB"},
      {Cause::kFailedAssertion, "failed-assertion", "assert({condition}) fails"},
      {Cause::kTrap, "trap", "the kernel hits a trap"},
      {Cause::kSwitchOutsideTable, "switch-outside-table", "a switch jumps outside its table"},
      {Cause::kBadFunctionPointer, "bad-function-pointer",
       "a call goes through a pointer that leads to no such __device__ function: was the address "
       "taken, or the object made, on the host?"},
      {Cause::kUnknownInstruction, "unknown-instruction",
       "the simulator cannot run the instruction '{instruction}': {reason}"},
      {Cause::kUnknownFunction, "unknown-function",
       "a kernel calls {function}(), which is not defined in device code and which the simulator "
       "does not supply"},
      {Cause::kUnsupportedCall, "unsupported-call", "the simulator does not support {feature}"},
      // The toolchain words this one, as it does for a name that the compiler does not know.
      {Cause::kMissingFunction, "missing-function", "the simulator does not support {function}"},
      {Cause::kUnsetOperand,
       "unset-operand",
       "cuBLAS reads {element}, but nothing has ever written it",
       {"Whatever it computes from that is rubbish."}},
      {Cause::kLibraryInLab,
       "library-in-lab",
       "an answer to a lab may not call cuBLAS",
       {"The lab asks for a kernel of your own."}},
      {Cause::kSeveralDevices, "several-devices",
       "the simulator does not support several devices: this call names device {device}, and there "
       "is only device 0"},
      {Cause::kBlockedHostFunction,
       "blocked-host-function",
       "this call has waited {seconds} seconds for a host function to return",
       {"The simulator does not support a host function that waits for the host's later calls."}},
      {Cause::kUnloadableCode, "unloadable-code",
       "the simulator cannot load the device code: {reason}"},
      {Cause::kDamagedMessage, "damaged-message",
       "the program sends the simulator a damaged message: does it write over its own memory, or "
       "to descriptor 3?"},
      {Cause::kMemoryLimit, "memory-limit",
       "checking this program takes more memory than the simulator's limit of {mebibytes} MiB"},
      {Cause::kCallLimit, "call-limit",
       "the host code is still making runtime calls when the limit on work is reached: does a loop "
       "never end?"},
  };
}

}  // namespace

std::vector<Entry> host_entries() {
  return concatenate({launch_entries(), call_entries(), early_end_entries()});
}

}  // namespace warplab::advice
