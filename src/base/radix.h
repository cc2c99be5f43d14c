// Sorts numbers in place. Unlike qsort it takes no memory, and its time is linear.
#ifndef BP_BASE_RADIX_H
#define BP_BASE_RADIX_H

#include <stddef.h>
#include <stdint.h>

void bp_radix_sort(uint64_t *values, size_t count);

#endif
