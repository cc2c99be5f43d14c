// Tracks drift, which decides how long a sort stays valid.
//
// A ball's drift is its distance from where it was sorted, along the axis on which that is greater. Each worker keeps
// the maximum for each level, in coarse units (grid.h): a flight measures it anew, and any later move can only raise
// it. The order is valid while no level's maximum exceeds its max_drift, which is normally half the skin.
#ifndef BP_ENGINE_CPU_DRIFT_H
#define BP_ENGINE_CPU_DRIFT_H

#include "engine/cpu/clearance.h"

#include <stdlib.h>

// Returns the distance between two coarse positions, along the axis on which it is greater.
static inline uint32_t bp_drift_between(uint32_t coarse, uint32_t coarse_at_sort)
{
    int x = abs((int16_t)(coarse - coarse_at_sort));
    int y = abs((int16_t)((coarse >> 16) - (coarse_at_sort >> 16)));
    return (uint32_t)(x > y ? x : y);
}

// Returns an upper bound on the drift of a level's balls, in units. Truncation can hide one coarse unit of it.
static inline double bp_drift_of_level(const bp_cpu *cpu, int level)
{
    uint32_t maximum = 0;
    for (int thread = 0; thread < cpu->threads.size; thread++)
        maximum = cpu->workers[thread].drift[level] > maximum ? cpu->workers[thread].drift[level] : maximum;
    return (maximum + 1.0) * (1 << cpu->grid.levels[level].coarse_shift);
}

// Returns whether the order will still be valid after every ball has moved up to `flight` more units along each axis.
static inline bool bp_drift_order_is_valid(const bp_cpu *cpu, double flight)
{
    bool valid = cpu->grid.sorted;
    for (int thread = 0; valid && thread < cpu->threads.size; thread++)
        valid = !cpu->workers[thread].drift_overflowed;
    for (int level = 0; valid && level < cpu->grid.level_count; level++)
        valid = bp_drift_of_level(cpu, level) + flight <= cpu->grid.levels[level].max_drift;
    return valid;
}

// Stores a ball that a contact has moved, and updates the worker's drift and the ball's clearance circle.
static inline void bp_drift_store_body(const bp_world *world, bp_worker *worker, uint32_t slot, const bp_body *body)
{
    const bp_grid *grid = &world->cpu->grid;
    bool long_move = false; // the coarse position may have wrapped right round
    for (int axis = 0; axis < 2; axis++)
        long_move |=
            abs(body->position[axis] - bp_store_positions(&world->store, axis)[slot].fixed) > grid->least_max_drift;
    worker->drift_overflowed |= long_move;
    bp_store_put_body(&world->store, slot, body);
    int level = bp_grid_level_of(grid, slot);
    uint32_t coarse = bp_grid_coarse(body->position[0], body->position[1], grid->levels[level].coarse_shift);
    if (world->substep.lines.cells[0])
        bp_clearance_update(grid, slot, coarse, long_move);
    uint32_t drift = bp_drift_between(coarse, grid->coarse_at_sort[slot].bits);
    worker->drift[level] = drift > worker->drift[level] ? drift : worker->drift[level];
}

#endif
