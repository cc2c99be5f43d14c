// Keeps obstacles off the fast path. At a sort each ball is given a room: a circle about its anchor that no line can
// reach into before the next sort. A move that ends inside the circle meets no line, and the kernels can tell that from
// the ball's point. All other moves go to the rules, and a ball that they leave outside has no room until the next
// sort.
#ifndef BP_ENGINE_CPU_ROOMS_H
#define BP_ENGINE_CPU_ROOMS_H

#include "engine/cpu/state.h"

// How far walls may go between sorts, in units.
static inline double bp_rooms_guard(const bp_grid *grid)
{
    return grid->least_allowance;
}

// Whether the rooms will still be right after the walls have gone on for so many more units.
static inline bool bp_rooms_hold(const bp_world *world, double travel)
{
    const bp_grid *grid = &world->cpu->grid;
    return world->walls.odometer - grid->odometer + travel <= bp_rooms_guard(grid);
}

// For one row of balls that have just been anchored.
void bp_rooms_measure(const bp_world *world, const bp_level *level, bp_span slots);

#endif
