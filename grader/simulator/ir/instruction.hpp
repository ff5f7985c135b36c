// An instruction of the intermediate form. It is plain data, which the passes annotate, and the
// executor and the observers read.
#pragma once

#include <cstdint>
#include <vector>

#include "simulator/ir/matrix.hpp"
#include "simulator/ir/opcode.hpp"
#include "simulator/ptx/syntax.hpp"

namespace warplab::sim {

using ptx::Type;

constexpr Type kU32{Type::kUnsigned, 4};
constexpr Type kU64{Type::kUnsigned, 8};
constexpr Type kPredicate{Type::kPredicate, 1};

// The unsigned type of the same size, for operations that only move bits.
constexpr Type as_unsigned(Type type) { return {Type::kUnsigned, type.bytes}; }

// The type that a value has in memory. Loading sign-extends signed integers, and zero-extends all
// else.
constexpr Type as_stored(Type type) {
  return type.kind == Type::kSigned ? type : as_unsigned(type);
}

// The number of a register of the running function or, if negative, the constant
// Function::constants[~operand]. Either holds up to 64 bits for each lane. An instruction ignores
// the bits beyond its type.
using Operand = int32_t;
constexpr bool is_register(Operand operand) { return operand >= 0; }

// Marks an index or a position in the code as absent.
constexpr uint32_t kNowhere = UINT32_MAX;

// The kind of an instruction, which decides how it is executed. What it computes is its Opcode.
enum class Op : uint8_t {
  // After these, the lanes go on to the next instruction.
  kCompute,       // out = opcode(in), with no other effect
  kMove,          // out[0] = in[0]
  kFrameAddress,  // out[0] = the address `offset` bytes into this call's local memory, which is
                  // good only for the local variable `index` if there is one
  kUndefine,      // each of `out` starts out unset
  kLoad,          // out = memory at in[0] + offset
  kStore,         // memory at in[0] + offset = in[1...]
  kAtomic,        // out[0] = memory at in[0] + offset, which becomes opcode(out[0], in[1...])
  kEffect,        // fences and other points of order, printf and assert
  // These are control flow: they decide where the lanes continue, and when.
  kJump,
  kBranch,  // to `target` where in[0] holds, else to `otherwise`
  kLoopHead,
  kCall,
  kReturn,
  kExit,
  kBarrier,        // may count or combine in[0] into out[0]; see `is_numbered_barrier`
  kWarpOperation,  // in[0] is the mask; with a lanewise opcode, it reduces in[1]
  kStop,           // ends the launch: a trap, a bad jump, or something unsupported
};

// How uninitialised (unset) bits in the inputs propagate to the outputs.
enum class TaintRule : uint8_t {
  kEverywhere,  // any unset bit taints the whole result
  kMoved,       // the bits of the first `data_inputs` inputs only change places
  kAnd,
  kOr,
  kXor,
  kSelect,
  kUpward,  // like a carry, an unset bit taints only the bits above it
};

enum class Scope : uint8_t { kBlock, kDevice };
enum class WarpOperation : uint8_t { kSync, kShuffle, kCombine, kMatrix };

// How the result of a load, an atomic or a call is used.
struct UseFlags {
  bool used = true;           // by something other than the function's return
  bool returned = false;      // it flows into the function's result
  bool decides_loop = false;  // it flows into the exit test of a loop that reads it again
  bool seeds_loop = false;    // it is only the first value that such a loop tries
  bool decides_compare_and_swap =
      false;                     // it decides whether, or with what, a compare-and-swap is tried
  bool decides_barrier = false;  // it decides whether a block barrier is reached
};

struct Ordering {
  bool atomic = false;
  bool is_volatile = false;
  bool acquire = false;
  bool release = false;
  Scope scope = Scope::kDevice;
  bool includes_host = false;  // system scope
};

struct Instruction {
  Opcode opcode = Opcode::kNone;
  std::vector<Operand> out = {};
  std::vector<Operand> in = {};
  uint64_t offset = 0;
  Op op = Op::kCompute;
  Type type = {};  // of the data that it reads or moves

