// Lanes of 32 bits, as many as the instruction set has. C's operators work on them, with a plain number standing for
// itself in every lane, so each set supplies only what C cannot say:
//
//   wide_round, wide_to_float   between floats and signed integers; a float out of range gives about +-2^31
//   wide_min, wide_max_float    the first is unsigned
//   wide_signs                  the lanes' top bits, lane 0 lowest
//   wide_least                  the least lane, unsigned
//   wide_point_*                a lane as a point: two signed 16-bit halves, which wrap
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

// For a body that is compiled once for each value of its constant arguments.
#define ALWAYS_INLINE static inline __attribute__((always_inline))

// Before a loop whose rounds do not depend on one another.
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

// The vector that starts `shift` words on, where `shift` is a constant below 8. It may read two vectors at `words`.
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

// A mask has all ones or all zeros in each lane.
static inline wide_int wide_choose(wide_int mask, wide_int set, wide_int clear)
{
    return (set & mask) | (clear & ~mask);
}

static inline wide_float wide_choose_float(wide_int mask, wide_float set, wide_float clear)
{
    wide_int bits = wide_choose(mask, wide_float_bits(set), wide_float_bits(clear));
    return wide_load_float(&bits);
}

static inline wide_int wide_max(wide_int a, wide_int b)
{
    return ~wide_min(~a, ~b);
}

static inline uint32_t wide_most(wide_int a)
{
    return ~wide_least(~a);
}

// Cuts two coordinates to 16 bits each, starting at bit `shift`.
static inline wide_int wide_point(wide_int x, wide_int y, int shift)
{
    return (x >> shift & 0xffffU) | (y << (16 - shift) & 0xffff0000U);
}

// The greatest half of any lane, unsigned.
static inline uint32_t wide_point_most(wide_int a)
{
    return wide_most(wide_max(a, a << 16)) >> 16;
}

// The bits of wide_signs for the first `count` lanes.
static inline uint32_t wide_first(uint32_t count)
{
    return (1U << (count < LANES ? count : LANES)) - 1;
}

// A sign bit for each lane that is not between two bounds, which must not be negative. They may be crossed, as for a
// ball that rounding has made wider than its box, and then both differences can overflow: hence the lane's own sign.
static inline wide_int wide_outside(wide_int a, wide_int low, wide_int high)
{
    return a | (a - low) | (high - a);
}

#endif
