// The handlers for AVX2. As in avx512.cpp, only the functions marked here may use it.
#include "simulator/exec/vector_unit.hpp"

#ifdef __x86_64__
#include <immintrin.h>

#include "simulator/exec/vector/make_unit.hpp"

#define WARPLAB_AVX2 gnu::target("avx2,fma,bmi,bmi2,popcnt")

namespace warplab::sim {
namespace {

struct Avx2 {
  template <Body kBody>
  [[WARPLAB_AVX2, gnu::flatten]] static const MicroOp* handler(const MicroOp* op, std::byte* rows,
                                                               Gang& gang) {
    return run_and_continue<kBody>(op, rows, gang);
  }

  template <auto kFunction, class... Arguments>
  [[WARPLAB_AVX2, gnu::flatten, gnu::noinline]] static auto compiled(Arguments... arguments) {
    return std::invoke(kFunction, arguments...);
  }

  [[WARPLAB_AVX2]] static __m256i load(const void* from) {
    return _mm256_loadu_si256(static_cast<const __m256i*>(from));
  }

  [[WARPLAB_AVX2]] static uint32_t equal(__m256i a, __m256i b) {
    return _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(a, b)));
  }

  // All ones in the lanes whose bit is set.
  [[WARPLAB_AVX2]] static __m256i expand(uint32_t lanes) {
    const __m256i bits = load(kLaneBits.data());
    const __m256i set = _mm256_and_si256(_mm256_set1_epi32(static_cast<int>(lanes)), bits);
    return _mm256_cmpeq_epi32(set, bits);
  }

  [[WARPLAB_AVX2]] static uint32_t nonzero(const uint32_t* words) {
    uint32_t zero = 0;
    for (int first = 0; first < kGroupLanes; first += 8)
      zero |= equal(load(words + first), _mm256_setzero_si256()) << first;
    return ~zero;
  }

  [[WARPLAB_AVX2]] static uint32_t lanes_with_low_bit(const uint32_t* words) {
    uint32_t lanes = 0;
    for (int first = 0; first < kGroupLanes; first += 8) {
      const __m256 signs = _mm256_castsi256_ps(_mm256_slli_epi32(load(words + first), 31));
      lanes |= static_cast<uint32_t>(_mm256_movemask_ps(signs)) << first;
    }
    return lanes;
  }

  [[WARPLAB_AVX2]] static void copy(void* to, const void* from, uint32_t lanes) {
    for (int first = 0; first < kGroupLanes; first += 8) {
      const uint32_t some = lanes >> first & 0xff;
      void* place = offset_by_bytes(to, first * 4);
      const void* source = offset_by_bytes(from, first * 4);
      if (some == 0xff) {
        _mm256_storeu_si256(static_cast<__m256i*>(place), load(source));
      } else if (some != 0) {
        _mm256_maskstore_epi32(
            static_cast<int*>(place), expand(some),
            _mm256_maskload_epi32(static_cast<const int*>(source), expand(some)));
      }
    }
  }

  [[WARPLAB_AVX2]] static void gather(uint32_t* to, const std::byte* base, const int32_t* distances,
                                      uint32_t lanes) {
    const __m256i run = load(kLaneBytes.data());
    for (int first = 0; first < kGroupLanes; first += 8) {
      const uint32_t some = lanes >> first & 0xff;
      const __m256i places = load(distances + first);
      const __m256i steps = _mm256_sub_epi32(places, _mm256_set1_epi32(distances[first]));
      __m256i words;
      if ((equal(steps, run) & some) == 0xff) {
        words = load(base + distances[first]);
      } else if ((equal(steps, _mm256_setzero_si256()) & some) == 0xff) {
        words = _mm256_set1_epi32(read_at<int>(base + distances[first]));
      } else {
        words = _mm256_mask_i32gather_epi32(load(to + first), reinterpret_cast<const int*>(base),
                                            places, expand(some), 1);
      }
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(to + first), words);
    }
  }

  [[WARPLAB_AVX2]] static void scatter(std::byte* base, const int32_t* distances,
                                       const uint32_t* from, uint32_t lanes) {
    for (int first = 0; first < kGroupLanes; first += 8) {
      const uint32_t some = lanes >> first & 0xff;
      const __m256i row =
          _mm256_add_epi32(load(kLaneBytes.data()), _mm256_set1_epi32(distances[first]));
      if ((equal(load(distances + first), row) & some) == 0xff)
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(base + distances[first]),
                            load(from + first));
      else
        scatter_lanes(base, distances + first, from + first, some);
    }
  }
};

constexpr VectorUnit kAvx2Unit = make_unit<Avx2>("avx2");

}  // namespace

const VectorUnit* avx2_unit() {
  const bool has_it = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                      __builtin_cpu_supports("bmi2");
  return has_it ? &kAvx2Unit : nullptr;
}

}  // namespace warplab::sim
#else
const warplab::sim::VectorUnit* warplab::sim::avx2_unit() { return nullptr; }
#endif
