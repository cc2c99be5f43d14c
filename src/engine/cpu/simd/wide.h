// The portable SIMD layer in which the kernels are written. A wide_int or a wide_float is a vector of LANES values of
// 32 bits, as many as the instruction set holds; wide_int is unsigned. C's operators work on them lane by lane, and a
// plain number stands for itself in every lane. The build defines BP_SIMD_SET_<SET> to choose one of the headers below,
// which supplies only the operations that C has no operator for:
//
//   wide_round                   floats to the nearest signed integers; one out of range gives about +-2^31
//   wide_to_float                signed integers to floats
//   wide_min, wide_max_float     lane by lane
//   wide_signs                   an integer with the sign bit of each lane, lane 0 lowest (movemask)
//   wide_min_lane                the least of all lanes
//
// Three more treat a lane as a coarse position (cpu/grid.h), which is two signed 16-bit halves:
//
//   wide_coarse_subtract         half by half, wrapping round
//   wide_coarse_length_squared   the sum of the squares of the two halves
//   wide_coarse_max_abs          max(first, |second|), half by half
#ifndef BP_ENGINE_CPU_SIMD_WIDE_H
#define BP_ENGINE_CPU_SIMD_WIDE_H

#include <stdint.h>
#include <string.h>

#if defined(BP_SIMD_SET_AVX512)
#include "engine/cpu/simd/avx512.h"
#elif defined(BP_SIMD_SET_AVX2)
#include "engine/cpu/simd/avx2.h"
#elif defined(BP_SIMD_SET_NEON)
#include "engine/cpu/simd/neon.h"
#elif defined(BP_SIMD_SET_WASM)
#include "engine/cpu/simd/wasm.h"
#else
#include "engine/cpu/simd/scalar.h"
#endif

// Marks a function that is to be compiled separately for each value of its constant arguments.
#define ALWAYS_INLINE static inline __attribute__((always_inline))

// Tells the compiler that the iterations of the next loop do not depend on one another, so that it vectorises them.
#ifdef __clang__
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

static inline wide_int wide_load(const void *words)
{
    wide_int lanes;
    memcpy(&lanes, words, sizeof lanes);
    return lanes;
}

// Loads the vector that starts `shift` words on, where `shift` is a constant below 8. It may read two whole vectors.
#ifndef WIDE_SHUFFLES_SHIFTS
static inline wide_int wide_load_shifted(const void *words, int shift)
{
    return wide_load((const uint32_t *)words + shift);
}
#endif

static inline wide_float wide_load_float(const void *words)
{
    wide_float lanes;
    memcpy(&lanes, words, sizeof lanes);
    return lanes;
}

static inline void wide_store(void *words, wide_int lanes)
{
    memcpy(words, &lanes, sizeof lanes);
}

static inline void wide_store_float(void *words, wide_float lanes)
{
    memcpy(words, &lanes, sizeof lanes);
}

static inline wide_int wide_splat(uint32_t value)
{
    return (wide_int){0} + value;
}

static inline wide_int wide_float_bits(wide_float lanes)
{
    return wide_load(&lanes);
}

// Chooses lane by lane. Each lane of the mask must be all ones or all zeros.
static inline wide_int wide_select(wide_int mask, wide_int if_set, wide_int if_clear)
{
    return (if_set & mask) | (if_clear & ~mask);
}

static inline wide_float wide_select_float(wide_int mask, wide_float if_set, wide_float if_clear)
{
    wide_int bits = wide_select(mask, wide_float_bits(if_set), wide_float_bits(if_clear));
    return wide_load_float(&bits);
}

// Complementing unsigned numbers reverses their order, so these two maxima need no instructions of their own.
static inline wide_int wide_max(wide_int a, wide_int b)
{
    return ~wide_min(~a, ~b);
}

static inline uint32_t wide_max_lane(wide_int a)
{
    return ~wide_min_lane(~a);
}

// Does what bp_grid_coarse does, in each lane.
static inline wide_int wide_coarse(wide_int x, wide_int y, int shift)
{
    return (x >> shift & 0xffffU) | (y << (16 - shift) & 0xffff0000U);
}

// Returns the greatest 16-bit half of any lane, unsigned.
static inline uint32_t wide_coarse_max_half(wide_int a)
{
    return wide_max_lane(wide_max(a, a << 16)) >> 16;
}

// Returns a bit for each of the first `count` lanes, in the form that wide_signs gives.
static inline uint32_t wide_first_lanes(uint32_t count)
{
    return (1U << (count < LANES ? count : LANES)) - 1;
}

// Sets the sign bit of each lane that is not between two bounds, which must not be negative. `low` may exceed `high`,
// as for a ball that rounding has made wider than its box. Both differences can then overflow, so the sign of `a`
// itself is included.
static inline wide_int wide_outside(wide_int a, wide_int low, wide_int high)
{
    return a | (a - low) | (high - a);
}

#endif
