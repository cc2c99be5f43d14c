// Finds the right name that is nearest to a mistyped one: start with {.word = typed}, offer each right name, and read
// `best`, which stays NULL while nothing is near enough to be worth suggesting.
#ifndef BP_OPTIONS_NEAREST_H
#define BP_OPTIONS_NEAREST_H

#include <stddef.h>

typedef struct bp_nearest {
    const char *word;
    const char *best;
    size_t distance;
} bp_nearest;

void bp_nearest_offer(bp_nearest *nearest, const char *name);

#endif
