#include "course/cases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <random>
#include <set>

#include "system/random.hpp"

namespace warplab {
namespace {

// Beyond this size the error bound on real floats is wide enough to hide a dropped element.
constexpr int kLargestRealCase = 1025;

bool is_prime(int number) {
  for (int divisor = 2; divisor * divisor <= number; ++divisor) {
    if (number % divisor == 0) return false;
  }
  return true;
}

int draw_prime(uint64_t seed) {
  int number = 1000 + static_cast<int>(Random(seed).below(4000));
  while (!is_prime(number)) ++number;
  return number;
}

// The middle and the largest of the small sizes.
std::set<int> sizes_for_reals(const std::set<int>& sizes) {
  const std::vector<int> small(sizes.begin(), sizes.upper_bound(kLargestRealCase));
  if (small.empty()) return {};
  return {small[(small.size() - 1) / 2], small.back()};
}

std::string_view describe(Values values) {
  constexpr std::array<std::string_view, 4> kNames = {
      "small integers", "values of +1 and -1", "real numbers", "an operator that does not commute"};
  return kNames.at(static_cast<size_t>(values));
}

uint32_t word_for(int value, Element element) {
  return element == Element::kFloat ? std::bit_cast<uint32_t>(static_cast<float>(value))
                                    : static_cast<uint32_t>(value);
}

// Makes each word from `kBits` random bits, so that one draw serves several.
template <int kBits, typename MakeWord>
void fill_words(std::span<std::byte> bytes, uint64_t seed, MakeWord make_word) {
  Random random(seed);
  std::array<uint32_t, 64 / kBits> words;
  const auto draw = [&] {
    const uint64_t bits = random.next();
#pragma GCC unroll 16
    for (size_t i = 0; i < words.size(); ++i) {
      words[i] = make_word(static_cast<uint32_t>(bits >> i * kBits & ((1ULL << kBits) - 1)));
    }
  };
  for (; bytes.size() >= sizeof words; bytes = bytes.subspan(sizeof words)) {
    draw();
    std::memcpy(bytes.data(), words.data(), sizeof words);
  }
  draw();
  std::copy_n(std::as_bytes(std::span(words)).begin(), bytes.size(), bytes.begin());
}

void fill_from_choices(std::span<std::byte> bytes, Element element, uint64_t seed,
                       const std::vector<int>& choices) {
  std::array<uint32_t, 16> table;
  for (size_t i = 0; i < table.size(); ++i)
    table[i] = word_for(choices[i % choices.size()], element);
  fill_words<4>(bytes, seed, [&](uint32_t bits) { return table[bits]; });
}

}  // namespace

uint64_t fresh_seed() { return std::random_device{}() % 1'000'000; }

std::vector<Case> plan_cases(const Lab& lab, int warp_size, uint64_t seed) {
  const std::set<int> sizes(lab.sizes.begin(), lab.sizes.end());
  std::vector<Case> cases;
  for (const Values values : lab.values) {
    std::set<int> chosen = values == Values::kReals ? sizes_for_reals(sizes) : sizes;
    if (values == lab.values.front()) chosen.insert(draw_prime(seed));
    for (const int n : chosen) cases.push_back({n, values, warp_size, false});
  }
  std::stable_sort(cases.begin(), cases.end(),
                   [](const Case& a, const Case& b) { return a.n < b.n; });
  return cases;
}

Case full_size_case(const Lab& lab, int warp_size) {
  const bool sums = std::count(lab.values.begin(), lab.values.end(), Values::kIntegers) > 0;
  const bool functions = std::count(lab.values.begin(), lab.values.end(), Values::kFunctions) > 0;
  return {lab.full_size, functions && !sums ? Values::kFunctions : Values::kSigns, warp_size, true};
}

Values most_telling_values(const Lab& lab) {
  const bool functions = std::count(lab.values.begin(), lab.values.end(), Values::kFunctions) > 0;
  return functions ? Values::kFunctions : Values::kIntegers;
}

std::vector<Case> full_size_cases(const Lab& lab, int warp_size) {
  std::vector<Case> cases = {full_size_case(lab, warp_size)};
  if (most_telling_values(lab) == Values::kFunctions && cases[0].values != Values::kFunctions)
    cases.push_back({lab.full_size, Values::kFunctions, warp_size, false});
  return cases;
}

std::string describe(const Case& test) {
  return fmt::format("n = {}, {}", test.n, describe(test.values));
}

uint64_t bytes_needed(const std::vector<Buffer>& buffers) {
  uint64_t bytes = 0;
  for (const Buffer& buffer : buffers) {
    if (buffer.role == Role::kInput || buffer.role == Role::kOutput) {
      bytes += buffer.count * kElementBytes;
    }
  }
  return bytes;
}

void fill_with_values(std::span<std::byte> bytes, Element element, Values values, uint64_t seed) {
  if (values == Values::kSigns) {
    fill_from_choices(bytes, element, seed, {-1, 1});
  } else if (values == Values::kFunctions) {
    // An odd scale loses nothing of what came before, so every operand shows in the result.
    fill_words<32>(bytes, seed, [](uint32_t bits) { return bits | 1U << 16; });
  } else if (values == Values::kReals && element == Element::kFloat) {
    fill_words<32>(bytes, seed, [](uint32_t bits) {
      return std::bit_cast<uint32_t>(static_cast<float>(static_cast<int32_t>(bits)) * 0x1p-31F);
    });
  } else {
    fill_from_choices(bytes, element, seed, {-4, -3, -2, -1, 1, 2, 3, 4});
  }
}

void fill_with_poison(std::span<std::byte> bytes) {
  fill_words<4>(bytes, 0, [](uint32_t) { return kPoisonWord; });
}

}  // namespace warplab
