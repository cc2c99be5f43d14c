// What the host keeps for a world that is stepped on an OpenCL device, and the functions that gpu.c, sort.c and
// substep.c share. "The store" is the host's copy of the balls, and lengths are in position units (state/box.h).
#ifndef BP_ENGINE_GPU_STATE_H
#define BP_ENGINE_GPU_STATE_H

#include "engine/gpu/queue.h"
#include "engine/world.h"

#include <pthread.h>

// Everything but the balls, as it was when the store was last up to date. If the device is lost (an OpenCL command
// fails), the world is rolled back to this.
typedef struct bp_gpu_rollback {
    size_t count; // of balls
    bp_radii radii;
    bp_physics physics;
    bp_history history;
    bp_wall_snapshot walls;
    bp_control control;
    bp_substep_report substep_report;
    double audit[BP_SUMS]; // see instrument.h
    uint64_t trace;        // see instrument.h
} bp_gpu_rollback;

typedef struct bp_gpu {
    bp_gpu_queue queue;
    bp_memory *memory;
    pthread_mutex_t lock; // guards this struct in calls on a const world, which several threads may make at once

    // Where the balls are (gpu.c).
    bool uploaded;    // the device has the current balls
    bool store_stale; // the device has stepped the balls since the store last had them
    bp_gpu_rollback rollback;
    bp_word *staging; // receives a read-back, so that one that fails halfway leaves the store intact
    size_t staging_words;
    cl_int unreported_error; // the OpenCL error with which the device was lost; 0 once a call has reported it
    bool rolled_back;        // that loss rolled the world back

    // When to sort (sort.c).
    double cell_side;    // of the grid for the smallest balls
    bool hashed;         // the grid for some size class is a spatial hash
    double drift;        // the farthest that any ball had moved since the last sort, as of the last substep
    double summed_drift; // the sum of `drift` over the substeps since the sort
    uint64_t sorts;

    // The last substep, from which the next one's launches are sized (substep.c).
    uint32_t deferred_flights, contacts, large_rounds; // as in bp_gpu_counters

    uint64_t walls_version; // the version of the walls that is on the device, or 0 for none
} bp_gpu;

// Plans the grid for the balls in the store, and reserves the sort's buffers. The plan holds until the balls are
// edited. Returns false, with the error message set, if it does not fit the device.
bool bp_gpu_sort_plan(bp_world *world);

// Returns whether a sort should follow the coming flight, in which no ball moves more than `flight` along an axis.
bool bp_gpu_sort_is_due(const bp_gpu *gpu, double flight);

// Enqueues a sort of the balls into the grid.
void bp_gpu_sort(bp_gpu *gpu);

// These three return false, with the error message set, if their buffers do not fit the device. A lost device shows in
// queue.error instead, which the caller must check. The first reserves buffers after an upload, and the other two
// implement `substep` and `find_overlaps` of bp_backend.
bool bp_gpu_substep_reserve(bp_gpu *gpu);
bool bp_gpu_substep(bp_world *world, double flight);
bool bp_gpu_substep_find_overlaps(bp_world *world);

static inline int64_t bp_gpu_to_int64(bp_gpu_uint64 words)
{
    return (int64_t)((uint64_t)words.high << 32 | words.low);
}

// Adds a sum that was read back from the device to one of the host's.
static inline void bp_gpu_add_sum(bp_exact_sum *sum, const bp_gpu_sum *part)
{
    bp_exact_sum converted;
    for (int bin = 0; bin < BP_EXACT_SUM_BINS; bin++)
        converted.bins[bin] = bp_gpu_to_int64(part->bins[bin]);
    bp_exact_sum_drain(sum, &converted);
}

#endif
