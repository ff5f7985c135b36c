// The two things that every atomic operation states: its memory order and its scope.
#pragma once

#define WARPLAB_ATOMIC_FUNCTION __host__ __device__ __forceinline__ WARPLAB_ATOMIC_NO_LINES

// Without lines of its own, a function is reported at the line that calls it.
#ifdef __NVCC__
#define WARPLAB_ATOMIC_NO_LINES
#else
#define WARPLAB_ATOMIC_NO_LINES __attribute__((nodebug))
#endif

namespace cuda {

// What an operation promises about the thread's other accesses to memory.
namespace std {
enum memory_order {
  memory_order_relaxed = __ATOMIC_RELAXED,  // nothing
  memory_order_consume = __ATOMIC_CONSUME,  // the same as acquire
  memory_order_acquire = __ATOMIC_ACQUIRE,  // later accesses stay after it
  memory_order_release = __ATOMIC_RELEASE,  // earlier accesses stay before it
  memory_order_acq_rel = __ATOMIC_ACQ_REL,  // both
  memory_order_seq_cst =
      __ATOMIC_SEQ_CST,  // both, and all threads see such operations in one order
};
}  // namespace std

using std::memory_order;
using std::memory_order_acq_rel;
using std::memory_order_acquire;
using std::memory_order_consume;
using std::memory_order_relaxed;
using std::memory_order_release;
using std::memory_order_seq_cst;

// The threads to which it makes that promise.
enum thread_scope {
  thread_scope_system,
  thread_scope_device,
  thread_scope_block,
  thread_scope_thread,
};

}  // namespace cuda

namespace warplab_atomic {

// What a read-modify-write does to a word.
enum class Update {
  kExchange,
  kAdd,
  kAnd,
  kOr,
  kXor,
  kSignedMin,
  kSignedMax,
  kUnsignedMin,
  kUnsignedMax,
  kFloatAdd,
};

}  // namespace warplab_atomic
