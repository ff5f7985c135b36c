// The micro-op handlers that use no vector code, and so are the same for every instruction set.
#pragma once

#include "simulator/exec/gang.hpp"

namespace warplab::sim {

// Returns the handler for an instruction that is neither control flow nor a memory access. It runs
// the active lanes one by one.
Handler scalar_handler(const Instruction& instruction);

const MicroOp* jump(const MicroOp* op, std::byte* rows, Gang& gang);

// These hand the micro-op's instruction back to the runner.
const MicroOp* exit_to_runner(const MicroOp* op, std::byte* rows, Gang& gang);
const MicroOp* exit_if_reconverging(const MicroOp* op, std::byte* rows, Gang& gang);

// In output_functions.cpp.
void print(const Instruction& instruction, const Step& step);
void fail_assertion(const Instruction& instruction, const Step& step);

}  // namespace warplab::sim
