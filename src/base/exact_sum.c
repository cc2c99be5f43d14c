#include "base/exact_sum.h"

#include <stdbool.h>

// Leaves each bin but the last within half a digit of zero, a form that depends on the total alone.
static void carry(bp_exact_sum *sum)
{
    const int64_t base = (int64_t)1 << 32;
    for (int bin = 0; bin < BP_EXACT_SUM_BINS - 1; bin++) {
        int64_t digit = (int32_t)(uint32_t)sum->bins[bin];
        sum->bins[bin + 1] += (sum->bins[bin] - digit) / base;
        sum->bins[bin] = digit;
    }
}

void bp_exact_sum_drain(bp_exact_sum *sum, bp_exact_sum *part)
{
    const int64_t roomy = (int64_t)1 << 48;
    bool full = false;
    for (int bin = 0; bin < BP_EXACT_SUM_BINS; bin++)
        if (part->bins[bin]) { // most are empty, and a write would take their line from the thread that owns them
            sum->bins[bin] += part->bins[bin];
            part->bins[bin] = 0;
            full |= sum->bins[bin] > roomy || sum->bins[bin] < -roomy;
        }
    if (full)
        carry(sum);
}

double bp_exact_sum_value(const bp_exact_sum *sum)
{
    _Static_assert(BP_EXACT_SUM_LOWEST_POWER == -352, "the first weight below");
    bp_exact_sum carried = *sum;
    carry(&carried);
    double value = 0;
    double weight = 0x1p-352;
    for (int bin = 0; bin < BP_EXACT_SUM_BINS; bin++) {
        value += (double)carried.bins[bin] * weight;
        weight *= 0x1p32;
    }
    return value;
}
