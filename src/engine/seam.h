// How a world reaches the other processes that hold parts of it. src/mpi supplies the real thing; a world in one
// process has none. Every rank must make the same calls in the same order.
#ifndef BP_ENGINE_SEAM_H
#define BP_ENGINE_SEAM_H

#include "engine/sum.h"

#include <stddef.h>
#include <stdint.h>

typedef struct bp_seam {
    int rank, count;

    // Each replaces the values by their sum, or their maximum, over all ranks. Sums wrap.
    void (*sum)(int64_t *values, size_t count);
    void (*maximum)(double *values, size_t count);

    // Ranks stand in a ring. Index 0 is for the neighbour below, and 1 for the one above.
    void (*trade)(const void *const out[2], const size_t out_bytes[2], void *const in[2], const size_t in_bytes[2]);

    // Ends every rank with a message, and does not return. For a failure in mid-trade, which the others cannot learn
    // of.
    void (*abandon)(const char *message);
} bp_seam;

static inline void bp_seam_sum(const bp_seam *seam, int64_t *values, size_t count)
{
    if (seam)
        seam->sum(values, count);
}

static inline void bp_seam_maximum(const bp_seam *seam, double *values, size_t count)
{
    if (seam)
        seam->maximum(values, count);
}

static inline double bp_seam_most(const bp_seam *seam, double value)
{
    bp_seam_maximum(seam, &value, 1);
    return value;
}

static inline int64_t bp_seam_total(const bp_seam *seam, int64_t value)
{
    bp_seam_sum(seam, &value, 1);
    return value;
}

// What the ranks' exact sums come to. It uses this rank's up.
static inline double bp_seam_exact_total(const bp_seam *seam, bp_sum *sum)
{
    bp_seam_sum(seam, sum->bins, BP_SUM_BINS);
    return bp_sum_value(sum);
}

#endif
