// Sorts numbers in place. Unlike qsort it takes no memory, and its time is linear.
#ifndef BP_BASE_RADIX_H
#define BP_BASE_RADIX_H

#include <stddef.h>
#include <stdint.h>

void bp_radix_sort(uint64_t *values, size_t count);

// Things whose keys are several words long, the first of which counts most.
typedef struct bp_radix_keys {
    uint64_t (*word)(const void *things, size_t index, int word);
    const void *things;
    int words;
} bp_radix_keys;

// Fills `order` with the indices of fewer than 2^62 things, from the lowest key to the highest.
void bp_radix_order(const bp_radix_keys *keys, size_t count, uint64_t *order);

// A word that is in the same order as a number.
static inline uint64_t bp_radix_word_of(double number)
{
    union {
        double real;
        uint64_t bits;
    } word = {number};
    return word.bits >> 63 ? ~word.bits : word.bits | UINT64_C(1) << 63;
}

#endif
