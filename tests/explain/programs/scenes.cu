// Small kernels whose traces can be worked out by hand. The argument picks one. The tests know the
// line numbers.
#include <cstring>

__global__ void tree(int* out) {
  __shared__ int s[64];
  const int t = threadIdx.x;
  s[t] = t;
  for (int distance = 32; distance > 0; distance /= 2) {
    __syncthreads();
    if (t < distance) s[t] += s[t + distance];
  }
  if (t == 0) out[blockIdx.x] = s[0];
}

__global__ void shuffles(float* out) {
  float value = threadIdx.x + 0.5f;
  for (int distance = 16; distance > 0; distance /= 2) {
    value += __shfl_down_sync(0xffffffff, value, distance);
  }
  if (threadIdx.x == 0) out[0] = value;
}

// Only block 40 forgets to wait, and only in the third round.
__global__ void late_race(int* out) {
  __shared__ int s[32];
  const int t = threadIdx.x;
  for (int round = 0; round < 4; ++round) {
    s[t] = round;
    if (blockIdx.x != 40 || round != 2) __syncwarp();
    if (t == 5) out[blockIdx.x] = s[9];
    __syncwarp();
  }
}

__global__ void branches(int* out) {
  int value = threadIdx.x;
  if (threadIdx.x < 40) {
    value = value * 3;
  } else {
    value = value + 7;
  }
  out[threadIdx.x] = value;
}

__global__ void serial(int* out) {
  __shared__ int s[64];
  s[threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x != 0) return;
  int sum = 0;
  for (int i = 0; i < 64; ++i) {
    sum += s[i];
  }
  out[0] = sum;
}

__global__ void endless(int* out) {
  for (int i = 0;; ++i) {
    out[threadIdx.x] = i;
    __syncthreads();
  }
}

__global__ void fill(int* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

__global__ void skipped_barrier(int* out) {
  if (blockIdx.x != 4 || threadIdx.x < 40) {
    __syncthreads();
  }
  out[blockIdx.x * 64 + threadIdx.x] = 1;
}

__global__ void late_overrun(int* out) {
  for (int i = threadIdx.x; i < 32 * 500; i += 32) {
    out[i % 1024] = i;
  }
  out[993 + threadIdx.x] = 0;
}

int main(int, char** argv) {
  const auto is = [&](const char* name) { return std::strcmp(argv[1], name) == 0; };
  int* out = nullptr;
  cudaMalloc(&out, 1024 * sizeof(int));
  if (is("tree")) tree<<<5, 64>>>(out);
  if (is("shuffles")) shuffles<<<1, 32>>>(reinterpret_cast<float*>(out));
  if (is("late_race")) late_race<<<50, 32>>>(out);
  if (is("branches")) branches<<<1, 64>>>(out);
  if (is("serial")) serial<<<1, 64>>>(out);
  if (is("endless")) endless<<<1, 1024>>>(out);
  if (is("skipped_barrier")) skipped_barrier<<<8, 64>>>(out);
  if (is("late_overrun")) late_overrun<<<1, 32>>>(out);
  if (is("beyond")) fill<<<9, 128>>>(out);
  for (int i = 0; is("many") && i < 100; ++i) fill<<<32, 32>>>(out);
  for (int i = 0; is("streams") && i < 2; ++i) {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    tree<<<1, 64, 0, stream>>>(out);
  }
  cudaFree(out);
}
