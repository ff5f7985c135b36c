// Inputs with a structure, which can be written down in a few characters. The search makes them,
// and --case takes them. A pattern is a list of layers over the lab's own values:
//
//   1;0@64-127      all ones, but zeros at 64 to 127
//   5|-5            5 and -5 in turn
//   0?9*4           0 or 9 at random, each four times
//   -1~1            random values from -1 to 1
//   10:2            10, 12, 14 and so on
//   0@32-63/256     the lab's values, but zeros at 32 to 63 of every 256
#pragma once

#include <span>
#include <string>
#include <vector>

#include <warplab/problem.hpp>

namespace warplab {

struct Layer {
  // Each is the character between its values in the text.
  enum Source : char { kInTurn = '|', kAtRandom = '?', kBetween = '~', kCounting = ':' };
  static constexpr uint64_t kEnd = UINT64_MAX;

  std::vector<double> values;
  Source source = kInTurn;
  uint64_t hold = 1;  // how many elements in a row get each value
  uint64_t first = 0;
  uint64_t last = kEnd;
  uint64_t every = 0;  // if not 0, the elements from `first` to `last` recur with this period

  bool covers_all() const { return first == 0 && last == kEnd; }
};

struct Pattern {
  std::string buffer;
  std::vector<Layer> layers;
};

// A buffer whose elements the lab's domain describes.
struct TypedBytes {
  std::span<std::byte> bytes;
  uint64_t element_bytes;
  const problem::Elements& elements;

  uint64_t size() const { return bytes.size() / element_bytes; }
  double operator[](uint64_t index) const;
};

// Writes the layers over what the buffer holds. Returns whether the lab allows the result.
bool apply(const Pattern& pattern, const TypedBytes& buffer);

std::string to_text(const Pattern& pattern);  // without the buffer's name
// Throws Fault.
Pattern parse_pattern(const std::string& buffer, const std::string& text);

// "all ones, but zeros at 64 to 127"
std::string to_words(const Pattern& pattern);
std::string number_text(double value);

}  // namespace warplab
