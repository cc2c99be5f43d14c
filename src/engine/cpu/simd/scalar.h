// The SIMD operations for plain C, on any processor: one lane of 32 bits. wide.h says what each operation does.
#ifndef BP_ENGINE_CPU_SIMD_SCALAR_H
#define BP_ENGINE_CPU_SIMD_SCALAR_H

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#define WIDE_KERNELS bp_kernels_scalar
#define WIDE_SIMD BP_SIMD_SCALAR
enum { LANES = 1 };

typedef uint32_t wide_int;
typedef float wide_float;

static inline wide_int wide_round(wide_float a)
{
    return fabsf(a) < 0x1p31F ? (uint32_t)lrintf(a) : 0x80000000U;
}

static inline wide_float wide_to_float(wide_int a)
{
    return (float)(int32_t)a;
}

static inline wide_int wide_min(wide_int a, wide_int b)
{
    return a < b ? a : b;
}

static inline wide_float wide_max_float(wide_float a, wide_float b)
{
    return a > b ? a : b;
}

static inline uint32_t wide_signs(wide_int a)
{
    return a >> 31;
}

static inline uint32_t wide_min_lane(wide_int a)
{
    return a;
}

static inline wide_int wide_coarse_subtract(wide_int a, wide_int b)
{
    return ((a - b) & 0xffffU) | ((a & 0xffff0000U) - (b & 0xffff0000U));
}

static inline wide_int wide_coarse_length_squared(wide_int a)
{
    int32_t x = (int16_t)a;
    int32_t y = (int16_t)(a >> 16);
    return (uint32_t)(x * x) + (uint32_t)(y * y);
}

static inline wide_int wide_coarse_max_abs(wide_int maximum, wide_int a)
{
    uint32_t x = (uint32_t)abs((int16_t)a);
    uint32_t y = (uint32_t)abs((int16_t)(a >> 16));
    return (x > (maximum & 0xffffU) ? x : maximum & 0xffffU) | (y > maximum >> 16 ? y : maximum >> 16) << 16;
}

#endif
