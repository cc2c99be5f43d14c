// Keeps obstacles off the fast path. At a sort each ball is given a room: a circle that holds it, and that no line can
// reach into before the next sort. A move that ends inside the circle meets no line, and the kernels can tell that from
// the ball's point. All other moves go to the rules, as does the next move of a ball that they leave outside.
//
// The circle leans away from the nearest line, as far as the second nearest lets it, so that a ball beside a wall keeps
// its room unless it heads for the wall, which makes a gas among pegs 13% faster. It is one word: its centre as a
// point, whose lowest bits also stand for its size. The square of the radius is 2 to their power, less one, so the word
// 0 is no room at all.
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
