// What a lab's cases.cpp tells the grader: its cases, their buffers and inputs, and the verdict on
// what comes back. The grader loads that file into its own process, which holds no student code.
//
// This header and the helpers in problem/ keep to light headers, since a student's first grade of a
// lab has to compile them.
#pragma once

#include <stdarg.h>
#include <stdio.h>

#include <initializer_list>

#include <warplab/random.hpp>
#include <warplab/section.hpp>

namespace warplab::problem {

// A grade takes the tiers in this order, and stops at the first that fails.
enum class Tier : int {
  kChecked,  // under all the checkers
  kSweep,    // for results only: many small cases
  kLadder,   // large cases, with the checkers on small launches and on a sample of the others
  kTimed,    // the optimised code, for results. The first of these is also timed.
};

// A report shows it as "rows = 3", or by its `words` if it has any.
struct Parameter {
  const char* name;
  int value;
  const char* words = nullptr;
};

// The cases of a tier are called in the order in which they are added.
class Cases {
 public:
  virtual void add(Tier tier, std::initializer_list<Parameter> parameters) = 0;
  virtual int warp_size() const = 0;

 protected:
  ~Cases() = default;
};

class Case {
 public:
  virtual int operator[](const char* parameter) const = 0;

  Tier tier = Tier::kChecked;
  int warp_size = 32;

 protected:
  ~Case() = default;
};

enum class Role : int {
  kInput,    // must come back unchanged
  kOutput,   // starts out poisoned
  kInOut,    // is filled like an input, and may be changed
  kScratch,  // starts out poisoned, and is not read back
};

// Every 32-bit word of poisoned memory is this, which is a NaN as a float.
constexpr unsigned kPoisonWord = 0xffdead00;

struct Buffer {
  const char* name;
  Role role;
  int element_bytes;
  long long count;  // with none, the harness gets a null pointer

  // Any stretch of this input is like any other. To estimate a time, the grader may then have only
  // its start filled, and repeat that, so `fill_inputs` must go by the size of its Span.
  bool repeatable = false;
};

// The harness gets the buffers in the order in which they are added.
class Buffers {
 public:
  virtual void add(const Buffer& buffer) = 0;

  template <typename T>
  void input(const char* name, long long count) {
    add({name, Role::kInput, sizeof(T), count});
  }
  template <typename T>
  void repeatable_input(const char* name, long long count) {
    add({name, Role::kInput, sizeof(T), count, true});
  }
  template <typename T>
  void output(const char* name, long long count) {
    add({name, Role::kOutput, sizeof(T), count});
  }
  template <typename T>
  void in_out(const char* name, long long count) {
    add({name, Role::kInOut, sizeof(T), count});
  }
  template <typename T>
  void scratch(const char* name, long long count) {
    add({name, Role::kScratch, sizeof(T), count});
  }

 protected:
  ~Buffers() = default;
};

template <typename T>
struct Span {
  T* data;
  long long size;

  T& operator[](long long index) const { return data[index]; }
  T* begin() const { return data; }
  T* end() const { return data + size; }
};

// The buffers of a case, in host memory.
class Data {
 public:
  // An input, or an in-out buffer as it is before the call.
  template <typename T>
  Span<T> input(const char* name) const {
    const Span<char> bytes = find(name, sizeof(T), false);
    return {reinterpret_cast<T*>(bytes.data), bytes.size / static_cast<long long>(sizeof(T))};
  }

  // An output, or an in-out buffer as the call has left it.
  template <typename T>
  Span<const T> output(const char* name) const {
    const Span<char> bytes = find(name, sizeof(T), true);
    return {reinterpret_cast<T*>(bytes.data), bytes.size / static_cast<long long>(sizeof(T))};
  }

 protected:
  virtual Span<char> find(const char* name, int element_bytes, bool after_call) const = 0;
  ~Data() = default;
};

// Text that is formatted as by printf.
class Text {
 public:
  __attribute__((format(printf, 2, 3))) explicit Text(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text_, sizeof text_, format, arguments);
    va_end(arguments);
  }

  const char* c_str() const { return text_; }
  operator const char*() const { return text_; }

 private:
  char text_[512];
};

// A case is right unless `wrong` is called. Of several calls of one function, the first counts.
class Verdict {
 public:
  // What is wrong: "out[3] is 7, expected 9".
  virtual void wrong(const char* message) = 0;
  // The mistake that these numbers point to. The section's texts must be literals.
  virtual void advise(const char* advice, Section see = {}) = 0;
  // A likely cause, given that every smaller case is right. It is left out if a checker, or the
  // other warp width, gives a better one.
  virtual void suggest(const char* cause) = 0;

  virtual bool is_wrong() const = 0;
  virtual bool has_advice() const = 0;

 protected:
  ~Verdict() = default;
};

// The least that any answer must do for a case.
struct Work {
  double bytes;  // read plus written; at first, the inputs and outputs once each
  double units;  // for rules that count for each unit; at first, the first buffer's elements
};

// A lab defines these. They may be called from several threads at once.
extern "C" {

void list_cases(Cases& cases);
void list_buffers(const Case& test, Buffers& buffers);
void fill_inputs(const Case& test, const Data& data, Random& random);
void judge(const Case& test, const Data& data, Verdict& verdict);
void least_work(const Case& test, Work& work);  // optional
}

}  // namespace warplab::problem
