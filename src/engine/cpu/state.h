// All that the CPU's back end keeps, as its own files see it.
#ifndef BP_ENGINE_CPU_STATE_H
#define BP_ENGINE_CPU_STATE_H

#include "engine/cpu/grid.h"
#include "engine/cpu/threads.h"
#include "engine/world.h"

// What a world that is one rank's slab adds to a substep. engine/ranks/ fills it in, and says more of each call.
typedef struct bp_slab {
    int along;                            // the axis that rows must run along, so that the slab's edges are whole rows
    int32_t narrowest;                    // the width of any rank's slab, in units
    void (*migrate)(bp_world *world);     // before a sort
    void (*guard_edges)(bp_world *world); // after it
    void (*find)(bp_world *world, bool surveying); // after the sweep
    void (*resolve)(bp_world *world);              // in place of bp_resolve_deferred
} bp_slab;

typedef struct bp_cpu {
    const struct bp_kernels *kernels;
    bp_threads threads;
    bp_worker *workers;    // one for each thread
    int last_thread_count; // of the last step
    bp_grid grid;
    const bp_slab *slab; // NULL in one process
    bool roomy;          // in a substep that sorts: the last sort's rooms are good for its flight
    bool split_sizes;    // see bp_instrument_split_sizes
    uint64_t vector_contacts;
} bp_cpu;

// The slots that a thread takes when the work has no need of rows.
static inline bp_span bp_cpu_share(const bp_world *world, int thread)
{
    return (bp_span){(uint32_t)bp_threads_start(&world->cpu->threads, world->store.count, thread),
                     (uint32_t)bp_threads_start(&world->cpu->threads, world->store.count, thread + 1)};
}

// Stores a ball that a rule has moved, and raises the worker's drift to cover it.
static inline void bp_cpu_store(const bp_world *world, bp_worker *worker, uint32_t slot, const bp_body *body)
{
    const bp_grid *grid = &world->cpu->grid;
    bool jumped = false;
    for (int axis = 0; axis < 2; axis++)
        jumped |=
            abs(body->position[axis] - bp_store_positions(&world->store, axis)[slot].fixed) > grid->least_allowance;
    worker->jumped |= jumped;
    bp_store_put_body(&world->store, slot, body);
    int level = bp_grid_level_of(grid, slot);
    uint32_t point = bp_grid_point(body->position[0], body->position[1], grid->levels[level].shift);
    if (world->substep.lines.cells[0])
        bp_grid_check_room(grid, slot, point, jumped);
    uint32_t drift = bp_grid_drift(point, grid->anchors[slot].bits);
    worker->drift[level] = drift > worker->drift[level] ? drift : worker->drift[level];
}

// Runs a routine on every thread, with the world as its context.
static inline void bp_cpu_run(bp_world *world, bp_phase phase, bp_routine *routine)
{
    bp_threads_run(&world->cpu->threads, phase, routine, world);
}

#endif
