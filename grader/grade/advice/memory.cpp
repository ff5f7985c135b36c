// The diagnostics for uninitialised values and for a kernel's bad addresses.
#include "grade/advice/catalogue.hpp"

namespace warplab::advice {

std::vector<Entry> memory_entries() {
  constexpr Message kNeverSet = "{thread} uses {element}, which was never set, {use}";
  constexpr Message kOutside = "{thread} {verb} {element}, but it has only {extent}";
  return {
      {Cause::kUnsetVariable,
       "unset-variable",
       "{thread} uses a local variable that was never given a value {use}",
       {"A local variable holds garbage until it is assigned, on every path that leads to its "
        "use."},
       sections::kUnset},
      {Cause::kUnsetShared,
       "unset-shared",
       kNeverSet,
       {"Shared memory starts as garbage. Set every element that will be read: threads with no "
        "input of their own must still store a neutral value, such as 0 for a sum."},
       sections::kUnset},
      {Cause::kUnsetGlobal,
       "unset-global",
       kNeverSet,
       {"Device memory starts as garbage: set it, with a memset or a copy, before a kernel reads "
        "it or adds to it."},
       sections::kUnset},
      {Cause::kUnsetCopiedToHost,
       "unset-copied-to-host",
       "{call} copies {element} to the host, but nothing has ever written it",
       {when({"bytes", "unset"}, "Of the {bytes} that are copied, {unset} never written."),
        when({"kernel"},
             "The last kernel that was given this memory is {kernel}. Does its grid cover all of "
             "it? A number of blocks must be rounded up, as in (n + size - 1) / size."),
        "If the host never looks at that part, no harm is done."},
       sections::kLaunches},

      {Cause::kIndexPastEnd,
       "index-past-end",
       kOutside,
       {when({"allocated", "allocated_bytes"},
             "Line {allocated} allocates it with a size of {allocated_bytes}."),
        "No test keeps this thread from that index. A block at the end may reach further than "
        "there are elements left."},
       sections::kBounds},
      {Cause::kSharedIndexPastEnd,
       "shared-index-past-end",
       kOutside,
       {"More threads use this array than it has slots for, or they index it by their place in the "
        "grid. Guard the access, or make the array larger."},
       sections::kBounds},
      {Cause::kLocalIndexPastEnd,
       "local-index-past-end",
       kOutside,
       {when({"name"},
             "Either the array is too small for the loop, or the index is wrong. Each thread has "
             "its own copy of {name}, so the index should not depend on the thread's place in the "
             "block.")},
       sections::kBounds},
      {Cause::kIndexBelowZero,
       "index-below-zero",
       "{thread} {verb} {element}, before its start",
       {},
       sections::kBounds,
       {when({"atomic"},
             "An index that comes from the data is negative if it passes through a signed type, "
             "such as char, and % keeps that sign."),
        "No guard keeps this thread's index from going below 0. The first threads have no "
        "neighbour on that side."}},
      {Cause::kUnsignedIndexBelowZero,
       "unsigned-index-below-zero",
       "{thread} {verb} {element}, with an unsigned index that has wrapped round to a huge one",
       {"threadIdx, blockIdx and blockDim are unsigned, so a difference of them is never below "
        "zero, and a test such as i - 1 >= 0 always holds. Compare before you subtract: i >= 1."},
       sections::kBounds},
      {Cause::kIndexOverflow,
       "index-overflow",
       "{thread} {verb} at an index of about {index}, which has overflowed",
       {"An int turns negative when a sum or a product passes 2,147,483,647, and then a guard such "
        "as i < n lets it through. Work the index out in 64 bits, by making the first factor a "
        "size_t."},
       sections::kBounds},
      {Cause::kDynamicSharedTooSmall,
       "dynamic-shared-too-small",
       "{thread} {verb} {element}, but the launch gave it only {bytes}",
       {"The third value in <<<>>> is the size of the `extern __shared__` array, in bytes."},
       sections::kBounds},
      {Cause::kOutsideStack,
       "outside-stack",
       "{thread} {verb} outside its local variables",
       {"An index runs off an array that is declared in the kernel or in a function that it "
        "calls."},
       sections::kBounds},
      {Cause::kDanglingPointer,
       "dangling-pointer",
       "{thread} {verb} a local variable of a function that has returned",
       {"A local variable lasts only as long as its call. Let the caller own the array."},
       sections::kBounds},
      {Cause::kUseAfterFree,
       "use-after-free",
       "{thread} {verb} {element}, which has been freed",
       {"Free it only after the last launch that uses it."},
       sections::kBounds},
      {Cause::kReadOnly,
       "read-only",
       "{thread} {verb} {element}, which is read-only",
       {},
       sections::kBounds},
      {Cause::kNullPointer,
       "null-pointer",
       "{thread} {verb} through a null pointer",
       {"Was the memory allocated, and did the allocation succeed?"},
       sections::kBounds},
      {Cause::kWildPointer,
       "wild-pointer",
       "{thread} {verb} at {address}, far from any array",
       {"Either the pointer or the index is garbage."},
       sections::kBounds},
      {Cause::kMisaligned,
       "misaligned",
       "{thread} {verb} {bytes} bytes at once, {excess} past a {bytes}-byte boundary, in {name}",
       {"An access must start at a multiple of its own size: a float4 at every fourth float."},
       sections::kBounds},
      {Cause::kKernelUsesHostPointer,
       "kernel-uses-host-pointer",
       "{thread} {verb} through a pointer into the host's memory",
       {"A kernel cannot reach memory from malloc, new, a std::vector or the host's stack. Pass it "
        "a pointer from cudaMalloc, and copy the data there first."},
       sections::kMemory},
  };
}

}  // namespace warplab::advice
