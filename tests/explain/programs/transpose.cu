// Turns one tile of 32 by 32 over. PADDING is the number of spare columns in shared memory.
__global__ void transpose(const int* in, int* out) {
  __shared__ int tile[32][32 + PADDING];
  tile[threadIdx.y][threadIdx.x] = in[threadIdx.x * 32 + threadIdx.y];
  __syncthreads();
  out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

int main() {
  int* data = nullptr;
  cudaMalloc(&data, 2048 * sizeof(int));
  cudaMemset(data, 0, 2048 * sizeof(int));
  transpose<<<dim3(1, 1), dim3(32, 32)>>>(data, data + 1024);
  cudaFree(data);
}
