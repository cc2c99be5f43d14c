// Groups the balls by size into the grid's levels. Nothing here can change a result, only how long it takes.
//
// A level's rows are as tall as its largest ball, so small balls in the same level are tested against many that they
// cannot reach. A level of their own ends that, but then every larger ball must probe their rows. That pays only where
// small balls far outnumber large ones: radii of 1 and 100 in equal numbers are best kept in one level.
#ifndef BP_ENGINE_CPU_LEVELS_H
#define BP_ENGINE_CPU_LEVELS_H

#include "engine/cpu/state.h"

// A radius's size class: each is twice as large as the one before. The bits of a float rise with its logarithm.
static inline uint32_t bp_levels_class(const bp_world *world, float radius)
{
    return ((bp_word){.real = radius}.bits - (bp_word){.real = world->radii.smallest}.bits) >> BP_CLASS_BITS;
}

// The smallest and the largest radius in some slots, of which there must be one or more.
bp_size_class bp_levels_range(const bp_world *world, bp_span slots);

// Notes the size classes of some balls in a worker.
void bp_levels_begin_observing(bp_worker *worker);
void bp_levels_observe(const bp_world *world, bp_span slots, bp_worker *worker);

// The skin that suits a gas of balls of this diameter, in units, before any sort has been measured.
double bp_levels_usual_skin(const bp_grid *grid, double diameter);

// How many tasks the last sort listed for a level.
size_t bp_levels_tasks(const bp_world *world, const bp_level *level);

// Joins the classes that the workers observed into the levels that should cost least.
void bp_levels_choose(bp_world *world);

// The choice supposes that sizes are well mixed. After a sort, this checks whether small balls have crowded together so
// that their level has far too many tasks. If so it returns true, and the grid must be planned anew, with levels that
// span fewer classes.
bool bp_levels_review(bp_world *world);

#endif
