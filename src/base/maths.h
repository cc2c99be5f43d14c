// The C library's log, exp and sin round differently from one machine to the next. These use only operations that IEEE
// 754 defines exactly, so they have the same bits everywhere. All are good to about 1e-15.
#ifndef BP_BASE_MATHS_H
#define BP_BASE_MATHS_H

#include "base/portable.h"

#define BP_PI 3.14159265358979323846
#define BP_LN_2 0.69314718055994530942

enum { BP_DOUBLE_FRACTION_BITS = 52, BP_DOUBLE_BIAS = 1023 };

// For a positive, normal x. With x = 2^exponent (1 + s) / (1 - s), log x = exponent log 2 + 2 (s + s^3/3 + s^5/5 +
// ...), and |s| < 0.172.
static inline double bp_maths_log(double x)
{
    const uint64_t root_half = 0x3fe6a09e667f3bcd;
    union {
        double real;
        uint64_t bits;
    } number = {x};
    int64_t exponent = (int64_t)((number.bits + ((uint64_t)BP_DOUBLE_BIAS << BP_DOUBLE_FRACTION_BITS) - root_half) >>
                                 BP_DOUBLE_FRACTION_BITS) -
                       BP_DOUBLE_BIAS;
    number.bits -= (uint64_t)exponent << BP_DOUBLE_FRACTION_BITS;

    const double inverses[] = {1. / 19, 1. / 17, 1. / 15, 1. / 13, 1. / 11, 1. / 9, 1. / 7, 1. / 5, 1. / 3, 1};
    double s = (number.real - 1) / (number.real + 1);
    double series = 0;
    for (int term = 0; term < (int)(sizeof inverses / sizeof *inverses); term++)
        series = series * (s * s) + inverses[term];
    return (double)(int32_t)exponent * BP_LN_2 + 2 * s * series;
}

// Of an angle in whole turns.
double bp_maths_sine(double turns);

// For x between -700 and 700.
double bp_maths_exp(double x);

// Plain comparisons, which unlike fmin and fmax are compiled in line.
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
