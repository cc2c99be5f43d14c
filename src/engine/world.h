// A world, as the engine's own files see it.
#ifndef BP_ENGINE_WORLD_H
#define BP_ENGINE_WORLD_H

#include "engine/cpu/grid.h"
#include "engine/cpu/threads.h"
#include "engine/ranks/ranks.h"
#include "engine/rules/substep_control.h"
#include "engine/state/id_index.h"

enum { BP_TOTAL_COUNT = BP_TOTAL_RETIRED + 1 };

typedef struct bp_history {
    uint64_t totals[BP_TOTAL_COUNT]; // by bp_total
    double virial;
    uint64_t next_id;
    // The time and the step at which dt was last set. Time is reckoned from there, so that rounding does not add up.
    double epoch_time;
    uint64_t epoch_steps;
} bp_history;

typedef struct bp_radii {
    float smallest, largest;
    bool stale; // a ball that had one of them has gone or changed: see bp_balls_radii
} bp_radii;

struct bp_world {
    // The state: all that a checkpoint holds. Of the box, that is the corner, the sides and the boundary.
    bp_box box;
    bp_physics physics;
    bp_control control;
    bp_history history;
    bp_store store;

    // What follows from the balls.
    bp_radii radii;
    bp_id_index index;
    bp_grid grid;

    // How the work is done.
    bp_simd simd;
    bp_broadphase broadphase;
    const struct bp_kernels *kernels;
    bp_threads threads;
    bp_worker *workers;    // one for each thread of the team
    int last_thread_count; // of the last step
    bp_ranks ranks;
    bp_substep substep;
    bp_memory memory;

    // What is observed.
    bool recording, auditing, tracking_touches;
    BP_LIST(bp_collision) events;
    bp_exact_sum step_virial, step_audit[BP_AUDIT_COUNT]; // of the step under way
    double audit[BP_AUDIT_COUNT];
    bp_substep_report substep_report;
};

static inline double bp_world_time(const bp_world *world)
{
    const bp_history *history = &world->history;
    return history->epoch_time + (double)(history->totals[BP_TOTAL_STEPS] - history->epoch_steps) * world->physics.dt;
}

// The slots that a thread of the team takes when the work has no need of rows.
static inline bp_span bp_world_share(const bp_world *world, int thread)
{
    return (bp_span){(uint32_t)bp_threads_start(&world->threads, world->store.count, thread),
                     (uint32_t)bp_threads_start(&world->threads, world->store.count, thread + 1)};
}

// Gives the team a new size, and each thread a worker. False, with the team as it was, when memory runs out.
bool bp_world_resize_threads(bp_world *world, int size);

#endif
