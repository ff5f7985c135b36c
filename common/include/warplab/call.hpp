// One call of a lab's code, as its harness.cu receives it on any backend.
#pragma once

#include <stdio.h>
#include <stdlib.h>

namespace warplab {

// What the inputs of a sum or a scan are filled with. <warplab/problem/values.hpp> draws them.
enum class Values : int {
  kIntegers,      // small, nonzero, of random sign: easy to follow on paper
  kSigns,         // +1 and -1
  kReals,         // floats between -1 and 1
  kFunctions,     // operands of Compose
  kWideIntegers,  // as large as an exact sum allows, so that two mistakes hardly ever cancel
};

constexpr int kMaxBuffers = 8;
constexpr int kMaxParameters = 8;

struct Call {
  struct Parameter {
    char name[28];
    int value;
  };

  int n;                       // the parameter "n", or 0 if the case has none
  Values values;               // likewise, the parameter "values"
  void* buffers[kMaxBuffers];  // on the device, in the order that cases.cpp lists them
  Parameter parameters[kMaxParameters];

  template <typename T>
  T* buffer(int index) const {
    return static_cast<T*>(buffers[index]);
  }

  int operator[](const char* name) const {
    for (const Parameter& parameter : parameters) {
      if (__builtin_strcmp(parameter.name, name) == 0) return parameter.value;
    }
    fprintf(stderr, "harness.cu asks for '%s', but the case has no such parameter\n", name);
    exit(EXIT_FAILURE);
  }
};

// Each lab's harness.cu defines this: it hands the buffers to the student's code.
void call_lab(const Call& call);

}  // namespace warplab
