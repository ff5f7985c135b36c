// Prints what runtime calls return. results.txt is its output on an H100, with CUDA 13.0.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include <atomic>
#include <initializer_list>
#include <thread>

// Also shows whether the call left its error for cudaGetLastError.
#define CALL(call) show_status(#call, call)
#define VALUE(value) printf("%s = %lld\n", #value, static_cast<long long>(value))

void show_status(const char* call, cudaError_t status) {
  const bool is_kept = cudaGetLastError() != cudaSuccess;
  printf("%s: %s%s\n", call, cudaGetErrorName(status), is_kept ? ", kept" : "");
}

__device__ int counter = 5;
__device__ int zeroed;
__constant__ int constant = 3;

__global__ void add_one(int* values) { values[threadIdx.x] += 1; }
__global__ void change_variables() { counter += constant, zeroed = 1; }

void errors() {
  uint32_t digest = 0;
  for (int code = 0; code <= 1000; ++code) {
    const auto error = static_cast<cudaError_t>(code);
    for (const char* text : {cudaGetErrorName(error), cudaGetErrorString(error)}) {
      while (*text != 0) digest = digest * 31 + *text++;
    }
  }
  VALUE(digest);
  puts(cudaGetErrorName(static_cast<cudaError_t>(1000)));
  puts(cudaGetErrorString(cudaErrorCooperativeLaunchTooLarge));
}

