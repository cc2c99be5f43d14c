// The SIMD operations for WebAssembly: four lanes of 32 bits. wide.h says what each operation does.
#ifndef BP_ENGINE_CPU_SIMD_WASM_H
#define BP_ENGINE_CPU_SIMD_WASM_H

#include <wasm_simd128.h>

#define WIDE_KERNELS bp_kernels_wasm
#define WIDE_SIMD BP_SIMD_WASM
enum { LANES = 4 };

typedef uint32_t wide_int __attribute__((vector_size(16)));
typedef float wide_float __attribute__((vector_size(16)));

static inline wide_int wide_round(wide_float a)
{
    return (wide_int)wasm_i32x4_trunc_sat_f32x4(wasm_f32x4_nearest((v128_t)a));
}

static inline wide_float wide_to_float(wide_int a)
{
    return (wide_float)wasm_f32x4_convert_i32x4((v128_t)a);
}

static inline wide_int wide_min(wide_int a, wide_int b)
{
    return (wide_int)wasm_u32x4_min((v128_t)a, (v128_t)b);
}

// pmax is used because it is one instruction on x86, whereas the maximum that propagates NaN takes eight.
static inline wide_float wide_max_float(wide_float a, wide_float b)
{
    return (wide_float)wasm_f32x4_pmax((v128_t)a, (v128_t)b);
}

static inline uint32_t wide_signs(wide_int a)
{
    return (uint32_t)wasm_i32x4_bitmask((v128_t)a);
}

static inline uint32_t wide_min_lane(wide_int a)
{
    wide_int pairs = wide_min(a, __builtin_shufflevector(a, a, 2, 3, 0, 1));
    return pairs[0] < pairs[1] ? pairs[0] : pairs[1];
}

static inline wide_int wide_coarse_subtract(wide_int a, wide_int b)
{
    return (wide_int)wasm_i16x8_sub((v128_t)a, (v128_t)b);
}

static inline wide_int wide_coarse_length_squared(wide_int a)
{
    return (wide_int)wasm_i32x4_dot_i16x8((v128_t)a, (v128_t)a);
}

static inline wide_int wide_coarse_max_abs(wide_int maximum, wide_int a)
{
    return (wide_int)wasm_u16x8_max((v128_t)maximum, wasm_i16x8_abs((v128_t)a));
}

#endif
