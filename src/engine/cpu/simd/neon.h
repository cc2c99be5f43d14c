// The SIMD operations for NEON on 64-bit Arm: four lanes of 32 bits. wide.h says what each operation does.
#ifndef BP_ENGINE_CPU_SIMD_NEON_H
#define BP_ENGINE_CPU_SIMD_NEON_H

#include <arm_neon.h>

#define WIDE_KERNELS bp_kernels_neon
#define WIDE_SIMD BP_SIMD_NEON
enum { LANES = 4 };

typedef uint32x4_t wide_int;
typedef float32x4_t wide_float;

static inline wide_int wide_round(wide_float a)
{
    return (wide_int)vcvtnq_s32_f32(a);
}

static inline wide_float wide_to_float(wide_int a)
{
    return vcvtq_f32_s32((int32x4_t)a);
}

static inline wide_int wide_min(wide_int a, wide_int b)
{
    return vminq_u32(a, b);
}

static inline wide_float wide_max_float(wide_float a, wide_float b)
{
    return vmaxq_f32(a, b);
}

static inline uint32_t wide_signs(wide_int a)
{
    return vaddvq_u32(vshlq_u32(a >> 31, (int32x4_t){0, 1, 2, 3}));
}

static inline uint32_t wide_min_lane(wide_int a)
{
    return vminvq_u32(a);
}

static inline wide_int wide_coarse_subtract(wide_int a, wide_int b)
{
    return (wide_int)vsubq_u16((uint16x8_t)a, (uint16x8_t)b);
}

static inline wide_int wide_coarse_length_squared(wide_int a)
{
    int16x8_t halves = (int16x8_t)a;
    return (wide_int)vpaddq_s32(vmull_s16(vget_low_s16(halves), vget_low_s16(halves)), vmull_high_s16(halves, halves));
}

static inline wide_int wide_coarse_max_abs(wide_int maximum, wide_int a)
{
    return (wide_int)vmaxq_u16((uint16x8_t)maximum, (uint16x8_t)vabsq_s16((int16x8_t)a));
}

#endif
