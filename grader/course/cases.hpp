// The cases of a lab: their sizes, their data, and the verdict on what came back.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <warplab/cases.hpp>

#include "course/lab.hpp"
#include "finding/finding.hpp"

namespace warplab {

constexpr size_t kElementBytes = 4;

// The elements of each buffer of a case, as bit patterns. Scratch is left empty.
using Contents = std::vector<std::vector<uint32_t>>;

// The lab's cases.cpp, built and loaded into the grader.
class Reference {
 public:
  explicit Reference(const fs::path& shared_library);  // throws Fault

  std::vector<Buffer> buffers(const Case& test) const;
  void compute(const Case& test, const Call& host) const;
  void compute(const Case& test, Contents& contents) const;

 private:
  std::shared_ptr<void> library_;
  decltype(&lab_buffers) buffers_ = nullptr;
  decltype(&lab_reference) reference_ = nullptr;
};

// Short, since people type it.
uint64_t fresh_seed();

// Smallest first: the lab's sizes and a prime drawn from the seed, with each kind of values.
std::vector<Case> plan_cases(const Lab& lab, int warp_size, uint64_t seed);
Case full_size_case(const Lab& lab, int warp_size);

// Of the lab's kinds of values that are checked exactly, the one that shows the most mistakes.
Values most_telling_values(const Lab& lab);

// The case that is timed, and the same size with each other kind of exact values.
std::vector<Case> full_size_cases(const Lab& lab, int warp_size);

// "n = 257, small integers"
std::string describe(const Case& test);

// The inputs read plus the outputs written.
uint64_t bytes_needed(const std::vector<Buffer>& buffers);

void fill_with_values(std::span<std::byte> bytes, Element element, Values values, uint64_t seed);

// What outputs and scratch hold before the call: every 32-bit word is this, a NaN as a float.
constexpr uint32_t kPoisonWord = 0xffdead00;
void fill_with_poison(std::span<std::byte> bytes);

// One case's inputs, drawn from the seed, and the outputs that they must give.
class CaseData {
 public:
  CaseData(const Reference& reference, const Case& test, uint64_t seed);

  const std::vector<Buffer>& buffers() const { return buffers_; }

  // Writes what buffer `index` holds before the call: its input, or poison.
  void fill(size_t index, std::span<std::byte> bytes) const;

  // Takes each buffer as the call left it; an empty span is not judged. Yields a `wrong-result`
  // finding, or nothing if the outputs are right and the inputs unchanged.
  std::optional<Finding> judge(const std::vector<std::span<const std::byte>>& after) const;

  // One input element that redraw_some() changed.
  struct Change {
    size_t buffer;
    size_t element;
    uint32_t word;
  };

  // Redraws a scattering of the inputs and works out the outputs again: far cheaper than a new
  // case, and enough to make an answer kept from an earlier call wrong.
  std::vector<Change> redraw_some(uint64_t seed);

 private:
  Reference reference_;
  Case test_;
  std::vector<Buffer> buffers_;
  Contents contents_;
};

}  // namespace warplab
