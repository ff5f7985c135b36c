#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "course/cases.hpp"
#include "course/diagnosis.hpp"
#include "system/fault.hpp"
#include "system/random.hpp"

namespace warplab {
namespace {

struct Mismatch {
  size_t first = 0;
  size_t count = 0;
};

template <typename IsRight>
Mismatch find_mismatch(size_t size, IsRight is_right) {
  Mismatch mismatch;
  for (size_t i = 0; i < size; ++i) {
    if (!is_right(i) && mismatch.count++ == 0) mismatch.first = i;
  }
  return mismatch;
}

// However k terms are added, the error is at most gamma(k) times the sum of their magnitudes
// (the standard bound for floating-point sums and dot products).
double any_order_gamma(long long terms) {
  const double error = static_cast<double>(terms) * 0x1p-24;
  return error / (1 - error);
}

Mismatch compare_reals(const WrongOutput& output) {
  Contents magnitudes = output.expected;
  for (size_t index = 0; index < magnitudes.size(); ++index) {
    if (output.buffers[index].element != Element::kFloat) continue;
    for (uint32_t& word : magnitudes[index]) word &= 0x7fffffff;
  }
  output.reference.compute(output.test, magnitudes);

  // One more term, for the rounding of the reference's own result.
  const double tolerance = any_order_gamma(output.buffers[output.index].terms + 1);
  const auto real = [](uint32_t word) { return static_cast<double>(std::bit_cast<float>(word)); };
  return find_mismatch(output.actual.size(), [&](size_t i) {
    return std::abs(real(output.actual[i]) - real(output.expected[output.index][i])) <=
           tolerance * real(magnitudes[output.index][i]);
  });
}

Mismatch compare_output(const WrongOutput& output) {
  const Element element = output.buffers[output.index].element;
  if (output.test.values == Values::kReals && element == Element::kFloat) {
    return compare_reals(output);
  }
  const std::vector<uint32_t>& expected = output.expected[output.index];
  return find_mismatch(expected.size(), [&](size_t i) {
    return same_value(element, output.actual[i], expected[i]);
  });
}

std::string show(uint32_t word, Element element, Values values) {
  if (element == Element::kFloat) {
    const auto value = std::bit_cast<float>(word);
    return std::isnan(value) ? "NaN" : fmt::format("{}", value);
  }
  if (values == Values::kFunctions) return fmt::format("{:#010x}", word);
  return fmt::format("{}", static_cast<int32_t>(word));
}

Finding report_output(const WrongOutput& wrong, size_t count) {
  const Buffer& buffer = wrong.buffers[wrong.index];
  const uint32_t actual = wrong.actual[wrong.first_wrong];
  const uint32_t expected = wrong.expected[wrong.index][wrong.first_wrong];
  std::string message = fmt::format(
      "{}[{}] {}, expected {}", buffer.name, wrong.first_wrong,
      actual == kPoisonWord ? "was never written"
                            : fmt::format("is {}", show(actual, buffer.element, wrong.test.values)),
      show(expected, buffer.element, wrong.test.values));
  if (buffer.count > 1) {
    message +=
        fmt::format("; {} of {} values {} wrong", count, buffer.count, count == 1 ? "is" : "are");
  }
  const Diagnosis diagnosis = diagnose(wrong);
  return {.kind = Kind::kWrongResult,
          .message = message,
          .explanation = diagnosis.explanation,
          .see = diagnosis.see,
          .where = describe(wrong.test)};
}

Finding report_input(const Case& test, const Buffer& buffer, const std::vector<uint32_t>& before,
                     Words after) {
  const Mismatch changed =
      find_mismatch(before.size(), [&](size_t i) { return after[i] == before[i]; });
  return {.kind = Kind::kWrongResult,
          .message = fmt::format(
              "the input {}[{}] was changed from {} to {}; {} of {} values changed", buffer.name,
              changed.first, show(before[changed.first], buffer.element, test.values),
              show(after[changed.first], buffer.element, test.values), changed.count, buffer.count),
          .explanation =
              "The caller still needs its input. Keep partial results in registers, "
              "shared memory or scratch.",
          .where = describe(test)};
}

}  // namespace

CaseData::CaseData(const Reference& reference, const Case& test, uint64_t seed)
    : reference_(reference), test_(test), buffers_(reference.buffers(test)) {
  Random seeds(seed ^ scramble(uint64_t{4} * test.n + static_cast<int>(test.values)));
  for (const Buffer& buffer : buffers_) {
    const bool kept = buffer.role == Role::kInput || buffer.role == Role::kOutput;
    std::vector<uint32_t>& words = contents_.emplace_back(kept ? buffer.count : 0);
    if (buffer.role == Role::kInput) {
      fill_with_values(std::as_writable_bytes(std::span(words)), buffer.element, test.values,
                       seeds.next());
    }
  }
  reference_.compute(test_, contents_);
}

void CaseData::fill(size_t index, std::span<std::byte> bytes) const {
  if (buffers_.at(index).role != Role::kInput) return fill_with_poison(bytes);
  const std::span<const std::byte> input = std::as_bytes(std::span(contents_[index]));
  std::copy_n(input.begin(), std::min(input.size(), bytes.size()), bytes.begin());
}

std::vector<CaseData::Change> CaseData::redraw_some(uint64_t seed) {
  constexpr size_t kRedrawn = 16384;
  Random random(seed);
  std::vector<Change> changes;
  std::vector<uint32_t> fresh(kRedrawn);
  for (size_t index = 0; index < buffers_.size(); ++index) {
    if (buffers_[index].role != Role::kInput || contents_[index].empty()) continue;
    fill_with_values(std::as_writable_bytes(std::span(fresh)), buffers_[index].element,
                     test_.values, random.next());
    for (const uint32_t word : fresh) {
      const size_t element = random.below(contents_[index].size());
      contents_[index][element] = word;
      changes.push_back({index, element, word});
    }
  }
  reference_.compute(test_, contents_);
  return changes;
}

std::optional<Finding> CaseData::judge(const std::vector<std::span<const std::byte>>& after) const {
  // Inputs first: a changed one may be the very reason that an output is wrong.
  for (const Role role : {Role::kInput, Role::kOutput}) {
    for (size_t index = 0; index < std::min(buffers_.size(), after.size()); ++index) {
      const std::span<const std::byte> bytes = after[index];
      if (buffers_[index].role != role || bytes.empty()) continue;
      if (bytes.size() != contents_[index].size() * kElementBytes) {
        throw Fault(fmt::format("buffer {} came back at another size", buffers_[index].name));
      }
      if (std::memcmp(bytes.data(), contents_[index].data(), bytes.size()) == 0) continue;
      if (role == Role::kInput) {
        return report_input(test_, buffers_[index], contents_[index], Words(bytes));
      }

      WrongOutput output{reference_, test_, buffers_, contents_, index, Words(bytes), 0};
      const Mismatch mismatch = compare_output(output);
      output.first_wrong = mismatch.first;
      if (mismatch.count > 0) return report_output(output, mismatch.count);
    }
  }
  return std::nullopt;
}

}  // namespace warplab
