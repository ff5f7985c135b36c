// </script><script>document.title = 'broken'</script><img id="intruder" src="x"> <!-- @data@ &amp;
template <typename T>
struct img {};

template <typename T>
__global__ void swap_pairs(int* out) {
  __shared__ int s[64];
  s[threadIdx.x] = 10 * threadIdx.x;  // </li><b id="intruder">
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x ^ 1];
  s[threadIdx.x] = 0;
}

__global__ void nothing() {}

int main() {
  int* out = nullptr;
  cudaMalloc(&out, 64 * sizeof(int));
  swap_pairs<img<int>><<<1, 64>>>(out);
  nothing<<<2, 32>>>();
  cudaFree(out);
}
