// Five kernels in the language that CUDA and OpenCL share, once the including file defines the
// capitalised names. Blocks have 256 threads, and `n` is a multiple of 256, or of 16 for a matrix.

// out[i] = 2 * a[i] + b[i]
KERNEL void saxpy(GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* out, int n) {
  const int i = BLOCK * 256 + THREAD;
  if (i < n) out[i] = 2 * a[i] + b[i];
}

// out[block] = the sum of the block's elements of a
KERNEL void tree(GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* out, int n) {
  SHARED float slots[256];
  const int t = THREAD;
  slots[t] = a[BLOCK * 256 + t];
  BARRIER;
  for (int distance = 128; distance > 0; distance /= 2) {
    if (t < distance) slots[t] += slots[t + distance];
    BARRIER;
  }
  if (t == 0) out[BLOCK] = slots[0];
}

// out[block * 256 + bin] = how many of the block's 4096 indices hash to that bin
KERNEL void histogram(GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* out, int n) {
  SHARED int bins[256];
  const int t = THREAD;
  bins[t] = 0;
  BARRIER;
  for (int i = BLOCK * 4096 + t; i < (BLOCK + 1) * 4096 && i < n; i += 256) {
    ATOMIC_ADD(&bins[((unsigned)i * 2654435761u) >> 24], (int)a[i]);
  }
  BARRIER;
  out[BLOCK * 256 + t] = bins[t];
}

// out = a * b, for matrices of n by n
KERNEL void matmul(GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* out, int n) {
  const int row = BLOCK / (n / 16) * 16 + THREAD / 16, column = BLOCK % (n / 16) * 16 + THREAD % 16;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  out[row * n + column] = sum;
}

// The same, through tiles of 16 by 16 in shared memory
KERNEL void tiled(GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* out, int n) {
  SHARED float left[16][16];
  SHARED float right[16][16];
  const int y = THREAD / 16, x = THREAD % 16;
  const int row = BLOCK / (n / 16) * 16 + y, column = BLOCK % (n / 16) * 16 + x;
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    left[y][x] = a[row * n + start + x];
    right[y][x] = b[(start + y) * n + column];
    BARRIER;
    for (int k = 0; k < 16; ++k) sum += left[y][k] * right[k][x];
    BARRIER;
  }
  out[row * n + column] = sum;
}
