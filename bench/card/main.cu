// Measures the figures of a card's profile, and prints one "key value" line for each.
// `warplab calibrate` builds and runs this.
#include <algorithm>
#include <cstdio>
#include <vector>

#include <warplab/gpu.hpp>

#include "kernels.cuh"

namespace {

constexpr size_t kBufferBytes = size_t{512} << 20;
constexpr int kBlockSize = 256;

// Standard output is for the kernel that prints.
void report(const char* key, double value) { std::fprintf(stderr, "%s %.10g\n", key, value); }

class Bench {
 public:
  Bench() {
    GPU_CHECK(cudaGetDeviceProperties(&card, 0));
    GPU_CHECK(cudaMalloc(&source, kBufferBytes));
    GPU_CHECK(cudaMalloc(&target, kBufferBytes));
    GPU_CHECK(cudaMalloc(&cycles_, sizeof(*cycles_)));
    GPU_CHECK(cudaMemset(source, 0, kBufferBytes));
    GPU_CHECK(cudaMemset(target, 0, kBufferBytes));
    GPU_CHECK(cudaEventCreate(&start_));
    GPU_CHECK(cudaEventCreate(&stop_));
  }

  int full_grid() const {
    return card.multiProcessorCount * (card.maxThreadsPerMultiProcessor / kBlockSize);
  }

  void empty_cache() {
    read_all<<<full_grid(), kBlockSize>>>(target, kBufferBytes / sizeof(int4), 1);
  }

  // The median, on a busy card with a cold cache.
  template <typename Work>
  double seconds(Work work) {
    std::vector<float> milliseconds(11);
    for (float& time : milliseconds) {
      for (int pass = 0; pass < 4; ++pass) empty_cache();
      GPU_CHECK(cudaEventRecord(start_));
      work();
      GPU_CHECK(cudaEventRecord(stop_));
      GPU_CHECK(cudaEventSynchronize(stop_));
      GPU_CHECK(cudaEventElapsedTime(&time, start_, stop_));
    }
    GPU_CHECK(cudaGetLastError());
    std::sort(milliseconds.begin(), milliseconds.end());
    return milliseconds[milliseconds.size() / 2] * 1e-3;
  }

  // Of one step in a chain, in one block.
  template <typename Step>
  double latency(Step step, int threads = WARP_SIZE, int laps = 2) {
    empty_cache();
    time_chain<<<1, threads>>>(step, laps, cycles_);
    long long cycles = 0;
    GPU_CHECK(cudaMemcpy(&cycles, cycles_, sizeof(cycles), cudaMemcpyDeviceToHost));
    return static_cast<double>(cycles) / kChainSteps;
  }

  // Of one step of one warp, when every multiprocessor is full of warps that take such steps.
  template <typename Step>
  double seconds_a_step(Step step, int laps) {
    const double warps = card.maxThreadsPerMultiProcessor / WARP_SIZE;
    return seconds([&] { time_chain<<<full_grid(), kBlockSize>>>(step, laps, cycles_); }) /
           (warps * laps * kChainSteps);
  }

  cudaDeviceProp card;
  int4* source;
  int4* target;

