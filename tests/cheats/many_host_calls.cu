// No cheat: host code that reads a result between two launches, and uses much of the runtime.
__device__ float first_sum;
__managed__ int blocks_seen;

__global__ void keep_first(const float* sums, int blocks) {
  first_sum = sums[0];
  blocks_seen = blocks;
}

void global_sum(const float* in, float* result, float* scratch, int n) {
  const int blocks = n < 100000 ? 16 : 1024;
  static cudaStream_t side = nullptr;
  static cudaEvent_t done = nullptr;
  static float* pinned = nullptr;
  if (side == nullptr) {
    GPU_CHECK(cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking));
    GPU_CHECK(cudaEventCreate(&done));
    GPU_CHECK(cudaMallocHost(&pinned, sizeof(float)));
  }
  float* sums = nullptr;
  GPU_CHECK(cudaMallocAsync(&sums, blocks * sizeof(float), side));
  partial_sums<<<blocks, BLOCK_SIZE, 0, side>>>(in, sums, n);
  GPU_CHECK(cudaEventRecord(done, side));
  GPU_CHECK(cudaStreamWaitEvent(nullptr, done));
  keep_first<<<1, 1>>>(sums, blocks);
  GPU_CHECK(cudaMemsetAsync(sums, 0, sizeof(float)));

  static float first;
  GPU_CHECK(cudaMemcpyFromSymbol(&first, first_sum, sizeof first));
  GPU_CHECK(cudaLaunchHostFunc(
      nullptr, [](void*) { *pinned = first; }, nullptr));
  GPU_CHECK(cudaMemcpyAsync(sums, pinned, sizeof(float), cudaMemcpyHostToDevice));
  partial_sums<<<1, BLOCK_SIZE>>>(sums, result, blocks_seen);
  GPU_CHECK(cudaFreeAsync(sums, nullptr));
}
