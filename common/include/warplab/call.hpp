// The arguments of one call of a lab's code. The lab's harness.cu receives them in the same form on
// the simulator and on a GPU.
#pragma once

#include <stdio.h>
#include <stdlib.h>

namespace warplab {

// The kinds of input for a sum or a scan. <warplab/problem/values.hpp> generates them.
enum class Values : int {
  kIntegers,      // small, nonzero, of random sign: easy to follow on paper
  kSigns,         // +1 and -1
  kReals,         // floats between -1 and 1
  kFunctions,     // operands of Compose, in <warplab/operators.hpp>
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
  Values values;               // the parameter "values", or kIntegers if the case has none
  void* buffers[kMaxBuffers];  // in the order that cases.cpp lists them
  Parameter parameters[kMaxParameters];
  size_t host_bytes[kMaxBuffers];  // the size of each buffer that is on the host, and otherwise 0

  template <typename T>
  T* buffer(int index) const {
    return static_cast<T*>(buffers[index]);
  }

  // Returns the value of one of the case's parameters, as in call["rows"].
  int operator[](const char* name) const {
    for (const Parameter& parameter : parameters) {
      if (__builtin_strcmp(parameter.name, name) == 0) return parameter.value;
    }
    fprintf(stderr, "harness.cu asks for '%s', but the case has no such parameter\n", name);
    exit(EXIT_FAILURE);
  }
};

// Each lab's harness.cu defines this function, which passes the buffers to the student's code.
void call_lab(const Call& call);

}  // namespace warplab
