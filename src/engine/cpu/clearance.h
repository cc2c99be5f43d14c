// Clearance circles, which spare most moves a test against the obstacles (walls made of straight lines).
//
// Each sort gives every ball a circle within which its centre can move, until the next sort, without the ball touching
// any line of an obstacle. A move that starts and ends inside the circle needs no test against lines, and the SIMD
// kernels can tell that from the ball's coarse (16-bit) position, which grid.h defines. Every other move goes to the
// scalar code of rules/move.h.
//
// The circle need not be centred on the ball. It is moved away from the nearest line, and grown as far as the second
// nearest allows. A ball beside a wall then stays inside its circle unless it heads for the wall. That makes a scene of
// freely flying balls among pegs 13% faster.
//
//                 |   ,-----.   |
//   nearest line  |  (o      )  |  second nearest        o: the ball's centre
//                 |   `-----'   |
//
// A circle is one word of grid.clearances: the coarse position of its centre, with the low five bits of x replaced by a
// size s, and the low bit of y by a flag. The square of the radius is 2^s - 1, so the word 0 is an empty circle.
#ifndef BP_ENGINE_CPU_CLEARANCE_H
#define BP_ENGINE_CPU_CLEARANCE_H

#include "engine/cpu/state.h"

enum {
    BP_CLEARANCE_SIZE_MASK = 31,
    BP_CLEARANCE_OUTSIDE = 1 << 16, // the flag: the ball is now outside its circle, so its next move needs a test
    BP_CLEARANCE_MARGIN = 20,       // coarse units taken off a radius, since packing the word moves the centre
    BP_CLEARANCE_RUN = 32           // the number of consecutive balls that share one search for lines
};

// How far each ball of a run can move before it touches a line, in coarse units, among the lines seen so far.
typedef struct bp_line_distances {
    _Alignas(64) float nearest[BP_CLEARANCE_RUN];
    float second_nearest[BP_CLEARANCE_RUN];
    float away_x[BP_CLEARANCE_RUN], away_y[BP_CLEARANCE_RUN]; // the direction from the nearest line, not normalised
    float max_radius;                                         // in coarse units; caps every distance
    size_t lines;                                             // seen so far; the arrays are unset while this is 0
} bp_line_distances;

// Returns whether the circles will still be valid after the walls have moved `travel` more position units. Circles keep
// an extra grid.least_max_drift away from a moving wall, so that is how far walls may move between sorts.
static inline bool bp_clearance_is_valid(const bp_world *world, double travel)
{
    const bp_grid *grid = &world->cpu->grid;
    return world->walls.total_travel - grid->wall_travel_at_sort + travel <= grid->least_max_drift;
}

// Sets or clears a ball's BP_CLEARANCE_OUTSIDE flag after scalar code has moved it to `coarse`. A long move empties the
// circle instead, because the 16-bit coordinates may have overflowed and look near again.
static inline void bp_clearance_update(const bp_grid *grid, uint32_t slot, uint32_t coarse, bool long_move)
{
    uint32_t circle = grid->clearances[slot].bits & ~(uint32_t)BP_CLEARANCE_OUTSIDE;
    int64_t x = (int16_t)(coarse - circle);
    int64_t y = (int16_t)((coarse >> 16) - (circle >> 16));
    circle |= x * x + y * y >= (1U << (circle & BP_CLEARANCE_SIZE_MASK)) - 1 ? BP_CLEARANCE_OUTSIDE : 0;
    grid->clearances[slot].bits = long_move ? 0 : circle;
}

// Computes the circles of the balls in one row, just after a sort has set their grid.coarse_at_sort.
void bp_clearance_compute(const bp_world *world, const bp_level *level, bp_range slots);

#endif
