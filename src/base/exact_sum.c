// The operations on exact sums that propagate carries. exact_sum.h explains the representation.
#include "base/exact_sum.h"

// Propagates carries, which leaves each bin but the last in [-2^31, 2^31). That form depends only on the total.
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
    const int64_t carry_above = (int64_t)1 << 48;
    bool must_carry = false;
    for (int bin = 0; bin < BP_EXACT_SUM_BINS; bin++)
        if (part->bins[bin]) { // most bins are zero, and a write would take their cache line from its thread
            sum->bins[bin] += part->bins[bin];
            part->bins[bin] = 0;
            must_carry |= sum->bins[bin] > carry_above || sum->bins[bin] < -carry_above;
        }
    if (must_carry)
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
