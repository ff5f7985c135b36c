// The opcodes, which say what an instruction computes. An opcode and a type together select one
// definition.
#pragma once

#include <cstddef>
#include <cstdint>

namespace warplab::sim {

enum class Opcode : uint8_t {
  // The lanewise opcodes come first. Each is a function of one lane's values, and must have a
  // definition in the file under semantics/ that its group names.

  // semantics/integers.hpp
  kAdd,
  kSubtract,
  kNegate,
  kAbsolute,
  kMinimum,
  kMaximum,
  kMultiply,
  kMultiplyHigh,
  kMultiplyWide,
  kMultiply24,
  kMultiplyAdd,
  kMultiplyHighAdd,
  kMultiplyWideAdd,
  kMultiply24Add,
  kDivide,
  kRemainder,
  kAddWithCarry,
  kCarryOfAdd,
  kSubtractWithBorrow,
  kBorrowOfSubtract,
  kAddScaled,
  kIncrement,
  kDecrement,
  kArriveOnMbarrier,

  // semantics/bits.hpp
  kMove,  // keep kMove to kXor together: is_bitwise tests for that range
  kSelect,
  kAnd,
  kOr,
  kXor,
  kNot,
  kTernaryLogic,
  kShiftLeft,
  kShiftRight,
  kFunnelShift,
  kPopCount,
  kLeadingZeros,
  kHighestBit,
  kHighestBitAsShift,
  kReverseBits,
  kExtractBits,
  kInsertBits,
  kPermuteBytes,
  kExtend,
  kExtractField,
  kInsertField,
  kSwap,
  kCompareAndSwap,

  // semantics/comparisons.hpp
  kEqual,
  kNotEqual,
  kLess,
  kLessOrEqual,
  kLessOrGreater,
  kUnorderedOrEqual,
  kNotLess,
  kNotLessOrEqual,
  kOrdered,
  kUnordered,
  kIsFinite,
  kIsInfinite,
  kInRange,

  // semantics/floats.hpp
  kFloatAdd,
  kFloatSubtract,
  kFloatMultiply,
  kFloatDivide,
  kFusedMultiplyAdd,
  kFloatNegate,
  kFloatAbsolute,
  kFloatMinimum,
  kFloatMaximum,
  kCopySign,
  kReciprocal,
  kSquareRoot,
  kInverseSquareRoot,
  kSine,
  kCosine,
  kTanh,
  kLog2,
  kExp2,
  kSaturate,
  kRelu,
  kFlushSubnormal,
  kMathFunction,

  // semantics/conversions.hpp
  kRoundToNearest,
  kRoundTowardZero,
  kRoundDown,
  kRoundUp,
  kToFloat,
  kToDouble,
  kClampToS8,
  kClampToU8,
  kClampToS16,
  kClampToU16,
  kClampToS32,
  kClampToU32,
  kClampToS64,
  kClampToU64,

  // semantics/halves.hpp
  kFromHalf,
  kToHalf,
  kAddHalves,
  kFromBfloat,
  kToBfloat,
  kAddBfloats,
  kFillHalves,

  // The rest need more than a lane's values, and are defined in exec/.
  kNone,
  kLoadParameter,  // from `offset` bytes into the launch's parameters
  kReadSpecial,    // the SpecialRegister `index`
  kFence,
  kCommitCopies,  // the thread's asynchronous copies so far form a group
  // Waits for all but the `offset` latest groups, or for every copy if `offset` is kNowhere.
  kWaitForCopies,
  // These three concern the mbarrier at in[0] + offset, whose phase was read as in[1].
  kSignalPhase,          // the thread has arrived
  kSignalPhaseByCopies,  // the phase also waits for the thread's copies so far
  kObservePhase,         // where in[2] holds, the thread's wait is over
  kArrive,               // at a numbered barrier, without waiting there
  kPrint,
  kFailAssertion,
  kSyncWarp,
  kShuffleIndex,
  kShuffleUp,
  kShuffleDown,
  kShuffleButterfly,
  kVoteBallot,
  // The next three also serve barriers that have a result, such as __syncthreads_count.
  kVoteAny,
  kVoteAll,
  kVoteCount,
  kVoteUniform,
  kMatchAny,
  kMatchAll,
};

constexpr size_t kLanewiseOpcodes = static_cast<size_t>(Opcode::kNone);
constexpr bool is_comparison(Opcode opcode) {
  return opcode >= Opcode::kEqual && opcode <= Opcode::kInRange;
}

constexpr bool is_lanewise(Opcode opcode) { return opcode < Opcode::kNone; }

// Whether each bit of the result depends only on the same bit of the first two inputs (and, for
// kSelect, on its predicate). The executor runs such an opcode on the two 32-bit halves of a
// register separately.
constexpr bool is_bitwise(Opcode opcode) {
  return opcode >= Opcode::kMove && opcode <= Opcode::kXor;
}

enum class Rounding : uint8_t { kNearest, kTowardZero, kDown, kUp };

enum class SpecialRegister : uint8_t {
  kThreadX,
  kThreadY,
  kThreadZ,
  kLane,
  kLanesEqual,
  kLanesBelow,
  kLanesAtMost,
  kLanesAtLeast,
  kLanesAbove,
  kWarp,
  // From here on, all the lanes that run together read the same value.
  kBlockSizeX,
  kBlockSizeY,
  kBlockSizeZ,
  kBlockX,
  kBlockY,
  kBlockZ,
  kGridSizeX,
  kGridSizeY,
  kGridSizeZ,
  kWarpSize,
  kDynamicSharedBytes,
  kActiveMask,
  kClock,
};

}  // namespace warplab::sim
