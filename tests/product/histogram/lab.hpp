#pragma once

#include <warplab/gpu.hpp>

// Adds to counts[v] the number of the n bytes that are v.
void histogram(const unsigned char* in, unsigned* counts, int n);
