// Most guesses are tested by making the mistake on purpose: the reference runs again without some
// of the inputs, and the guess stands if that gives exactly the student's output.
#include "course/diagnosis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>

#include <warplab/operators.hpp>

#include "finding/sections.hpp"

namespace warplab {
namespace {

using Guess = std::optional<Diagnosis>;

// Each rerun of a larger case takes a noticeable time, so fewer guesses are tried.
constexpr size_t kLargestCheapCase = 1 << 20;

const Buffer& buffer_of(const WrongOutput& wrong) { return wrong.buffers[wrong.index]; }

size_t terms_of(const WrongOutput& wrong) { return std::max(buffer_of(wrong).terms, 1LL); }

uint32_t identity_for(const Case& test) {
  return test.values == Values::kFunctions ? Compose::identity : 0;
}

bool reference_gives_actual(const WrongOutput& wrong, const Case& test, Contents contents) {
  wrong.reference.compute(test, contents);
  const std::vector<uint32_t>& output = contents[wrong.index];
  for (size_t i = 0; i < output.size(); ++i) {
    if (!same_value(buffer_of(wrong).element, output[i], wrong.actual[i])) return false;
  }
  return true;
}

bool explained_without(const WrongOutput& wrong, const std::function<bool(size_t)>& left_out) {
  Contents contents = wrong.expected;
  for (size_t index = 0; index < contents.size(); ++index) {
    if (wrong.buffers[index].role != Role::kInput) continue;
    for (size_t i = 0; i < contents[index].size(); ++i) {
      if (left_out(i)) contents[index][i] = identity_for(wrong.test);
    }
  }
  return reference_gives_actual(wrong, wrong.test, std::move(contents));
}

Guess never_written(const WrongOutput& wrong) {
  if (wrong.actual[wrong.first_wrong] != kPoisonWord) return std::nullopt;
  size_t unwritten = 0;
  for (size_t i = 0; i < wrong.actual.size(); ++i)
    unwritten += wrong.actual[i] == kPoisonWord ? 1 : 0;

  if (unwritten == wrong.actual.size()) {
    return Diagnosis{fmt::format(
        "Nothing was stored in {}: it still holds the marker that the grader put there before the "
        "call.",
        buffer_of(wrong).name)};
  }
  if (wrong.first_wrong + unwritten == wrong.actual.size()) {
    return Diagnosis{
        fmt::format("The last {} never written. Check the bounds test, and that the number of "
                    "blocks is rounded up.",
                    unwritten == 1 ? "element was" : fmt::format("{} elements were", unwritten)),
        sections::kBounds};
  }
  return Diagnosis{
      "That element was never written: it still holds the marker that the grader put "
      "there before the call. Which thread should store it?"};
}

Guess built_on_poison(const WrongOutput& wrong) {
  const uint32_t actual = wrong.actual[wrong.first_wrong];
  bool poisoned = false;
  if (buffer_of(wrong).element == Element::kFloat) {
    poisoned = std::isnan(std::bit_cast<float>(actual));
  } else if (wrong.test.values != Values::kFunctions) {
    const auto excess =
        static_cast<int32_t>(actual - wrong.expected[wrong.index][wrong.first_wrong]);
    poisoned = excess % static_cast<int32_t>(kPoisonWord) == 0;
  }
  if (!poisoned) return std::nullopt;
  return Diagnosis{
      "A value that was never set went into this result. Outputs, scratch and shared "
      "memory do not start at zero: set them before you add to them or read them.",
      sections::kUnset};
}

// Whether each output is the right answer for its neighbour, within each run of `terms`.
bool is_shifted(const WrongOutput& wrong, bool late) {
  const std::vector<uint32_t>& expected = wrong.expected[wrong.index];
  const size_t terms = terms_of(wrong);
  size_t compared = 0;
  for (size_t i = 1; i < expected.size(); ++i) {
    if (i % terms == 0) continue;
    const uint32_t actual = wrong.actual[late ? i : i - 1];
    if (!same_value(buffer_of(wrong).element, actual, expected[late ? i - 1 : i])) return false;
    ++compared;
  }
  return compared > 0;
}

Guess shifted_by_one(const WrongOutput& wrong) {
  if (buffer_of(wrong).count != wrong.test.n) return std::nullopt;
  if (is_shifted(wrong, true)) {
    return Diagnosis{
        "Every result is one place late: this is an exclusive scan, and an inclusive "
        "one is wanted, in which each result includes its own element."};
  }
  const bool only_result_is_empty =
      wrong.test.n == 1 && wrong.expected[wrong.index][0] == identity_for(wrong.test) &&
      wrong.buffers[0].role == Role::kInput && wrong.buffers[0].count == 1 &&
      wrong.actual[0] == wrong.expected[0][0];
  if (only_result_is_empty || is_shifted(wrong, false)) {
    return Diagnosis{
        "Every result is one place early: this is an inclusive scan, and an exclusive "
        "one is wanted, in which each result leaves out its own element."};
  }
  return std::nullopt;
}

// Compose multiplies the scales, in the upper half, so order shows in the lower half alone.
Guess operands_swapped(const WrongOutput& wrong) {
  if (wrong.test.values != Values::kFunctions) return std::nullopt;
  for (size_t i = 0; i < wrong.actual.size(); ++i) {
    if (wrong.actual[i] >> 16 != wrong.expected[wrong.index][i] >> 16) return std::nullopt;
  }
  return Diagnosis{
      "The right elements were combined in the wrong order. This operator does not "
      "commute: in combine(earlier, later), the value from the lower index goes first."};
}

Guess assumes_32_lanes(const WrongOutput& wrong) {
  if (wrong.test.warp_size != 64 || wrong.test.n <= 32) return std::nullopt;
  constexpr std::string_view kAdvice =
      "A warp has 64 lanes here: write WARP_SIZE wherever the code assumes 32 (or 16, 31 or 5).";

  Case narrow = wrong.test;
  narrow.warp_size = 32;
  const std::vector<Buffer> buffers = wrong.reference.buffers(narrow);
  const bool same_shape =
      std::equal(buffers.begin(), buffers.end(), wrong.buffers.begin(), wrong.buffers.end(),
                 [](const Buffer& a, const Buffer& b) { return a.count == b.count; });
  if (same_shape && reference_gives_actual(wrong, narrow, wrong.expected)) {
    return Diagnosis{fmt::format("This would be right for warps of 32 lanes. {}", kAdvice),
                     sections::kWidths};
  }
  if (explained_without(wrong, [](size_t i) { return i % 64 >= 32; })) {
    return Diagnosis{
        fmt::format("This is what the first 32 lanes of each warp give by themselves. {}", kAdvice),
        sections::kWidths};
  }
  return std::nullopt;
}

Guess end_left_out(const WrongOutput& wrong) {
  const size_t n = wrong.test.n;
  if (explained_without(wrong, [&](size_t i) { return i == n - 1; })) {
    if (n <= 2) {
      return Diagnosis{
          fmt::format("The last element (index {}) did not reach the result. Follow it through the "
                      "code by hand: is it loaded, "
                      "does every step pass it on, and does the loop make its last round?",
                      n - 1)};
    }
    // At these sizes the last element is also all that lies beyond a power of two.
    const bool just_past = n > 2 && std::has_single_bit(n - 1);
    return Diagnosis{
        fmt::format("This is the result with the last element (index {}) left out. Check the "
                    "bounds: every i < n counts.{}",
                    n - 1,
                    just_past ? fmt::format(" Code that handles only powers of two, or only whole "
                                            "warps or blocks, also stops at {}.",
                                            n - 1)
                              : ""),
        sections::kBounds};
  }
  const size_t power = std::bit_floor(n);
  if (power < n && explained_without(wrong, [&](size_t i) { return i >= power; })) {
    // A large power of two is more likely the size of the grid.
    return Diagnosis{
        fmt::format("This is the result of the first {} elements alone.{}", power,
                    power > 1024
                        ? ""
                        : " The code seems to handle only powers of two, but n can be any size."),
        sections::kBounds};
  }
  if (n > kLargestCheapCase) return std::nullopt;
  for (size_t group = 1024; group >= 2; group /= 2) {
    const size_t whole = n / group * group;
    if (whole == 0 || whole == n) continue;
    if (explained_without(wrong, [&](size_t i) { return i >= whole; })) {
      return Diagnosis{fmt::format("This is the result of the first {} elements alone: the last "
                                   "{}, which do not fill a group of {}, were left out.",
                                   whole, n - whole, group),
                       sections::kBounds};
    }
  }
  return std::nullopt;
}

Guess start_left_out(const WrongOutput& wrong) {
  if (!explained_without(wrong, [](size_t i) { return i == 0; })) return std::nullopt;
  return Diagnosis{"This is the result with the first element (index 0) left out.",
                   sections::kBounds};
}

Guess part_of_each_group_left_out(const WrongOutput& wrong) {
  const size_t terms = terms_of(wrong);
  if (static_cast<size_t>(wrong.test.n) > kLargestCheapCase || terms == 1) return std::nullopt;
  if (explained_without(wrong, [&](size_t i) { return i % terms == terms - 1; })) {
    return Diagnosis{fmt::format("The last of every {} elements was left out.", terms)};
  }
  if (explained_without(wrong, [&](size_t i) { return i % terms == 0; })) {
    return Diagnosis{fmt::format("The first of every {} elements was left out.", terms)};
  }
  if (explained_without(wrong, [](size_t i) { return i % 2 == 1; })) {
    return Diagnosis{
        "Only the elements at even indices went into the result. Does a loop stop "
        "one step early?"};
  }
  for (size_t kept = 1; kept < terms; kept *= 2) {
    if (explained_without(wrong, [&](size_t i) { return i % terms >= kept; })) {
      return Diagnosis{
          fmt::format("Each result holds only the first {} of its elements. Is a step "
                      "missing, such as the one that combines the warps or blocks?",
                      kept)};
    }
  }
  return std::nullopt;
}

}  // namespace

bool same_value(Element element, uint32_t a, uint32_t b) {
  return element == Element::kFloat ? std::bit_cast<float>(a) == std::bit_cast<float>(b) : a == b;
}

Diagnosis diagnose(const WrongOutput& wrong) {
  for (const auto guess : {never_written, built_on_poison}) {
    if (Guess diagnosis = guess(wrong)) return *diagnosis;
  }
  if (wrong.test.values == Values::kReals) {
    return {
        "The difference is more than rounding can explain, in any order of addition. Does a "
        "value pass through an integer, or a narrower type?"};
  }
  for (const auto guess : {shifted_by_one, operands_swapped, assumes_32_lanes, end_left_out,
                           start_left_out, part_of_each_group_left_out}) {
    if (Guess diagnosis = guess(wrong)) return *diagnosis;
  }
  return {};
}

}  // namespace warplab
