// Chooses the parameters of the grid (grid.h) before each sort, from models of the cost. Nothing here can change a
// result, only how long it takes.
//
// The skin, the margin added to the height of a row, is a trade-off, as in any Verlet list: a thicker one makes sorts
// rarer, but gives more tiles (blocks of pair tests; tiles.h) to test in every substep.
//
// The levels are another trade-off. Radii are grouped in size classes, each of which spans a factor of two, and a level
// is a run of classes. Its rows are as tall as its largest ball, so its small balls are tested against many that they
// cannot reach. Giving the small balls a separate level ends that, but then every larger ball must be tested against
// their rows. That is worthwhile only where small balls far outnumber large ones: radii of 1 and 100 in equal numbers
// are best kept in one level.
#ifndef BP_ENGINE_CPU_TUNING_H
#define BP_ENGINE_CPU_TUNING_H

#include "engine/cpu/state.h"

// Returns a radius's size class, which is 0 for the world's smallest. A float's bits rise by 2^23 when it doubles.
static inline uint32_t bp_tuning_size_class(const bp_world *world, float radius)
{
    return ((bp_word){.real = radius}.bits - (bp_word){.real = world->radii.smallest}.bits) >> BP_CLASS_BITS;
}

// Returns the smallest and the largest radius in a range of slots, which must not be empty.
bp_radius_stats bp_tuning_radius_stats(const bp_world *world, bp_range slots);

// Returns whether to sort although the order is still valid, so that the skin is chosen again.
bool bp_tuning_is_due(const bp_world *world);

// The functions below are called in this order during a sort.

// Adjusts the skin, from the last sort's tiles and from `drift_rate`. That is how much the maximum drift (drift.h) has
// grown in each substep, in position units, or 0 if that is unknown.
void bp_tuning_choose_skin(bp_world *world, double drift_rate);

// These two gather the bounds and the size classes of a thread's share of the balls in its worker, a range at a time.
void bp_tuning_reset_sample(bp_worker *worker);
void bp_tuning_sample(const bp_world *world, bp_range slots, bp_worker *worker);

// Chooses the levels, the direction and height of their rows, and whether to use the spatial hash.
void bp_tuning_shape_grid(bp_world *world);

// Checks the tiles that were listed. If there are far too many, and narrower levels or a thinner skin may help, it
// changes those settings and returns true: the caller must then shape the grid and sort again.
bool bp_tuning_revise(bp_world *world);

#endif