void device() {
  CALL(cudaSetDevice(-1));
  CALL(cudaSetDevice(99));
  int can_access = -1;
  CALL(cudaDeviceCanAccessPeer(&can_access, 0, 0));
  VALUE(can_access);
  CALL(cudaDeviceEnablePeerAccess(0, 0));
  CALL(cudaDeviceDisablePeerAccess(0));

  unsigned flags = 0;
  CALL(cudaGetDeviceFlags(&flags));
  VALUE(flags);
  CALL(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
  CALL(cudaGetDeviceFlags(&flags));
  VALUE(flags);
  CALL(cudaSetDeviceFlags(0x1000));

  size_t size = 0;
  for (const cudaLimit limit : {cudaLimitStackSize, cudaLimitPrintfFifoSize,
                                cudaLimitMallocHeapSize, cudaLimitMaxL2FetchGranularity}) {
    CALL(cudaDeviceGetLimit(&size, limit));
    VALUE(size);
  }
  CALL(cudaDeviceSetLimit(cudaLimitStackSize, 8192));
  CALL(cudaDeviceGetLimit(&size, cudaLimitStackSize));
  VALUE(size);
  CALL(cudaDeviceGetLimit(&size, cudaLimitDevRuntimeSyncDepth));

  cudaFuncCache preference = cudaFuncCachePreferEqual;
  CALL(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
  CALL(cudaDeviceGetCacheConfig(&preference));
  VALUE(preference);

  cudaDeviceProp card;
  CALL(cudaGetDeviceProperties(&card, 0));
  VALUE(card.persistingL2CacheMaxSize);
  VALUE(card.accessPolicyMaxWindowSize);
  VALUE(card.streamPrioritiesSupported);
  VALUE(card.texturePitchAlignment);
  VALUE(card.surfaceAlignment);
  VALUE(card.asyncEngineCount);
  VALUE(card.computePreemptionSupported);
  VALUE(card.globalL1CacheSupported);
  VALUE(card.localL1CacheSupported);
  VALUE(card.memoryPoolsSupported);
  VALUE(card.hostRegisterSupported);
  VALUE(card.tccDriver);
}

void streams() {
  int least = 1, greatest = 1, priority = 1;
  unsigned flags = 9;
  CALL(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  VALUE(least);
  VALUE(greatest);
  cudaStream_t stream;
  CALL(cudaStreamCreateWithFlags(&stream, 2));
  CALL(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -100));
  for (cudaStream_t each : {stream, cudaStream_t{}, cudaStreamPerThread}) {
    CALL(cudaStreamGetPriority(each, &priority));
    VALUE(priority);
    CALL(cudaStreamGetFlags(each, &flags));
    VALUE(flags);
    CALL(cudaStreamQuery(each));
  }
  cudaStreamAttrValue attribute = {};
  CALL(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &attribute));
  CALL(cudaCtxResetPersistingL2Cache());
  CALL(cudaStreamDestroy(stream));
  CALL(cudaStreamDestroy(nullptr));
  CALL(cudaStreamDestroy(cudaStreamPerThread));
}

void events() {
  cudaEvent_t start, stop, untimed;
  float milliseconds = -1;
  CALL(cudaEventCreateWithFlags(&start, 0x100));
  CALL(cudaEventCreateWithFlags(&start, cudaEventInterprocess));
  CALL(cudaEventCreate(&start));
  CALL(cudaEventCreateWithFlags(&stop, cudaEventBlockingSync));
  CALL(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  CALL(cudaEventQuery(start));
  CALL(cudaEventSynchronize(start));
  CALL(cudaStreamWaitEvent(nullptr, start, 0));
  CALL(cudaEventElapsedTime(&milliseconds, start, stop));
  CALL(cudaEventRecord(start));
  CALL(cudaEventRecord(untimed));
  CALL(cudaEventRecordWithFlags(stop, nullptr, cudaEventRecordDefault));
  CALL(cudaEventSynchronize(stop));
  CALL(cudaEventElapsedTime(&milliseconds, start, untimed));
  VALUE(milliseconds);
  CALL(cudaEventElapsedTime(nullptr, start, stop));
  CALL(cudaEventElapsedTime(&milliseconds, start, stop));
  VALUE(milliseconds > 0);
  CALL(cudaEventElapsedTime(&milliseconds, stop, start));
  VALUE(milliseconds < 0);
  for (cudaEvent_t event : {start, stop, untimed, cudaEvent_t{}}) CALL(cudaEventDestroy(event));
}

// Holds a stream up, so that a card too has unfinished work.
struct Gate {
  explicit Gate(cudaStream_t stream) {
    const auto wait = [](void* flag) {
      while (!*static_cast<std::atomic<bool>*>(flag)) std::this_thread::yield();
    };
    cudaLaunchHostFunc(stream, wait, &is_open);
  }
  ~Gate() {
    is_open = true;
    cudaDeviceSynchronize();
  }
  std::atomic<bool> is_open{false};
};

void queries() {
  cudaStream_t blocking, non_blocking;
  cudaStreamCreate(&blocking);
  cudaStreamCreateWithFlags(&non_blocking, cudaStreamNonBlocking);
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  const cudaStream_t all[] = {cudaStreamLegacy, cudaStreamPerThread, blocking, non_blocking};
  for (int busy = 0; busy < 4; ++busy) {
    VALUE(busy);
    cudaEventRecord(start, all[busy]);
    const Gate gate(all[busy]);
    cudaEventRecord(stop, all[busy]);
    float milliseconds = -1;
    CALL(cudaEventQuery(stop));
    CALL(cudaEventElapsedTime(&milliseconds, start, stop));
    VALUE(milliseconds);
    CALL(cudaStreamQuery(cudaStreamLegacy));
    CALL(cudaStreamQuery(cudaStreamPerThread));
    CALL(cudaStreamQuery(blocking));
    CALL(cudaStreamQuery(non_blocking));
  }
  CALL(cudaEventQuery(stop));
}

void callbacks() {
  struct Seen {
    std::thread::id thread;
    cudaStream_t stream;
    cudaError_t status;
  } seen = {};
  const auto note = [](cudaStream_t stream, cudaError_t status, void* data) {
    *static_cast<Seen*>(data) = {std::this_thread::get_id(), stream, status};
  };
  CALL(cudaStreamAddCallback(cudaStreamPerThread, note, &seen, 1));
  CALL(cudaStreamAddCallback(cudaStreamPerThread, nullptr, &seen, 0));
  CALL(cudaLaunchHostFunc(cudaStreamPerThread, nullptr, &seen));
  CALL(cudaStreamAddCallback(cudaStreamPerThread, note, &seen, 0));
  CALL(cudaStreamSynchronize(cudaStreamPerThread));
  VALUE(seen.thread == std::this_thread::get_id());
  VALUE(seen.stream == cudaStreamPerThread);
  VALUE(seen.status);
}

void show_attributes(const void* pointer) {
  cudaPointerAttributes attributes;
  CALL(cudaPointerGetAttributes(&attributes, pointer));
  printf("type %d, device %d, on the device %d, on the host %d\n", attributes.type,
         attributes.device, attributes.devicePointer != nullptr, attributes.hostPointer == pointer);
}

void memory() {
  int *on_device, *managed, *pinned, *mapped = nullptr;
  cudaMalloc(&on_device, 256);
  cudaMallocManaged(&managed, 256);
  cudaMallocHost(&pinned, 256);
  int* ordinary = static_cast<int*>(calloc(4096, sizeof(int)));
  CALL(cudaHostGetDevicePointer(&mapped, ordinary, 0));
  CALL(cudaHostUnregister(ordinary));
  CALL(cudaHostRegister(nullptr, 16, 0));
  CALL(cudaHostRegister(ordinary, 0, 0));
  CALL(cudaHostRegister(ordinary, 16, 0x100));
  CALL(cudaHostRegister(pinned, 16, 0));
  CALL(cudaHostRegister(ordinary + 1, 8192, cudaHostRegisterMapped));
  CALL(cudaHostRegister(ordinary + 100, 16, 0));
  CALL(cudaHostRegister(ordinary + 2049, 16, 0));
  CALL(cudaHostUnregister(ordinary + 2049));
  CALL(cudaHostGetDevicePointer(&mapped, ordinary + 2, 0));
  for (const int* pointer : {on_device + 1, managed, pinned, ordinary + 1, ordinary + 4000})
    show_attributes(pointer);
  add_one<<<1, 2>>>(mapped);
  add_one<<<1, 2>>>(ordinary + 1);
  CALL(cudaDeviceSynchronize());
  printf("%d %d %d %d %d\n", ordinary[0], ordinary[1], ordinary[2], ordinary[3], ordinary[4]);
  CALL(cudaHostUnregister(ordinary + 2));
  CALL(cudaHostUnregister(ordinary + 1));
  CALL(cudaHostUnregister(ordinary + 1));

  CALL(cudaStreamAttachMemAsync(cudaStreamPerThread, managed, 0, cudaMemAttachSingle));
  CALL(cudaStreamAttachMemAsync(cudaStreamPerThread, on_device, 0, cudaMemAttachSingle));
  CALL(cudaMemset2DAsync(on_device, 128, 1, 4, 2, cudaStreamPerThread));
  CALL(cudaMemcpyPeer(managed, 0, on_device + 32, 0, 4));
  CALL(cudaDeviceSynchronize());
  VALUE(managed[0]);

  cudaMemPool_t pool;
  uint64_t threshold = 1;
  CALL(cudaDeviceGetDefaultMemPool(&pool, 0));
  CALL(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
  VALUE(threshold);
  threshold = 1 << 20;
  CALL(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
  threshold = 0;
  CALL(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
  VALUE(threshold);
  CALL(cudaMallocFromPoolAsync(&mapped, 16, pool, nullptr));
  CALL(cudaFreeAsync(mapped, nullptr));
  CALL(cudaMemPoolTrimTo(pool, 0));
}

template <typename T>
int value_of(const T& symbol) {
  int value = -1;
  cudaMemcpyFromSymbol(&value, symbol, sizeof(value));
  return value;
}

void reset() {
  static int registered[8];
  const int ten = 10;
  cudaMemcpyToSymbol(constant, &ten, sizeof(ten));
  change_variables<<<1, 1>>>();
  VALUE(value_of(counter));
  CALL(cudaHostRegister(registered, sizeof(registered), 0));
  cudaSetDevice(-1);
  CALL(cudaDeviceReset());
  VALUE(value_of(counter));
  VALUE(value_of(zeroed));
  VALUE(value_of(constant));
  size_t stack = 0;
  cudaDeviceGetLimit(&stack, cudaLimitStackSize);
  VALUE(stack);
  CALL(cudaHostUnregister(registered));
  CALL(cudaStreamSynchronize(cudaStreamPerThread));
}

// Each of these is a finding too, so they come last.
void faults() {
  int* nothing = nullptr;
  void* arguments[] = {&nothing};
  CALL(cudaLaunchCooperativeKernel(add_one, 100000, 256, arguments, 0, nullptr));
  CALL(cudaEventRecord(nullptr));
  cudaError_t status = cudaSuccess;
  const auto wait = [](void* out) { *static_cast<cudaError_t*>(out) = cudaDeviceSynchronize(); };
  cudaLaunchHostFunc(nullptr, wait, &status);
  cudaDeviceSynchronize();
  puts(cudaGetErrorName(status));
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  errors();
  device();
  streams();
  events();
  queries();
  callbacks();
  memory();
  reset();
  faults();
}
