// The seeds of a test's random worlds. BALLPIT_SEEDS=FIRST,COUNT chooses others than the usual ones.
#ifndef BP_TESTS_SUPPORT_SEEDS_H
#define BP_TESTS_SUPPORT_SEEDS_H

#include "support/check.h"

#include <stdbool.h>
#include <stdlib.h>

typedef struct seed_range {
    uint64_t first, count, end;
    bool chosen; // by the variable
} seed_range;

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
