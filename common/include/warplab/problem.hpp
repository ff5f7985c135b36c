// The interface between a lab's cases.cpp and the grader. That file lists the test cases and their
// buffers, fills the inputs, and judges the outputs, in the functions that are declared at the end
// of this header. The grader loads it into its own process, where no student code runs.
//
// This header and the helpers in problem/ avoid large standard headers, since a student's first
// grade of a lab has to compile them. That is also why they call __builtin_fabs and the like in
// place of <cmath>.
#pragma once

#include <stdarg.h>
#include <stdio.h>

#include <initializer_list>

#include <warplab/random.hpp>
#include <warplab/section.hpp>

namespace warplab::problem {

// What a Span throws for an index that is outside it. The grader reports that as the lab's fault.
struct BadIndex {
  long long index;
  long long size;
};

// A view of an array, like C++20's std::span.
template <typename T>
struct Span {
  T* data;
  long long size;
  long long last_index = size;  // A buffer allows &span[size], and a file does not.

  T& operator[](long long index) const {
    if (index < 0 || index > last_index) throw BadIndex{index, size};
    return data[index];
  }
  T* begin() const { return data; }
  T* end() const { return data + size; }
};

// Reads the files in the lab's data/ folder. Each is read once, and stays in memory.
class Files {
 public:
  // The numbers of a text file, between which stand spaces, commas or the ends of lines.
  virtual Span<const double> numbers_in(const char* file) const = 0;

  // The bytes of a file, as an array of T.
  template <typename T>
  Span<const T> contents_of(const char* file) const {
    const Span<const char> bytes = bytes_of(file, sizeof(T));
    const long long size = bytes.size / static_cast<long long>(sizeof(T));
    return {reinterpret_cast<const T*>(bytes.data), size, size - 1};
  }

 protected:
  virtual Span<const char> bytes_of(const char* file, int element_bytes) const = 0;
  ~Files() = default;
};

// A grade takes the tiers in this order, and stops after the first with a wrong result.
enum class Tier : int {
  kChecked,  // small cases, run under all the checkers
  kSweep,    // many small cases, of which only the results are checked
  kLadder,   // ever larger cases; the checkers watch small launches, and sample the others
  kTimed,    // cases for the optimised build, whose results are checked; the first are timed
};

// A named integer that describes a case. A report shows it as "rows = 3", or shows `words` in its
// place if that is set. Empty words show nothing.
struct Parameter {
  const char* name;
  int value;
  const char* words = nullptr;
};

// The list to which list_cases adds. The cases of a tier run in the order in which they are added.
class Cases : public Files {
 public:
  virtual void add(Tier tier, std::initializer_list<Parameter> parameters) = 0;
  virtual int warp_size() const = 0;

 protected:
  ~Cases() = default;
};

// One test case. test["rows"] returns the value of its parameter "rows".
class Case : public Files {
 public:
  virtual int operator[](const char* parameter) const = 0;

  Tier tier = Tier::kChecked;
  int warp_size = 32;
  // If true, the search has written other values of the domain over what `fill_inputs` gave.
  bool is_patterned = false;

 protected:
  ~Case() = default;
};

// The values that a parameter may take. <warplab/problem/domain.hpp> makes these, and Elements.
struct Range {
  enum Kind : int { kFixed, kSize, kNumber };

  // A plain parameter is a range of one value.
  constexpr Range(Parameter only) : first(only), most(only.value), kind(kFixed) {}
  constexpr Range(Parameter least, int largest, Kind use)
      : first(least), most(largest), kind(use) {}

  Parameter first;
  int most;
  Kind kind;
};

// The values that the elements of an input or in-out buffer may take.
struct Elements {
  enum Type : int { kSigned, kUnsigned, kReal };

  const char* buffer;
  Type type;
  double least;
  double most;
  double smallest = 0;              // the least magnitude of a real that is not zero
  bool sums_stay_in_range = false;  // the sum of any consecutive elements does
  double special = 0;
};

// The cases that a lab allows, among which the grader searches for one that breaks the answer. It
// never goes beyond the largest listed case, in bytes or in the product of the sizes.
class Domain {
 public:
  // Adds the cases with these parameters, given in the order that `list_cases` uses. A buffer that
  // is not among `inputs` keeps what `fill_inputs` gives it. The strings must be literals.
  virtual void add(std::initializer_list<Range> parameters,
                   std::initializer_list<Elements> inputs) = 0;

