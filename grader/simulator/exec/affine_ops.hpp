// The micro-ops that come first for each instruction that a gang runs. Where they can do its work
// on forms, they hop over its other micro-ops; otherwise they ready the rows for those.
#pragma once

#include "simulator/exec/micro_op.hpp"

namespace warplab::sim {

Handler affine_handler(const Instruction& instruction);

}  // namespace warplab::sim