  uint32_t target = kNowhere;
  uint32_t otherwise = kNowhere;
  uint32_t reconvergence = kNowhere;  // where lanes that diverge at this branch meet again
  // A program numbers the edges of its branches. This is `target`'s, and the next is `otherwise`'s.
  uint32_t first_edge = 0;

  // Each of these belongs to one kind of instruction.
  uint32_t callee = kNowhere;         // in Program::function
  uint32_t loop = kNowhere;           // in Function::loops
  uint32_t skipped_waits = kNowhere;  // in Function::skipped_waits, if a branch skips any
  uint32_t stop = kNowhere;           // in Function::stops
  uint32_t variable = kNowhere;       // the local variable whose address is taken
  SpecialRegister special = {};

  TaintRule taint_rule = TaintRule::kEverywhere;
  uint8_t data_inputs = 1;
  bool is_free = false;  // a card needs no instruction for it, and it is not counted
  Rounding rounding = Rounding::kNearest;

  Ordering ordering = {};
  UseFlags uses = {};
  bool in_loop = false;
  bool wide_result = true;             // something may read the high 32 bits of a result
  uint64_t narrow_arguments = 0;       // a call's arguments of at most 32 bits, as a mask
  bool first_input_is_32_bit = false;  // in[0], an address or a mask, has 32 bits
  bool widens = false;                 // a load into registers wider than its type
  bool in_frame = false;  // a load or store at the known `frame_offset` of this call's frame
  uint32_t frame_offset = 0;
  bool copies_aggregate = false;  // one of several stores that copy a struct, padding and all
  // The function returns straight after this call, barrier or warp operation.
  bool only_return_follows = false;
  bool swaps = false;           // a compare-and-swap, or a call that may reach one
  bool is_async_copy = false;   // the load or the store that cp.async is made of
  bool is_on_mbarrier = false;  // the access with which an mbarrier operation starts
  bool is_aligned = false;      // a barrier that a warp's lanes must reach together
  // Only the cost model reads these four.
  bool stays_rolled = false;    // it is at the head of a loop that ptxas is told not to unroll
  bool is_approximate = false;  // a quick division or square root
  bool is_read_only = false;    // a load of memory that the kernel never writes
  ptx::Space space = ptx::Space::kGlobal;  // that an access names; a generic one counts as global

  MatrixPart matrix_part = MatrixPart::kNone;
  MatrixProduct product = {};  // of MatrixPart::kProduct

  ptx::Location location = {};

  // For loads, stores and atomics.
  size_t elements() const {
    return op == Op::kLoad ? out.size() : op == Op::kStore ? in.size() - 1 : 1;
  }
  uint32_t access_bytes() const { return static_cast<uint32_t>(elements()) * type.bytes; }
  bool accesses_memory() const { return op == Op::kLoad || op == Op::kStore || op == Op::kAtomic; }
  bool is_wide_argument(size_t i) const { return i >= 64 || (narrow_arguments >> i & 1) == 0; }
  // PTX's memory model calls atomic and volatile accesses strong.
  bool is_strong() const { return ordering.atomic || ordering.is_volatile; }
  // True for any barrier other than __syncthreads(). Its number is in[1], and the count of threads
  // that it waits for is in[2], where 0 means the whole block.
  bool is_numbered_barrier() const { return op == Op::kBarrier && in.size() == 3; }
  bool is_control_flow() const { return op >= Op::kJump; }
  WarpOperation warp_operation() const {
    if (opcode == Opcode::kSyncWarp) return WarpOperation::kSync;
    if (matrix_part != MatrixPart::kNone) return WarpOperation::kMatrix;
    const bool shuffles = opcode >= Opcode::kShuffleIndex && opcode <= Opcode::kShuffleButterfly;
    return shuffles ? WarpOperation::kShuffle : WarpOperation::kCombine;
  }
  // A shuffle, a vote, a match, a reduction or a tensor core's product.
  bool passes_values() const {
    return op == Op::kWarpOperation && opcode != Opcode::kSyncWarp &&
           (matrix_part == MatrixPart::kNone || matrix_part == MatrixPart::kProduct);
  }
  bool is_pure() const { return op == Op::kCompute || op == Op::kMove || op == Op::kFrameAddress; }
};

}  // namespace warplab::sim
