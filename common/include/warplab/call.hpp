// One call of a lab's code, as its harness.cu receives it on any backend.
#pragma once

namespace warplab {

// What the inputs of a case are filled with.
enum class Values : int {
  kIntegers,   // small, nonzero, of random sign: sums are exact, so one dropped element shows
  kSigns,      // +1 and -1: sums stay exact at full size
  kReals,      // floats between -1 and 1
  kFunctions,  // operands of Compose
};

constexpr int kMaxBuffers = 8;

struct Call {
  int n;
  Values values;
  void* buffers[kMaxBuffers];  // on the device, in the order that cases.cpp lists them

  template <typename T>
  T* buffer(int index) const {
    return static_cast<T*>(buffers[index]);
  }
};

// Each lab's harness.cu defines this: it hands the buffers to the student's code.
void call_lab(const Call& call);

}  // namespace warplab
