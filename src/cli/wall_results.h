// What `run` reports of the named walls, over the measured steps.
#ifndef BP_CLI_WALL_RESULTS_H
#define BP_CLI_WALL_RESULTS_H

#include "analysis/log.h"
#include "report/json.h"

typedef struct bp_wall_results {
    size_t count;
    bp_wall_sample *marks; // the caller's to free
} bp_wall_results;

// Notes where the measured steps begin. Errors: MEMORY.
bp_status bp_wall_results_start(bp_wall_results *results, const bp_world *world);

// A list with an object for each wall. NULL if memory ran out.
json_t *bp_wall_results_gather(const bp_wall_results *results, const bp_world *world);

// A table of the first few, or nothing if there are none. Errors: MEMORY.
bp_status bp_wall_results_print(const bp_wall_results *results, const bp_world *world);

#endif
