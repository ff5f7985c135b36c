// Why is no barrier needed between the layers of a scan with one launch a layer? This scans eight
// values in three launches. Each reads the row that the one before it wrote.
//
//   one-stream    the launches go into one stream
//   two-streams   they go into two streams by turns
//   events        the same, but each launch is told to wait for the one before it
#include "00-lesson.hpp"

enum Variant { ONE_STREAM, TWO_STREAMS, EVENTS };

constexpr int N = 8;
constexpr int LAYERS = 3;

// Each block is one thread, so a barrier could order nothing here.
__global__ void layer(const int* from, int* to, int distance) {
  const int i = blockIdx.x;
  to[i] = i >= distance ? from[i - distance] + from[i] : from[i];
}

int main(int argc, char** argv) {
  const Variant variant = choose<Variant>(argc, argv, {"one-stream", "two-streams", "events"});

  const int start[LAYERS + 1][N] = {{3, 1, 4, 1, 5, 9, 2, 6}};
  int* rows = nullptr;
  GPU_CHECK(gpuMalloc(&rows, sizeof(start)));
  GPU_CHECK(gpuMemcpy(rows, start, sizeof(start), gpuMemcpyHostToDevice));

  gpuStream_t streams[2];
  gpuEvent_t finished;
  GPU_CHECK(gpuStreamCreate(&streams[0]));
  GPU_CHECK(gpuStreamCreate(&streams[1]));
  GPU_CHECK(gpuEventCreate(&finished));

  for (int k = 0; k < LAYERS; ++k) {
    gpuStream_t stream = streams[variant == ONE_STREAM ? 0 : k % 2];
    if (variant == EVENTS && k > 0) {
      GPU_CHECK(gpuStreamWaitEvent(stream, finished, 0));
    }
    layer<<<N, 1, 0, stream>>>(rows + k * N, rows + (k + 1) * N, 1 << k);
    if (variant == EVENTS) {
      GPU_CHECK(gpuEventRecord(finished, stream));
    }
  }
  GPU_CHECK(gpuDeviceSynchronize());
  show("scan", rows + LAYERS * N);

  GPU_CHECK(gpuEventDestroy(finished));
  GPU_CHECK(gpuStreamDestroy(streams[0]));
  GPU_CHECK(gpuStreamDestroy(streams[1]));
  GPU_CHECK(gpuFree(rows));
}
