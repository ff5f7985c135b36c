#include "course/case_data.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "base/fault.hpp"

namespace warplab {
namespace {

// For an estimate, this many elements of a repeatable input are filled, and then repeated.
constexpr uint64_t kRepeatedElements = 1 << 18;

constexpr uint64_t kWidthStep = uint64_t{1} << 32;  // more than a lab has cases

size_t hash_of(std::span<const std::byte> bytes) {
  return std::hash<std::string_view>{}({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

// Gives a lab's cases.cpp its buffers by name, and checks that it asks for them as it listed them.
class NamedBuffers final : public problem::Data {
 public:
  explicit NamedBuffers(const std::vector<Buffer>& buffers) : buffers_(buffers) {}

  BufferViews before;
  BufferViews after;

 private:
  problem::Span<char> find(const char* name, int element_bytes, bool after_call) const override {
    const auto misuse = [&](std::string_view why) {
      return Fault(fmt::format("it asks for the {} '{}', but {}", after_call ? "output" : "input",
                               name, why));
    };
    if (std::ranges::count(buffers_, name, &Buffer::name) != 1)
      throw misuse("does not list exactly one buffer of that name");
    const auto buffer = std::ranges::find(buffers_, name, &Buffer::name);
    if (buffer->role != Role::kInOut && buffer->role != (after_call ? Role::kOutput : Role::kInput))
      throw misuse("lists that buffer in another role");
    if (std::cmp_not_equal(buffer->element_bytes, element_bytes))
      throw misuse("lists that buffer with elements of another size");
    if (after_call && after.empty()) throw misuse("there has been no call yet");

    const std::span<const std::byte> bytes =
        (after_call ? after : before)[buffer - buffers_.begin()];
    return {const_cast<char*>(reinterpret_cast<const char*>(bytes.data())), std::ssize(bytes)};
  }

  const std::vector<Buffer>& buffers_;
};

class RecordedVerdict final : public problem::Verdict {
 public:
  void wrong(const char* message) override {
    if (!std::exchange(is_wrong_, true)) result_.finding.message = message;
  }
  void advise(const char* advice, Section see) override {
    if (has_advice()) return;
    result_.finding.explanation = advice;
    result_.finding.see = see;
  }
  void suggest(const char* cause) override {
    if (result_.suggestion.empty()) result_.suggestion = cause;
  }
  bool is_wrong() const override { return is_wrong_; }
  bool has_advice() const override { return !result_.finding.explanation.empty(); }

  WrongResult result_for(const Case& test) {
    result_.finding.where = describe(test);
    return result_;
  }

 private:
  bool is_wrong_ = false;
  WrongResult result_{{.kind = Kind::kWrongResult}};
};

}  // namespace

// wmemset is the C library's fast fill for 32-bit words. The pages have room for a whole last word.
void CaseData::poison_outputs() const {
  static_assert(sizeof(wchar_t) == sizeof problem::kPoisonWord);
  for (size_t i = 0; i < buffers_.size(); ++i) {
    if (buffers_[i].is_filled()) continue;
    wmemset(memory_[i].as<wchar_t>(), static_cast<wchar_t>(problem::kPoisonWord),
            (buffers_[i].bytes + sizeof(wchar_t) - 1) / sizeof(wchar_t));
  }
}

void CaseData::prepare_sizes(const Case& test) {
  test_ = test;
  buffers_ = problem_.buffers(test);
  // A Span lets the lab reach one element past its end.
  for (size_t i = 0; i < buffers_.size(); ++i)
    memory_[i].reserve(buffers_[i].bytes + buffers_[i].element_bytes);
}

Call CaseData::call() const {
  Call call{test_.find("n").value_or(0), static_cast<Values>(test_.find("values").value_or(0))};
  for (size_t i = 0; i < test_.parameters.size(); ++i) {
    test_.parameters[i].name.copy(call.parameters[i].name, sizeof Call::Parameter::name - 1);
    call.parameters[i].value = test_.parameters[i].value;
  }
  for (size_t i = 0; i < buffers_.size(); ++i)
    call.host_bytes[i] = buffers_[i].is_on_host ? buffers_[i].bytes : 0;
  return call;
}

bool CaseData::fill(const Case& test, uint64_t seed, bool for_estimate) {
  prepare_sizes(test);
  seed_ = seed;
  NamedBuffers views(buffers_);
  for (size_t i = 0; i < buffers_.size(); ++i) {
    const Buffer& buffer = buffers_[i];
    const uint64_t tile =
        for_estimate && buffer.repeatable ? kRepeatedElements * buffer.element_bytes : buffer.bytes;
    views.before.emplace_back(bytes(i).first(std::min(tile, buffer.bytes)));
  }
  // A lab may leave an in-out buffer as zeros, and an earlier case must not show through.
  for (size_t i = 0; i < buffers_.size(); ++i) {
    if (buffers_[i].role == Role::kInOut) std::ranges::fill(bytes(i), std::byte{0});
  }
  // The widths get different values, so that a wrong answer has to be lucky twice.
  Random random(
      test.is_listed() ? scramble(seed) + test.ordinal + (test.warp_size - 32ULL) * kWidthStep : 0);
  problem_.library().fill_inputs(test, views, random);
  for (const Pattern& pattern : test.patterns) {
    const size_t i = std::ranges::find(buffers_, pattern.buffer, &Buffer::name) - buffers_.begin();
    const problem::Elements& elements = *problem_.form_of(test)->elements_of(pattern.buffer);
    if (!apply(pattern, {bytes(i), buffers_[i].element_bytes, elements})) return false;
  }

  for (size_t i = 0; i < buffers_.size(); ++i) {
    const std::span<const std::byte> filled = views.before[i];
    if (filled.size() < buffers_[i].bytes) memory_[i] = Pages::repeating(filled, memory_[i].size());
    if (for_estimate) continue;
    if (buffers_[i].role == Role::kInput) hashes_[i] = hash_of(filled);
    if (buffers_[i].role == Role::kInOut) originals_[i].assign(filled.begin(), filled.end());
  }
  return true;
}

std::string CaseData::inputs_in_words() const {
  constexpr uint64_t kShort = 12;
  const Form* form = problem_.form_of(test_);
  std::string words;
  for (size_t i = 0; form != nullptr && i < buffers_.size(); ++i) {
    const problem::Elements* elements = form->elements_of(buffers_[i].name);
    if (elements == nullptr) continue;
    const TypedBytes values{bytes(i), buffers_[i].element_bytes, *elements};
    const auto pattern = std::ranges::find(test_.patterns, buffers_[i].name, &Pattern::buffer);
    std::string own;
    if (values.size() <= kShort) {
      for (uint64_t at = 0; at < values.size(); ++at)
        own += (at == 0 ? "" : ", ") + number_text(values[at]);
    } else if (pattern != test_.patterns.end()) {
      own = to_words(*pattern);
    }
    if (!own.empty())
      words += fmt::format("{}`{}` is {}", words.empty() ? "" : "; ", buffers_[i].name, own);
  }
  return words;
}

Finding CaseData::report_changed_input(size_t index, std::span<const std::byte> after) const {
  // Only a hash of each input was kept, so generate the inputs again to find what changed.
  CaseData fresh(problem_);
  fresh.prepare(test_, seed_);
  const Buffer& buffer = buffers_[index];
  const uint64_t size = buffer.element_bytes;
  uint64_t first = 0;
  uint64_t changed = 0;
  for (uint64_t at = 0; at < buffer.bytes; at += size) {
    if (std::memcmp(&after[at], &fresh.bytes(index)[at], size) != 0 && changed++ == 0) first = at;
  }
  return {.kind = Kind::kWrongResult,
          .message = fmt::format("the input {}[{}] was changed; {} of {} values changed",
                                 buffer.name, first / size, changed, buffer.bytes / size),
          .explanation =
              "The caller still needs its input. Keep partial results in registers, shared memory "
              "or scratch.",
          .where = describe(test_)};
}

std::span<const std::byte> CaseData::filled_bytes(size_t index) const {
  if (buffers_[index].role == Role::kInOut) return originals_[index];
  return bytes(index);
}

std::optional<WrongResult> CaseData::judge(const BufferViews& after) const {
  NamedBuffers views(buffers_);
  views.after = after;
  for (size_t i = 0; i < buffers_.size(); ++i) {
    if (buffers_[i].role == Role::kInput && hash_of(after[i]) != hashes_[i])
      return WrongResult{report_changed_input(i, after[i])};
    views.before.push_back(filled_bytes(i));
  }
  RecordedVerdict verdict;
  problem_.library().judge(test_, views, verdict);
  if (!verdict.is_wrong()) return std::nullopt;
  return verdict.result_for(test_);
}

}  // namespace warplab
