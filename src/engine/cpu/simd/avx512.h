// The SIMD operations for AVX-512 on x86-64: sixteen lanes of 32 bits. wide.h says what each operation does.
#ifndef BP_ENGINE_CPU_SIMD_AVX512_H
#define BP_ENGINE_CPU_SIMD_AVX512_H

#include <immintrin.h>
#include <stdint.h>

#define WIDE_KERNELS bp_kernels_avx512
#define WIDE_SIMD BP_SIMD_AVX512
enum { LANES = 16 };

typedef uint32_t wide_int __attribute__((vector_size(64)));
typedef float wide_float __attribute__((vector_size(64)));

static inline wide_int wide_round(wide_float a)
{
    return (wide_int)_mm512_cvtps_epi32(a);
}

static inline wide_float wide_to_float(wide_int a)
{
    return _mm512_cvtepi32_ps((__m512i)a);
}

static inline wide_int wide_min(wide_int a, wide_int b)
{
    return (wide_int)_mm512_min_epu32((__m512i)a, (__m512i)b);
}

static inline wide_float wide_max_float(wide_float a, wide_float b)
{
    return _mm512_max_ps(a, b);
}

static inline uint32_t wide_signs(wide_int a)
{
    return _mm512_movepi32_mask((__m512i)a);
}

static inline uint32_t wide_min_lane(wide_int a)
{
    return _mm512_reduce_min_epu32((__m512i)a);
}

// Replaces the wide_load_shifted of wide.h. Nearly every load of 64 bytes spans two cache lines, so loading one and a
// half vectors and shuffling them costs less than eight separate loads.
#define WIDE_SHUFFLES_SHIFTS
static inline __attribute__((always_inline)) wide_int wide_load_shifted(const void *words, int shift)
{
    __m512i low = _mm512_loadu_si512(words);
    __m512i high = _mm512_castsi256_si512(_mm256_loadu_si256((const void *)((const uint32_t *)words + LANES)));
    const __m512i shifted[] = {low,
                               _mm512_alignr_epi32(high, low, 1),
                               _mm512_alignr_epi32(high, low, 2),
                               _mm512_alignr_epi32(high, low, 3),
                               _mm512_alignr_epi32(high, low, 4),
                               _mm512_alignr_epi32(high, low, 5),
                               _mm512_alignr_epi32(high, low, 6),
                               _mm512_alignr_epi32(high, low, 7)};
    return (wide_int)shifted[shift];
}

static inline wide_int wide_coarse_subtract(wide_int a, wide_int b)
{
    return (wide_int)_mm512_sub_epi16((__m512i)a, (__m512i)b);
}

static inline wide_int wide_coarse_length_squared(wide_int a)
{
    return (wide_int)_mm512_madd_epi16((__m512i)a, (__m512i)a);
}

static inline wide_int wide_coarse_max_abs(wide_int maximum, wide_int a)
{
    return (wide_int)_mm512_max_epu16((__m512i)maximum, _mm512_abs_epi16((__m512i)a));
}

#endif
