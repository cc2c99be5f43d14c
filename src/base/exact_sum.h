// Sums that do not depend on the order of their terms. A double is cut into 32-bit digits of one long fixed-point
// number, and each digit is added to its own 64-bit bin, so nothing is ever rounded and 2^31 terms need no carry.
#ifndef BP_BASE_EXACT_SUM_H
#define BP_BASE_EXACT_SUM_H

#include <stdint.h>
#include <string.h>

// The bins span 2^-352 to 2^416, which the engine's limits keep every term far inside. Smaller terms count as zero.
enum { BP_EXACT_SUM_BINS = 24, BP_EXACT_SUM_LOWEST_POWER = -352 };

typedef struct bp_exact_sum {
    int64_t bins[BP_EXACT_SUM_BINS];
} bp_exact_sum;

static inline void bp_exact_sum_add(bp_exact_sum *sum, double term)
{
    uint64_t bits = 0;
    memcpy(&bits, &term, sizeof bits);
    uint32_t place = (uint32_t)(bits >> 52 & 0x7ff) - (1075 + BP_EXACT_SUM_LOWEST_POWER); // of the last digit
    if (place >= 32 * (BP_EXACT_SUM_BINS - 2))
        return;
    uint64_t digits = (bits & 0xfffffffffffffU) | (uint64_t)1 << 52;
    uint64_t above = digits >> (32 - place % 32);
    int64_t sign = bits >> 63 ? -1 : 1;
    int64_t *bins = sum->bins + place / 32;
    bins[0] += sign * (uint32_t)(digits << place % 32);
    bins[1] += sign * (uint32_t)above;
    bins[2] += sign * (int64_t)(above >> 32);
}

// Adds `part` to `sum`, and empties it. It carries when it must, so a sum may take any number of parts.
void bp_exact_sum_drain(bp_exact_sum *sum, bp_exact_sum *part);

double bp_exact_sum_value(const bp_exact_sum *sum);

#endif