 protected:
  ~Domain() = default;
};

// What a buffer is for.
enum class Role : int {
  kInput,    // must come back unchanged
  kOutput,   // starts out poisoned
  kInOut,    // is filled like an input, and may be changed
  kScratch,  // starts out poisoned, and is not read back
};

// Memory is "poisoned" by filling it with this word, so that the grader can recognise an element
// that was never written. Read as a float, it is a NaN.
constexpr unsigned kPoisonWord = 0xffdead00;

struct Buffer {
  const char* name;
  Role role;
  int element_bytes;
  long long count;  // of elements; if it is 0, the harness gets a null pointer

  // True if any part of this input could stand in for any other. To estimate a time, the grader may
  // then have only the start of it filled, and repeat that. So `fill_inputs` must take the number
  // of elements from its Span, and not from the case.
  bool repeatable = false;

  // True if the harness gets a pointer to host memory, so that the answer must do the copying.
  bool on_host = false;
};

// The list to which list_buffers adds. The harness gets the buffers in the order in which they are
// added.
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

  template <typename T>
  void host_input(const char* name, long long count) {
    add({name, Role::kInput, sizeof(T), count, false, true});
  }
  template <typename T>
  void host_output(const char* name, long long count) {
    add({name, Role::kOutput, sizeof(T), count, false, true});
  }
  template <typename T>
  void host_in_out(const char* name, long long count) {
    add({name, Role::kInOut, sizeof(T), count, false, true});
  }

 protected:
  ~Buffers() = default;
};

// The buffers of a case, in host memory.
class Data {
 public:
  // Returns an input, or an in-out buffer as it is before the call.
  template <typename T>
  Span<T> input(const char* name) const {
    const Span<char> bytes = find(name, sizeof(T), false);
    return {reinterpret_cast<T*>(bytes.data), bytes.size / static_cast<long long>(sizeof(T))};
  }

  // Returns an output, or an in-out buffer as the call has left it.
  template <typename T>
  Span<const T> output(const char* name) const {
    const Span<char> bytes = find(name, sizeof(T), true);
    return {reinterpret_cast<T*>(bytes.data), bytes.size / static_cast<long long>(sizeof(T))};
  }

 protected:
  virtual Span<char> find(const char* name, int element_bytes, bool after_call) const = 0;
  ~Data() = default;
};

// A short string that is formatted as by printf: Text("%d rows", rows).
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

// Receives what `judge` finds. A case passes unless `wrong` is called. If `wrong`, `advise` or
// `suggest` is called more than once, only its first call counts.
class Verdict {
 public:
  // Fails the case, and says what is wrong: "out[3] is 7, expected 9".
  virtual void wrong(const char* message) = 0;
  // Explains the mistake that the wrong values point to, and may cite a section of a handout. The
  // section's strings are not copied, so they must be literals.
  virtual void advise(const char* advice, Section see = {}) = 0;
  // Offers a likely cause, which the values do not prove. The report leaves it out if a
  // checker, or the run at the other warp width, has found a better one.
  virtual void suggest(const char* cause) = 0;

  virtual bool is_wrong() const = 0;
  virtual bool has_advice() const = 0;

 protected:
  ~Verdict() = default;
};

// The least work that any answer must do for a case. `least_work` may change these defaults.
struct Work {
  double bytes;  // read plus written; by default, the size of all the buffers except scratch
  double units;  // for rules and limits that scale; by default, the first buffer's length
};

// A lab's cases.cpp defines these functions. The grader may call them from several threads at once.
extern "C" {

void list_cases(Cases& cases);
void list_buffers(const Case& test, Buffers& buffers);
void fill_inputs(const Case& test, const Data& data, Random& random);
void judge(const Case& test, const Data& data, Verdict& verdict);
void least_work(const Case& test, Work& work);  // optional
void state_domain(Domain& domain);              // optional; without it there is no search

// The hidden cases have a file of their own, which defines these.
void list_hidden_cases(Cases& cases);
void fill_hidden_inputs(const Case& test, const Data& data, Random& random);  // optional
}

}  // namespace warplab::problem
