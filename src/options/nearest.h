// Finds the valid name that is nearest to a mistyped one, for a "did you mean" message. Start with {.word = mistyped},
// pass each valid name to the function below, and then read `best`. That is NULL if no name was near enough.
#ifndef BP_OPTIONS_NEAREST_H
#define BP_OPTIONS_NEAREST_H

#include <stddef.h>

typedef struct bp_nearest {
    const char *word;
    const char *best;
    size_t distance; // the edit distance from `word` to `best`
} bp_nearest;

void bp_nearest_consider(bp_nearest *nearest, const char *name);

#endif
