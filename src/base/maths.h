// Repeatable elementary functions, with pi, min, max and clamp. The C library's log, exp and sin round differently from
// one machine to the next. The versions here use only operations that IEEE 754 defines exactly, so they give the same
// bits everywhere. All are accurate to about 1e-15.
#ifndef BP_BASE_MATHS_H
#define BP_BASE_MATHS_H

#include "base/portable.h"

#define BP_PI 3.14159265358979323846
#define BP_LN_2 0.69314718055994530942

enum { BP_DOUBLE_FRACTION_BITS = 52, BP_DOUBLE_BIAS = 1023 };

// Returns the natural logarithm of a positive, normal x. It writes x as 2^exponent m, with m between sqrt(1/2) and
// sqrt(2). Then log m = 2 (s + s^3/3 + s^5/5 + ...), where s = (m - 1) / (m + 1) and |s| < 0.172.
static inline double bp_maths_log(double x)
{
    const uint64_t one = 0x3ff0000000000000, root_half = 0x3fe6a09e667f3bcd; // the bits of 1 and of sqrt(1/2)
    uint64_t bits = bp_double_to_bits(x);
    // Adding (one - root_half) carries into the exponent field exactly when the significand is at least sqrt(2).
    int64_t exponent = (int64_t)((bits + one - root_half) >> BP_DOUBLE_FRACTION_BITS) - BP_DOUBLE_BIAS;
    double m = bp_double_from_bits(bits - ((uint64_t)exponent << BP_DOUBLE_FRACTION_BITS));

    const double inverses[] = {1. / 19, 1. / 17, 1. / 15, 1. / 13, 1. / 11, 1. / 9, 1. / 7, 1. / 5, 1. / 3, 1};
    double s = (m - 1) / (m + 1);
    double series = 0;
    for (int term = 0; term < (int)(sizeof inverses / sizeof *inverses); term++)
        series = series * (s * s) + inverses[term];
    return (double)(int32_t)exponent * BP_LN_2 + 2 * s * series;
}

// Returns sin(2 pi turns).
double bp_maths_sine(double turns);

// Returns e^x, for x between -700 and 700.
double bp_maths_exp(double x);

// Unlike fmin and fmax, these compile to a plain comparison. They return `b` if either argument is NaN.
static inline double bp_maths_min(double a, double b)
{
    return a < b ? a : b;
}

static inline double bp_maths_max(double a, double b)
{
    return a > b ? a : b;
}

static inline double bp_maths_clamp(double value, double low, double high)
{
    return bp_maths_min(bp_maths_max(value, low), high);
}

#endif
