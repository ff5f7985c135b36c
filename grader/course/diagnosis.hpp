// Works out, from the numbers alone, which mistake would give a wrong output.
#pragma once

#include <cstring>

#include "course/cases.hpp"

namespace warplab {

// A buffer as the call left it.
class Words {
 public:
  explicit Words(std::span<const std::byte> bytes) : bytes_(bytes) {}

  size_t size() const { return bytes_.size() / kElementBytes; }
  uint32_t operator[](size_t index) const {
    uint32_t word = 0;
    std::memcpy(&word, bytes_.data() + index * kElementBytes, kElementBytes);
    return word;
  }

 private:
  std::span<const std::byte> bytes_;
};

// Floats are compared as numbers: the two zeros are equal, and NaN equals nothing.
bool same_value(Element element, uint32_t a, uint32_t b);

struct WrongOutput {
  const Reference& reference;
  const Case& test;
  const std::vector<Buffer>& buffers;
  const Contents& expected;  // the inputs, and the right outputs
  size_t index;              // of the wrong buffer
  Words actual;
  size_t first_wrong;
};

struct Diagnosis {
  std::string explanation;
  Section see = {};
};

// The explanation is empty if the data points to no known mistake.
Diagnosis diagnose(const WrongOutput& wrong);

}  // namespace warplab
