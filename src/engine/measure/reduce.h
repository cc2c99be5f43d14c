// Runs a reduction: sums, maxima and a histogram over all the balls of a world. terms.h lists the kinds. The back end
// that holds the balls does the work, so a device need not send them back.
#ifndef BP_ENGINE_MEASURE_REDUCE_H
#define BP_ENGINE_MEASURE_REDUCE_H

#include "ballpit.h"
#include "engine/measure/terms.h"

typedef struct bp_reduction_result {
    double sums[BP_TERM_SUMS];
    double maxima[BP_TERM_MAXIMA]; // minus infinity where no ball contributed
    uint64_t integer_sum;          // modulo 2^64
} bp_reduction_result;

// Returns the result of a reduction. `histogram` gets reduction.bins counts, and may be NULL if that is 0. If ranks
// (MPI processes) share the world, all must make the call, and each gets the result for the whole world.
bp_reduction_result bp_reduce(const bp_world *world, bp_reduction reduction, int64_t *histogram);

#endif
