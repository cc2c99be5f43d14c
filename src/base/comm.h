// How a world reaches the other processes that hold parts of it. src/mpi supplies the real thing; a world in one
// process has none. Every rank must make the same calls in the same order.
#ifndef BP_BASE_COMM_H
#define BP_BASE_COMM_H

#include "base/exact_sum.h"

#include <stddef.h>
#include <stdint.h>

typedef struct bp_comm {
    int rank, count;

    // Each replaces the values by their sum, or their maximum, over all ranks. Sums wrap.
    void (*sum)(int64_t *values, size_t count);
    void (*maximum)(double *values, size_t count);

    // Ranks stand in a ring. Index 0 is for the neighbour below, and 1 for the one above.
    void (*trade)(const void *const out[2], const size_t out_bytes[2], void *const in[2], const size_t in_bytes[2]);

    // Ends every rank with a message, and does not return. For a failure in mid-trade, which the others cannot learn
    // of.
    void (*abandon)(const char *message);
} bp_comm;

static inline void bp_comm_sum(const bp_comm *comm, int64_t *values, size_t count)
{
    if (comm)
        comm->sum(values, count);
}

static inline void bp_comm_maximum(const bp_comm *comm, double *values, size_t count)
{
    if (comm)
        comm->maximum(values, count);
}

static inline double bp_comm_most(const bp_comm *comm, double value)
{
    bp_comm_maximum(comm, &value, 1);
    return value;
}

static inline int64_t bp_comm_total(const bp_comm *comm, int64_t value)
{
    bp_comm_sum(comm, &value, 1);
    return value;
}

// What the ranks' exact sums come to. This rank's sum is overwritten on the way.
static inline double bp_comm_exact_total(const bp_comm *comm, bp_exact_sum *sum)
{
    bp_comm_sum(comm, sum->bins, BP_EXACT_SUM_BINS);
    return bp_exact_sum_value(sum);
}

#endif
