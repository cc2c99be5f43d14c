// Chooses the seeds of a test's random worlds. The environment variable BALLPIT_SEEDS=FIRST,COUNT overrides the test's
// usual ones, to repeat a failure, to search more worlds, or to shorten a slow build's run.
#ifndef BP_TESTS_SUPPORT_SEEDS_H
#define BP_TESTS_SUPPORT_SEEDS_H

#include "support/check.h"

#include <stdbool.h>
#include <stdlib.h>

typedef struct seed_range {
    uint64_t first, count, end; // `end` is one past the last seed
    bool chosen;                // BALLPIT_SEEDS is set
} seed_range;

// Returns the seeds that BALLPIT_SEEDS gives, or else `usual_count` seeds from 0.
static inline seed_range seeds_to_try(uint64_t usual_count)
{
    const char *choice = getenv("BALLPIT_SEEDS");
    if (!choice)
        return (seed_range){0, usual_count, usual_count, false};
    char *comma = NULL;
    uint64_t first = strtoull(choice, &comma, 10);
    uint64_t count = *comma == ',' ? strtoull(comma + 1, NULL, 10) : 0;
    if (count == 0)
        fail_msg("BALLPIT_SEEDS is '%s', but must be FIRST,COUNT", choice);
    return (seed_range){first, count, first + count, true};
}

#endif
