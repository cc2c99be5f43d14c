// In-place radix sorts. Unlike qsort they allocate nothing, and take linear time.
#ifndef BP_BASE_RADIX_H
#define BP_BASE_RADIX_H

#include "base/portable.h"

// Sorts values in ascending order.
void bp_radix_sort(uint64_t *values, size_t count);

// Items whose sort keys are `words` 64-bit words long. Word 0 is the most significant.
typedef struct bp_radix_keys {
    uint64_t (*get_word)(const void *items, size_t index, int word);
    const void *items;
    int words;
} bp_radix_keys;

// Fills `order` with the indices of the items, from the lowest key to the highest. `count` must be below 2^62.
void bp_radix_order(const bp_radix_keys *keys, size_t count, uint64_t *order);

// Maps doubles to key words that sort in the same order, by inverting a negative number and setting the top bit of any
// other.
static inline uint64_t bp_radix_double_key(double number)
{
    uint64_t bits = bp_double_to_bits(number);
    return bits >> 63 ? ~bits : bits | UINT64_C(1) << 63;
}

#endif
