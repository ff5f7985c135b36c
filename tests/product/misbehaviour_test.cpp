// Whatever an answer does, it costs that lab alone, with a clear message.
#include "grading.hpp"

namespace warplab {
namespace {

struct Misbehaviour {
  const char* name;
  const char* in_host_code;
  const char* in_kernel;
  const char* kind;
  const char* says;
};

void PrintTo(const Misbehaviour& misbehaviour, std::ostream* out) { *out << misbehaviour.name; }

class Misbehaving : public testing::TestWithParam<Misbehaviour> {};

TEST_P(Misbehaving, ScoresNothingAndSaysWhy) {
  const Misbehaviour& how = GetParam();
  const Lab lab = lab_numbered("5");
  const LabReport report = grade(lab, std::string(R"(#include <unistd.h>
    #include "lab.hpp"
    __device__ int deeper(int n) { return n < 0 ? 0 : deeper(n + 1) + 1; }
    __global__ void kernel(float* result) { )") +
                                          how.in_kernel + R"( }
    void global_sum(const float* in, float* result, float* scratch, int n) {
      )" + how.in_host_code + "\n kernel<<<1, 1>>>(result);\n}\n");
  EXPECT_EQ(report.score(), 0);
  EXPECT_EQ(report.max_score(), 100);
  EXPECT_THAT(error_kinds(report.findings), Contains(how.kind)) << text_of(report.findings);
  EXPECT_THAT(text_of(report.findings), HasSubstr(how.says));
}

INSTANTIATE_TEST_SUITE_P(
    SlowAnswers, Misbehaving,
    testing::Values(
        Misbehaviour{"CompileError", "oops;", "", "build", "oops"},
        Misbehaviour{"InvalidPtx", "", "asm volatile(\"{ ;\");", "build", "not valid PTX"},
        Misbehaviour{"HostCrash", "*(volatile int*)0 = 1;", "", "crash", "kernel.cu:6"},
        Misbehaviour{"HostTouchesDevice", "*result = 0;", "", "host-pointer", "kernel.cu:6"},
        Misbehaviour{"ExitsWithSuccess", "exit(0);", "", "crash", "exit"},
        Misbehaviour{"HostFloods", "for (;;) puts(\"flood\");", "", "crash", "1 MiB"},
        Misbehaviour{"HostAllocates", "for (;;) *(volatile char*)malloc(1 << 28) = 1;", "", "crash",
                     "kernel.cu:6"},
        Misbehaviour{"HostFillsMemory",
                     "for (;;) if (void* p = malloc(1 << 24)) memset(p, 1, 1 << 24);", "", "crash",
                     "out of memory (its limit is 200 MiB)"},
        Misbehaviour{"DeviceAllocates", "void* p; GPU_CHECK(gpuMalloc(&p, 1ull << 40));", "",
                     "crash", "out of memory"},
        Misbehaviour{"LaunchesForEver", "for (;;) kernel<<<1, 1>>>(result);", "", "timeout",
                     "limit"},
        Misbehaviour{"WritesToTheSocket",
                     "char junk[4096]; memset(junk, 99, 4096); write(3, junk, 4096);", "", "crash",
                     "damaged message"},
        Misbehaviour{"KernelLoops", "", "for (*result = 0;;) *result = 1 - *result;", "timeout",
                     "kernel.cu:4"},
        Misbehaviour{"KernelSpins", "", "while (threadIdx.x == 0) {}", "deadlock", "endless loop"},
        Misbehaviour{"KernelFloods", "", "for (int i = 0; i >= 0; ++i) printf(\"%999d\", i);",
                     "crash", "1 MiB"},
        Misbehaviour{"KernelRecurses", "", "*result = deeper(0);", "crash", "stack overflows"},
        Misbehaviour{"HugeDeviceArray", "", "static __device__ int big[1 << 28]; *result = big[5];",
                     "crash", "256 MiB"}),
    [](const auto& info) { return info.param.name; });

INSTANTIATE_TEST_SUITE_P(
    LongAnswers, Misbehaving,
    testing::Values(Misbehaviour{"HostLoops", "for (volatile int i = 0;;) i = 1;", "", "timeout",
                                 "processor time"},
                    Misbehaviour{"HugeGrid", "kernel<<<dim3(1 << 30, 999), 1024>>>(result);", "",
                                 "timeout", "limit"}),
    [](const auto& info) { return info.param.name; });

}  // namespace
}  // namespace warplab
