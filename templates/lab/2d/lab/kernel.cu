#include "lab.hpp"

// Read handouts/@id@.md, then check your work with
//
//   ./warplab grade @number@

constexpr int TILE = 32;

__global__ void transpose_tiles(const int* in, int* out, int rows, int columns) {
  // TODO: Read a tile into shared memory by rows, and write it out by columns.
}

void transpose(const int* in, int* out, int rows, int columns) {
  // TODO: Launch a block for each tile.
  transpose_tiles<<<1, dim3(TILE, 8)>>>(in, out, rows, columns);
}
