// The handlers for AVX-512. Only the functions marked here may use it: a flag for the whole file
// would also reach the inline functions that it shares with the rest of the program.
#include "simulator/exec/vector_unit.hpp"

#ifdef __x86_64__
#include <immintrin.h>

#include "simulator/exec/vector/make_unit.hpp"

#define WARPLAB_AVX512 \
  gnu::target("avx512f,avx512bw,avx512dq,avx512vl,avx512cd,fma,bmi,bmi2,popcnt")

namespace warplab::sim {
namespace {

struct Avx512 {
  template <Body kBody>
  [[WARPLAB_AVX512, gnu::flatten]] static const MicroOp* handler(const MicroOp* op, std::byte* rows,
                                                                 Gang& gang) {
    return run_and_continue<kBody>(op, rows, gang);
  }

  template <auto kFunction, class... Arguments>
  [[WARPLAB_AVX512, gnu::flatten, gnu::noinline]] static auto compiled(Arguments... arguments) {
    return std::invoke(kFunction, arguments...);
  }

  [[WARPLAB_AVX512]] static uint32_t nonzero(const uint32_t* words) {
    const __m512i low = _mm512_loadu_si512(words);
    const __m512i high = _mm512_loadu_si512(words + 16);
    return _mm512_kunpackw(_mm512_test_epi32_mask(high, high), _mm512_test_epi32_mask(low, low));
  }

  [[WARPLAB_AVX512]] static uint32_t lanes_with_low_bit(const uint32_t* words) {
    const __m512i one = _mm512_set1_epi32(1);
    return _mm512_kunpackw(_mm512_test_epi32_mask(_mm512_loadu_si512(words + 16), one),
                           _mm512_test_epi32_mask(_mm512_loadu_si512(words), one));
  }

  [[WARPLAB_AVX512]] static void copy(void* to, const void* from, uint32_t lanes) {
    for (int first = 0; first < kGroupLanes; first += 16) {
      const auto some = static_cast<__mmask16>(lanes >> first);
      _mm512_mask_storeu_epi32(offset_by_bytes(to, first * 4), some,
                               _mm512_maskz_loadu_epi32(some, offset_by_bytes(from, first * 4)));
    }
  }

  // Whether the active ones among 16 lanes lie where a row of words from `start` would put them.
  [[WARPLAB_AVX512]] static bool in_a_row(const int32_t* distances, __mmask16 some, int start) {
    const __m512i row =
        _mm512_add_epi32(_mm512_loadu_si512(kLaneBytes.data()), _mm512_set1_epi32(start));
    return _mm512_mask_cmpneq_epi32_mask(some, _mm512_loadu_si512(distances), row) == 0;
  }

  // In a block of 16 by 16 threads, half a warp often reads one word, or one row of them.
  [[WARPLAB_AVX512]] static void gather(uint32_t* to, const std::byte* base,
                                        const int32_t* distances, uint32_t lanes) {
    for (int first = 0; first < kGroupLanes; first += 16) {
      const auto some = static_cast<__mmask16>(lanes >> first);
      if (some == 0) continue;
      const __m512i places = _mm512_loadu_si512(distances + first);
      const int start = distances[first];
      __m512i words = _mm512_loadu_si512(to + first);
      if (in_a_row(distances + first, some, start))
        words = _mm512_mask_loadu_epi32(words, some, offset_by_bytes(base, start));
      else if (_mm512_mask_cmpneq_epi32_mask(some, places, _mm512_set1_epi32(start)) == 0)
        words = _mm512_mask_set1_epi32(words, some, read_at<int>(base + start));
      else
        words = _mm512_mask_i32gather_epi32(words, some, places, base, 1);
      _mm512_storeu_si512(to + first, words);
    }
  }

  [[WARPLAB_AVX512]] static void scatter(std::byte* base, const int32_t* distances,
                                         const uint32_t* from, uint32_t lanes) {
    for (int first = 0; first < kGroupLanes; first += 16) {
      const auto some = static_cast<__mmask16>(lanes >> first);
      const int start = distances[first];
      if (some != 0 && in_a_row(distances + first, some, start))
        _mm512_mask_storeu_epi32(offset_by_bytes(base, start), some,
                                 _mm512_loadu_si512(from + first));
      else
        scatter_lanes(base, distances + first, from + first, some);
    }
  }
};

constexpr VectorUnit kAvx512Unit = make_unit<Avx512>("avx512");

}  // namespace

const VectorUnit* avx512_unit() {
  const bool has_it = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512cd");
  return has_it && avx2_unit() != nullptr ? &kAvx512Unit : nullptr;
}

}  // namespace warplab::sim
#else
const warplab::sim::VectorUnit* warplab::sim::avx512_unit() { return nullptr; }
#endif
