#include "base/maths.h"

#include <stdint.h>
#include <string.h>

#define LN_2 0.69314718055994530942

enum { FRACTION_BITS = 52, BIAS = 1023 };

// With x = 2^exponent (1 + s) / (1 - s), log x = exponent log 2 + 2 (s + s^3/3 + s^5/5 + ...), and |s| < 0.172.
double bp_maths_log(double x)
{
    const uint64_t root_half = 0x3fe6a09e667f3bcd;
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    int64_t exponent = (int64_t)((bits + ((uint64_t)BIAS << FRACTION_BITS) - root_half) >> FRACTION_BITS) - BIAS;
    bits -= (uint64_t)exponent << FRACTION_BITS;
    memcpy(&x, &bits, sizeof x);

    static const double inverses[] = {1. / 19, 1. / 17, 1. / 15, 1. / 13, 1. / 11, 1. / 9, 1. / 7, 1. / 5, 1. / 3, 1};
    double s = (x - 1) / (x + 1);
    double series = 0;
    for (size_t term = 0; term < sizeof inverses / sizeof *inverses; term++)
        series = series * (s * s) + inverses[term];
    return (double)exponent * LN_2 + 2 * s * series;
}

double bp_maths_exp(double x)
{
    int64_t exponent = (int64_t)(x / LN_2 + (x < 0 ? -0.5 : 0.5));
    double rest = x - (double)exponent * LN_2;
    double series = 1;
    for (int term = 14; term > 0; term--)
        series = 1 + series * (rest / term);
    uint64_t bits = (uint64_t)(exponent + BIAS) << FRACTION_BITS;
    double power;
    memcpy(&power, &bits, sizeof power);
    return series * power;
}
