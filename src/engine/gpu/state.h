// What the GPU back end keeps for a world, on the host.
#ifndef BP_ENGINE_GPU_STATE_H
#define BP_ENGINE_GPU_STATE_H

#include "engine/gpu/queue.h"
#include "engine/world.h"

#include <pthread.h>

// All that goes with one state of the balls.
typedef struct bp_gpu_past {
    size_t count;
    bp_radii radii;
    bp_physics physics;
    bp_history history;
    bp_wall_state walls;
    bp_control control;
    bp_substep_report substep_report;
    double audit[BP_SUMS];
    uint64_t trace;
} bp_gpu_past;

typedef struct bp_gpu {
    bp_gpu_queue queue;
    bp_memory *memory;
    pthread_mutex_t lock; // of all this, among const calls

    // Who has the balls.
    bool loaded;      // the device has them as they are now,
    bool ahead;       // and the store does not
    bp_gpu_past past; // what goes with the balls in the store
    bp_word *inbox;   // where fetched balls wait until all have come
    size_t inbox_words;
    cl_int failure;   // that has not yet been reported
    bool turned_back; // by that failure
    uint64_t edition; // of the walls that the device has; 0 for none

    // The sorted order.
    double cell_side; // of the lowest level, in units
    bool hashed;      // some level has more cells than buckets
    double drift;     // as last measured,
    double staleness; // and summed over the substeps since the sort
    uint64_t sorts;

    // What the next substep will probably need.
    uint32_t blocked, contacts, wide_rounds;
} bp_gpu;

static inline int64_t bp_gpu_join(bp_gpu_wide wide)
{
    return (int64_t)((uint64_t)wide.high << 32 | wide.low);
}

static inline void bp_gpu_add_sum(bp_exact_sum *sum, const bp_gpu_sum *part)
{
    bp_exact_sum joined;
    for (int bin = 0; bin < BP_EXACT_SUM_BINS; bin++)
        joined.bins[bin] = bp_gpu_join(part->bins[bin]);
    bp_exact_sum_drain(sum, &joined);
}

#endif
