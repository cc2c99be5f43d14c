// Sums, maxima and histograms over all balls. They are taken where the balls are, so a device need not send them back.
#ifndef BP_ENGINE_MEASURE_REDUCE_H
#define BP_ENGINE_MEASURE_REDUCE_H

#include "ballpit.h"
#include "engine/measure/terms.h"

typedef struct bp_reduced {
    double sums[BP_TERM_SUMS];
    double maxima[BP_TERM_MAXIMA]; // minus infinity if no ball had one
    uint64_t whole;
} bp_reduced;

// Fills in the reduction's box and gravity, and carries it out. `histogram` gets reduction.bins counts, and may be NULL
// if that is 0. In a world that ranks share, all must call it, and all get the result for the whole world.
bp_reduced bp_reduce(const bp_world *world, bp_reduction reduction, int64_t *histogram);

#endif
