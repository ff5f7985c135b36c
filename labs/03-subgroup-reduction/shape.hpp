// The shape of the launch, which the kernel and the CPU reference must agree on.
#pragma once

// Threads in a block, and so elements in each sum.
constexpr int BLOCK_SIZE = 256;
