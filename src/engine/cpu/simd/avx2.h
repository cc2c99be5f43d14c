// The SIMD operations for AVX2 on x86-64: eight lanes of 32 bits. wide.h says what each operation does.
#ifndef BP_ENGINE_CPU_SIMD_AVX2_H
#define BP_ENGINE_CPU_SIMD_AVX2_H

#include <immintrin.h>
#include <stdint.h>

#define WIDE_KERNELS bp_kernels_avx2
#define WIDE_SIMD BP_SIMD_AVX2
enum { LANES = 8 };

typedef uint32_t wide_int __attribute__((vector_size(32)));
typedef float wide_float __attribute__((vector_size(32)));

static inline wide_int wide_round(wide_float a)
{
    return (wide_int)_mm256_cvtps_epi32(a);
}

static inline wide_float wide_to_float(wide_int a)
{
    return _mm256_cvtepi32_ps((__m256i)a);
}

static inline wide_int wide_min(wide_int a, wide_int b)
{
    return (wide_int)_mm256_min_epu32((__m256i)a, (__m256i)b);
}

static inline wide_float wide_max_float(wide_float a, wide_float b)
{
    return _mm256_max_ps(a, b);
}

static inline uint32_t wide_signs(wide_int a)
{
    return (uint32_t)_mm256_movemask_ps((__m256)a);
}

static inline uint32_t wide_min_lane(wide_int a)
{
    __m128i four = _mm_min_epu32(_mm256_castsi256_si128((__m256i)a), _mm256_extracti128_si256((__m256i)a, 1));
    // Each shuffle swaps lanes within the vector: 0x4e the two halves, and 0xb1 the two lanes of each half.
    __m128i two = _mm_min_epu32(four, _mm_shuffle_epi32(four, 0x4e));
    return (uint32_t)_mm_cvtsi128_si32(_mm_min_epu32(two, _mm_shuffle_epi32(two, 0xb1)));
}

static inline wide_int wide_coarse_subtract(wide_int a, wide_int b)
{
    return (wide_int)_mm256_sub_epi16((__m256i)a, (__m256i)b);
}

static inline wide_int wide_coarse_length_squared(wide_int a)
{
    return (wide_int)_mm256_madd_epi16((__m256i)a, (__m256i)a);
}

static inline wide_int wide_coarse_max_abs(wide_int maximum, wide_int a)
{
    return (wide_int)_mm256_max_epu16((__m256i)maximum, _mm256_abs_epi16((__m256i)a));
}

#endif
