// Exact sums of doubles, which therefore do not depend on the order of their terms (a Kulisch accumulator).
//
// A sum is one long fixed-point number in base 2^32. Each digit has a signed 64-bit bin, and bin i counts multiples of
// 2^(BP_EXACT_SUM_LOWEST_POWER + 32 i). A term's 53 bits span at most three digits, and each digit is added to its bin
// with no carry, so a sum can take 2^31 terms before a bin could overflow. Nothing is rounded until bp_exact_sum_value.
// A zeroed struct is the empty sum.
#ifndef BP_BASE_EXACT_SUM_H
#define BP_BASE_EXACT_SUM_H

#include "base/portable.h"

// Terms whose magnitude is outside [2^-300, 2^400) are ignored, as are NaNs. The last bit of the smallest term is worth
// 2^BP_EXACT_SUM_LOWEST_POWER. The engine's limits keep every term far below 2^400.
enum { BP_EXACT_SUM_BINS = 24, BP_EXACT_SUM_LOWEST_POWER = -352 };

typedef struct bp_exact_sum {
    int64_t bins[BP_EXACT_SUM_BINS];
} bp_exact_sum;

// A term split into the signed digits that it adds to bins `bin` to `bin + 2`.
typedef struct bp_exact_term {
    uint32_t bin;
    int64_t digits[3];
} bp_exact_term;

static inline bp_exact_term bp_exact_sum_split(double term)
{
    uint64_t bits = bp_double_to_bits(term);
    // The term is mantissa * 2^(biased exponent - 1075), so its last bit lies `place` bits above the sum's lowest.
    uint32_t place = (uint32_t)(bits >> 52 & 0x7ff) - (1075 + BP_EXACT_SUM_LOWEST_POWER);
    if (place >= 300 + 400) // this also catches a term that is too small, for which `place` has wrapped round
        return (bp_exact_term){0};
    uint64_t mantissa = (bits & 0xfffffffffffffU) | (uint64_t)1 << 52;
    uint64_t above = mantissa >> (32 - place % 32);
    int64_t sign = bits >> 63 ? -1 : 1;
    return (bp_exact_term){
        place / 32, {sign * (uint32_t)(mantissa << place % 32), sign * (uint32_t)above, sign * (int64_t)(above >> 32)}};
}

static inline void bp_exact_sum_add(bp_exact_sum *sum, double term)
{
    bp_exact_term split = bp_exact_sum_split(term);
    for (uint32_t digit = 0; digit < 3; digit++)
        sum->bins[split.bin + digit] += split.digits[digit];
}

// Adds multiple * 2^power. The power must be at least BP_EXACT_SUM_LOWEST_POWER.
static inline void bp_exact_sum_add_integer(bp_exact_sum *sum, int64_t multiple, int32_t power)
{
    uint32_t place = (uint32_t)(power - BP_EXACT_SUM_LOWEST_POWER);
    int64_t above = multiple >> (32 - place % 32);
    sum->bins[place / 32] += (uint32_t)((uint64_t)multiple << place % 32);
    sum->bins[place / 32 + 1] += (uint32_t)above;
    sum->bins[place / 32 + 2] += above >> 32;
}

// Returns 1.5 * 2^(power + 52), a double whose last bit is worth 2^power. Adding it to a term below 2^(power + 51) in
// magnitude rounds the term to a multiple of 2^power. Subtracting the rounder's bits from the result's bits, as
// integers, then gives that multiple.
static inline double bp_exact_sum_rounder(int32_t power)
{
    return bp_double_from_bits((uint64_t)(1075 + power) << 52 | (uint64_t)1 << 51);
}

// Adds up to 4096 terms in loops that vectorise, and overwrites them. Unless `included` is NULL, a term counts only if
// its entry there is nonzero. Each pass splits off the highest 50 bits that remain of the terms, and adds those up as
// integers. The remainders are exact, and go on to the next pass until all are zero.
static inline void bp_exact_sum_add_many(bp_exact_sum *sum, double *terms, const uint32_t *included, size_t count)
{
    int64_t largest = 0; // the bits of the largest magnitude: non-negative doubles sort as their bits do
    for (size_t i = 0; i < count; i++) {
        bool counts = (fabs(terms[i]) >= 0x1p-300) & (fabs(terms[i]) < 0x1p400); // as in bp_exact_sum_split
        counts &= !included || included[i];
        terms[i] = counts ? terms[i] : 0;
        int64_t size = (int64_t)bp_double_to_bits(fabs(terms[i]));
        largest = size > largest ? size : largest;
    }
    int32_t power = (int32_t)(largest >> 52) - 1022; // every term is below 2^power
    for (uint64_t remaining = (uint64_t)largest; remaining;) {
        power = power - 50 > BP_EXACT_SUM_LOWEST_POWER ? power - 50 : BP_EXACT_SUM_LOWEST_POWER;
        double rounder = bp_exact_sum_rounder(power);
        uint64_t total = 0;
        remaining = 0;
        for (size_t i = 0; i < count; i++) {
            double rounded = terms[i] + rounder;
            terms[i] -= rounded - rounder;
            total += bp_double_to_bits(rounded);
            remaining |= bp_double_to_bits(terms[i]);
        }
        bp_exact_sum_add_integer(sum, (int64_t)(total - count * bp_double_to_bits(rounder)), power);
    }
}

// Adds up to 256 finite floats, whose largest magnitude is `largest`. A float has only 24 bits, so one pass of the
// method above nearly always leaves no remainder.
static inline void bp_exact_sum_add_floats(bp_exact_sum *sum, const float *terms, size_t count, float largest)
{
    if (largest == 0)
        return;
    int32_t power = (int32_t)(bp_double_to_bits(largest) >> 52) - 1022 - 50;
    double rounder = bp_exact_sum_rounder(power);
    uint64_t total = 0;
    uint64_t inexact = 0;
    for (size_t i = 0; i < count; i++) {
        double rounded = terms[i] + rounder;
        total += bp_double_to_bits(rounded);
        inexact |= bp_double_to_bits(rounded - rounder - terms[i]);
    }
    bp_exact_sum_add_integer(sum, (int64_t)(total - count * bp_double_to_bits(rounder)), power);
    if (!inexact)
        return;
    double remainders[256];
    for (size_t i = 0; i < count; i++)
        remainders[i] = terms[i] - (terms[i] + rounder - rounder);
    bp_exact_sum_add_many(sum, remainders, NULL, count);
}

// Adds `part` to `sum`, and resets `part` to zero. Carries are propagated when a bin grows large, so any number of
// parts may be added to one sum.
void bp_exact_sum_drain(bp_exact_sum *sum, bp_exact_sum *part);

// Returns the sum, rounded to a double. Equal sums give equal bits.
double bp_exact_sum_value(const bp_exact_sum *sum);

#endif
