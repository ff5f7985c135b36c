// Speaks the protocol of gpu_main.cu for the sample lab, on the CPU, and makes up its times. The
// name that it is run by says how it behaves.
#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include <warplab/operators.hpp>

#include "harness/grader_link.hpp"

namespace warplab::gpu_protocol {
namespace {

class FakeCard {
 public:
  explicit FakeCard(const char* program)
      : program_(program), behaviour_(std::strrchr(program, '/') + 1) {}

  void serve() {
    if (behaviour_ == "no-card") fail("no CUDA-capable device is detected");
    if (behaviour_ == "crashes-at-start") std::abort();
    if (behaviour_.ends_with("-alone") && flock(open(program_, O_RDONLY), LOCK_EX | LOCK_NB) != 0)
      fail("CUDA-capable device(s) is/are busy or unavailable");
    send({});
    Request request{};
    int file = -1;
    while (receive(request, file)) {
      if (request.verb == Verb::kPrepare) {
        case_ = request;
        memory_ = map_file(file, request.file_bytes);
      }
      if (request.verb == Verb::kCheckedCall) call();
      send(reply_to(request.verb));
    }
  }

 private:
  template <typename T>
  T* buffer(int index) const {
    return reinterpret_cast<T*>(memory_ + case_.buffers[index].offset);
  }

  void call() {
    ++calls_;
    if (behaviour_ == "exits") std::exit(0);
    if (behaviour_ == "hangs") pause();
    if (behaviour_ == "faults") fail("an illegal memory access was encountered");
    if (behaviour_ == "remembers" && calls_ > 1) return;

    if (case_.call.values == Values::kFunctions) {
      scan();
    } else {
      std::fill_n(buffer<float>(1), case_.buffers[1].bytes / sizeof(float), 0.0F);
      for (int i = 0; i < case_.call.n; ++i) buffer<float>(1)[i / 256] += buffer<float>(0)[i];
    }
    if (behaviour_ == "slips-once" && calls_ == 7) buffer<float>(1)[3] += 1;
    if (behaviour_ == "spoils-input") buffer<float>(0)[5] = 0;
  }

  void scan() const {
    int* out = buffer<int>(1);
    for (int i = 0; i < case_.call.n; ++i) {
      const int before = i % 32 == 0 ? Compose::identity : out[i - 1];
      const int own = buffer<int>(0)[i];
      out[i] =
          behaviour_ == "swaps" ? Compose::combine(own, before) : Compose::combine(before, own);
    }
  }

  Reply reply_to(Verb verb) const {
    constexpr double kOverhead = 90e-6;
    if (verb == Verb::kCopy) return {100e-6, 100e-6 + kOverhead, 200'000'000, ""};
    if (behaviour_.starts_with("baseline")) return {600e-6, 600e-6 + kOverhead, 0, ""};
    if (behaviour_ == "side-stream") return {2e-6, 300e-6 + kOverhead, 0, ""};
    return {300e-6, 303e-6 + kOverhead, 0, ""};
  }

  const char* program_;
  std::string behaviour_;
  Request case_{};
  char* memory_ = nullptr;
  int calls_ = 0;
};

}  // namespace
}  // namespace warplab::gpu_protocol

int main(int /*count*/, char** arguments) { warplab::gpu_protocol::FakeCard(arguments[0]).serve(); }
