// The older interface of a lab's cases.cpp, for labs whose lab.toml says `format = 1`. Such labs
// still work, but write a new one against <warplab/problem.hpp>.
#pragma once

#include <warplab/call.hpp>

namespace warplab {

struct Case {
  int n;
  Values values;
  int warp_size;
  bool timed;  // if true, the case is timed: leave out any output that is only for checking
};

enum class Role : int { kUnused, kInput, kOutput, kScratch };
enum class Element : int { kFloat, kInt };

struct Buffer {
  const char* name;
  Role role;
  Element element;
  long long count;
  long long terms;  // for an output: how many consecutive inputs, at most, make up one element
};

constexpr Buffer input(const char* name, Element element, long long count) {
  return {name, Role::kInput, element, count, 0};
}

constexpr Buffer output(const char* name, Element element, long long count, long long terms) {
  return {name, Role::kOutput, element, count, terms};
}

constexpr Buffer scratch(const char* name, Element element, long long count) {
  return {name, Role::kScratch, element, count, 0};
}

struct Buffers {
  Buffer list[kMaxBuffers];
};

extern "C" {

// Lists the buffers of a case. A buffer with no elements reaches the harness as a null pointer.
Buffers lab_buffers(const Case& test);

// The CPU reference: fills the outputs from the inputs. Here the buffers are in host memory.
void lab_reference(const Case& test, const Call& host);
}

}  // namespace warplab
