// Tracks drift, which decides how long a sort stays valid.
//
// A ball's drift is its distance from where it was sorted, along the axis on which that is greater. Each worker
// (thread) keeps the maximum for each level of the grid, in coarse units; grid.h defines these terms. Moving all balls
// in a substep's flight measures the maximum anew, and any later move can only raise it. The sorted order is valid
// while no level's maximum exceeds its max_drift, which is normally half the skin (the margin in a row's height).
#ifndef BP_ENGINE_CPU_DRIFT_H
#define BP_ENGINE_CPU_DRIFT_H

#include "engine/cpu/clearance.h"

#include <stdlib.h>

// Returns the distance between two coarse positions, along the axis on which it is greater. The low 16 bits hold x.
static inline uint32_t bp_drift_between(uint32_t coarse, uint32_t coarse_at_sort)
{
    int x = abs((int16_t)(coarse - coarse_at_sort));
    int y = abs((int16_t)((coarse >> 16) - (coarse_at_sort >> 16)));
    return (uint32_t)(x > y ? x : y);
}

// Returns an upper bound on the drift of a level's balls, in position units. The 1 allows for truncation.
static inline double bp_drift_of_level(const bp_cpu *cpu, int level)
{
    uint32_t maximum = 0;
    for (int thread = 0; thread < cpu->threads.size; thread++)
        maximum = cpu->workers[thread].drift[level] > maximum ? cpu->workers[thread].drift[level] : maximum;
    return (maximum + 1.0) * (1 << cpu->grid.levels[level].coarse_shift);
}

// Returns whether the order will still be valid after every ball moves up to `flight` more position units per axis.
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
    bool long_move = false; // After such a move, the coarse position may have overflowed.
    for (int axis = 0; axis < 2; axis++)
        long_move |=
            abs(body->position[axis] - bp_store_positions(&world->store, axis)[slot].fixed) > grid->least_max_drift;
    worker->drift_overflowed |= long_move;
    bp_store_put_body(&world->store, slot, body);
    int level = bp_grid_level_of(grid, slot);
    uint32_t coarse = bp_grid_coarse(body->position[0], body->position[1], grid->levels[level].coarse_shift);
    if (bp_substep_has_obstacles(&world->substep))
        bp_clearance_update(grid, slot, coarse, long_move);
    uint32_t drift = bp_drift_between(coarse, grid->coarse_at_sort[slot].bits);
    worker->drift[level] = drift > worker->drift[level] ? drift : worker->drift[level];
}

#endif
