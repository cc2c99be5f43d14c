// Sums that do not depend on the order of their terms. A double is cut into 32-bit digits of one long fixed-point
// number, and each digit is added to its own 64-bit bin, so nothing is ever rounded and 2^31 terms need no carry.
#ifndef BP_BASE_EXACT_SUM_H
#define BP_BASE_EXACT_SUM_H

#include "base/portable.h"

// Only terms from 2^-300 up to 2^400 count, and the engine's limits keep every term far below the second.
enum { BP_EXACT_SUM_BINS = 24, BP_EXACT_SUM_LOWEST_POWER = -352 };

typedef struct bp_exact_sum {
    int64_t bins[BP_EXACT_SUM_BINS];
} bp_exact_sum;

// A term, as what it adds to three bins in a row.
typedef struct bp_exact_term {
    uint32_t bin;
    int64_t digits[3];
} bp_exact_term;

static inline uint64_t bp_exact_sum_bits(double value)
{
    union {
        double real;
        uint64_t bits;
    } both = {value};
    return both.bits;
}

static inline bp_exact_term bp_exact_sum_split(double term)
{
    uint64_t bits = bp_exact_sum_bits(term);
    uint32_t place = (uint32_t)(bits >> 52 & 0x7ff) - (1075 + BP_EXACT_SUM_LOWEST_POWER); // of the last digit
    if (place >= 300 + 400)
        return (bp_exact_term){0};
    uint64_t digits = (bits & 0xfffffffffffffU) | (uint64_t)1 << 52;
    uint64_t above = digits >> (32 - place % 32);
    int64_t sign = bits >> 63 ? -1 : 1;
    return (bp_exact_term){
        place / 32, {sign * (uint32_t)(digits << place % 32), sign * (uint32_t)above, sign * (int64_t)(above >> 32)}};
}

static inline void bp_exact_sum_add(bp_exact_sum *sum, double term)
{
    bp_exact_term split = bp_exact_sum_split(term);
    for (uint32_t digit = 0; digit < 3; digit++)
        sum->bins[split.bin + digit] += split.digits[digit];
}

// Adds a whole number of units of 2^power, which must be at least the lowest power.
static inline void bp_exact_sum_add_units(bp_exact_sum *sum, int64_t units, int32_t power)
{
    uint32_t place = (uint32_t)(power - BP_EXACT_SUM_LOWEST_POWER);
    int64_t above = units >> (32 - place % 32);
    sum->bins[place / 32] += (uint32_t)((uint64_t)units << place % 32);
    sum->bins[place / 32 + 1] += (uint32_t)above;
    sum->bins[place / 32 + 2] += above >> 32;
}

// Adds up to 4096 terms, which it leaves spoilt, in loops that vectorise. It takes 50 bits at a time, from the
// highest. Adding a number whose last bit is worth one unit rounds a term to those units, and leaves their count in the
// low bits. What was rounded off is exact, and goes on to the next round. `kept` has all ones for each term that
// counts, or is NULL.
static inline void bp_exact_sum_add_many(bp_exact_sum *sum, double *terms, const uint32_t *kept, size_t count)
{
    int64_t largest = 0; // doubles that are not negative are in the same order as their bits
    for (size_t i = 0; i < count; i++) {
        bool counts = (fabs(terms[i]) >= 0x1p-300) & (fabs(terms[i]) < 0x1p400); // as the split has it
        counts &= !kept || kept[i];
        terms[i] = counts ? terms[i] : 0;
        int64_t size = (int64_t)bp_exact_sum_bits(fabs(terms[i]));
        largest = size > largest ? size : largest;
    }
    int32_t power = (int32_t)(largest >> 52) - 1022;
    for (uint64_t left = (uint64_t)largest; left;) {
        power = power - 50 > BP_EXACT_SUM_LOWEST_POWER ? power - 50 : BP_EXACT_SUM_LOWEST_POWER;
        union {
            uint64_t bits;
            double real;
        } rounder = {(uint64_t)(1075 + power) << 52 | (uint64_t)1 << 51};
        uint64_t units = 0;
        left = 0;
        for (size_t i = 0; i < count; i++) {
            double rounded = terms[i] + rounder.real;
            terms[i] -= rounded - rounder.real;
            units += bp_exact_sum_bits(rounded);
            left |= bp_exact_sum_bits(terms[i]);
        }
        bp_exact_sum_add_units(sum, (int64_t)(units - count * rounder.bits), power);
    }
}

// Adds up to 256 finite floats, of which `largest` is the largest in size. Their 24 bits nearly always fit in one
// round of the above.
static inline void bp_exact_sum_add_floats(bp_exact_sum *sum, const float *terms, size_t count, float largest)
{
    if (largest == 0)
        return;
    int32_t power = (int32_t)(bp_exact_sum_bits(largest) >> 52) - 1022 - 50;
    union {
        uint64_t bits;
        double real;
    } rounder = {(uint64_t)(1075 + power) << 52 | (uint64_t)1 << 51};
    uint64_t units = 0;
    uint64_t inexact = 0;
    for (size_t i = 0; i < count; i++) {
        double rounded = terms[i] + rounder.real;
        units += bp_exact_sum_bits(rounded);
        inexact |= bp_exact_sum_bits(rounded - rounder.real - terms[i]);
    }
    bp_exact_sum_add_units(sum, (int64_t)(units - count * rounder.bits), power);
    if (!inexact)
        return;
    double rest[256];
    for (size_t i = 0; i < count; i++)
        rest[i] = terms[i] - (terms[i] + rounder.real - rounder.real);
    bp_exact_sum_add_many(sum, rest, NULL, count);
}

// Adds `part` to `sum`, and empties it. It carries when it must, so a sum may take any number of parts.
void bp_exact_sum_drain(bp_exact_sum *sum, bp_exact_sum *part);

double bp_exact_sum_value(const bp_exact_sum *sum);

#endif