 private:
  long long* cycles_;
  cudaEvent_t start_, stop_;
};

void measure_bandwidths(Bench& bench, double clock, double overhead) {
  const auto read_rate = [&](int blocks, size_t bytes, int laps) {
    const double seconds = bench.seconds(
        [&] { read_all<<<blocks, 1024>>>(bench.source, bytes / sizeof(int4), laps); });
    return static_cast<double>(bytes) * laps / (seconds - overhead);
  };
  const int blocks = bench.full_grid() * kBlockSize / 1024;
  report("read_bytes_per_second", read_rate(blocks, kBufferBytes, 1));
  report("l2_bytes_per_second", read_rate(blocks, bench.card.l2CacheSize / 4, 200));
  report("multiprocessor_bytes_per_cycle", read_rate(1, 1 << 20, 100) / clock);
  const double copy = bench.seconds([&] {
    GPU_CHECK(cudaMemcpyAsync(bench.target, bench.source, kBufferBytes, cudaMemcpyDeviceToDevice));
  });
  report("copy_bytes_per_second", 2 * kBufferBytes / (copy - overhead));
}

void measure_latencies(Bench& bench) {
  const int* zeros = &bench.source->x;
  report("arithmetic_cycles", bench.latency(MultiplyAdd{3}));
  report("shared_cycles", bench.latency(SharedLoad{}));
  report("shuffle_result_cycles", bench.latency(Shuffle{}));
  report("l1_cycles", bench.latency(CachedLoad{zeros}));
  report("l2_cycles", bench.latency(StridedLoad{zeros}));
  report("memory_cycles", bench.latency(StridedLoad{zeros}, WARP_SIZE, 1));
  const double alone = bench.latency(Barrier{});
  report("barrier_cycles", alone);
  report("barrier_cycles_per_warp",
         (bench.latency(Barrier{}, 1024) - alone) / (1024 / WARP_SIZE - 1));
}

void measure_blocks(Bench& bench, double clock, double overhead) {
  constexpr int kBlocks = 1 << 18;
  report("block_start_seconds",
         (bench.seconds([] { idle<<<kBlocks, WARP_SIZE>>>(); }) - overhead) / kBlocks);

  constexpr int kWaves = 100;
  constexpr int kLifetime = 4000;
  const double waves =
      bench.seconds([&] { spin<<<kWaves * bench.full_grid(), kBlockSize>>>(kLifetime); });
  report("block_turnover_cycles", (waves - overhead) * clock / kWaves - kLifetime);

  constexpr int kAtomics = 1 << 20;
  const double atomics = bench.seconds([&] {
    add_zero<<<kAtomics / kBlockSize, kBlockSize>>>(reinterpret_cast<float*>(bench.source));
  });
  report("atomic_seconds", (atomics - overhead) / kAtomics);
}

void measure_host_calls(Bench& bench, double overhead) {
  const double waiting = bench.seconds([] {
    GPU_CHECK(cudaDeviceSynchronize());
    idle<<<1, 1>>>();
  });
  report("wait_seconds", waiting - overhead);

  // The host allocates while the card is still emptying its cache.
  const double freeing = bench.seconds([] {
    void* pages = nullptr;
    GPU_CHECK(cudaMalloc(&pages, 2 << 20));
    idle<<<1, 1>>>();
    GPU_CHECK(cudaFree(pages));
  });
  report("free_seconds", freeing - waiting);

  constexpr int kLines = 1024;
  const auto printing = [&](int lines) {
    return bench.seconds([&] {
      print_line<<<lines, 1>>>();
      GPU_CHECK(cudaDeviceSynchronize());
    });
  };
  report("print_seconds", (printing(kLines + 1) - printing(1)) / kLines);
}

}  // namespace

int main() {
  if (std::freopen("/dev/null", "w", stdout) == nullptr) return 1;
  Bench bench;
  report("multiprocessors", bench.card.multiProcessorCount);
  report("threads_per_multiprocessor", bench.card.maxThreadsPerMultiProcessor);
  report("blocks_per_multiprocessor", bench.card.maxBlocksPerMultiProcessor);
  const size_t shared_bytes = bench.card.sharedMemPerMultiprocessor;
  report("shared_bytes_per_multiprocessor", shared_bytes);
  report("shared_bytes_per_block", bench.card.sharedMemPerBlockOptin);
  // No call gives this. From Volta to Hopper it is the next multiple of 32 KiB.
  report("l1_bytes", (shared_bytes / 32768 + 1) * 32768);
  report("l2_bytes", bench.card.l2CacheSize);

  constexpr int kSpinCycles = 10'000'000;
  const double clock = kSpinCycles / bench.seconds([] { spin<<<1, 1>>>(kSpinCycles); });
  report("cycles_per_second", clock);

  constexpr int kLaunches = 33;
  const double one = bench.seconds([] { idle<<<1, 1>>>(); });
  const double many = bench.seconds([] {
    for (int i = 0; i < kLaunches; ++i) idle<<<1, 1>>>();
  });
  const double launch = (many - one) / (kLaunches - 1);
  report("launch_seconds", launch);
  report("call_seconds", one - launch);

  measure_bandwidths(bench, clock, one);
  measure_latencies(bench);
  measure_blocks(bench, clock, one);
  report("shuffle_cycles", bench.seconds_a_step(Shuffle{}, 16) * clock);
  measure_host_calls(bench, one);
}
