// A communicator: how a world reaches the other ranks (processes), each of which holds the balls of one strip of the
// box. src/mpi implements it over MPI. A world in one process has a NULL communicator, for which the functions below
// leave their values as they are.
//
// All calls but `abort_all` are collective: every rank must make the same calls in the same order.
#ifndef BP_BASE_COMM_H
#define BP_BASE_COMM_H

#include "base/exact_sum.h"

#include <stddef.h>
#include <stdint.h>

typedef struct bp_comm {
    int rank, count; // this process's rank, from 0, and the number of ranks

    // These replace each value by its sum (modulo 2^64), or by its maximum, over all ranks.
    void (*sum)(int64_t *values, size_t count);
    void (*maximum)(double *values, size_t count);

    // Sends a buffer to each neighbour and receives one from each. The ranks form a ring: index 0 of each array is for
    // the previous rank, and index 1 for the next. The receiver must already know each size.
    void (*exchange)(const void *const out[2], const size_t out_bytes[2], void *const in[2], const size_t in_bytes[2]);

    // Prints a message and ends every rank; it does not return. It is for a failure in the middle of an exchange, when
    // the other ranks cannot be told in any other way.
    void (*abort_all)(const char *message);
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

// Returns the maximum of one value over all ranks.
static inline double bp_comm_maximum_of(const bp_comm *comm, double value)
{
    bp_comm_maximum(comm, &value, 1);
    return value;
}

// Returns the sum of one value over all ranks.
static inline int64_t bp_comm_sum_of(const bp_comm *comm, int64_t value)
{
    bp_comm_sum(comm, &value, 1);
    return value;
}

// Replaces an exact sum by its total over all ranks, and returns that as a double.
static inline double bp_comm_exact_sum(const bp_comm *comm, bp_exact_sum *sum)
{
    bp_comm_sum(comm, sum->bins, BP_EXACT_SUM_BINS);
    return bp_exact_sum_value(sum);
}

#endif
