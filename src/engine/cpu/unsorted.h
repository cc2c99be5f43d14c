// Lets the caller edit a few balls between steps without causing a sort, which would cost several steps.
//
// A ball is unsorted if, since the last sort, the caller has added it, moved it, resized it or changed its mass, or if
// it has filled the slot of a removed ball. It stays in its slot (storage index), out of the grid's order, until a sort
// is due anyway.
//
// An unsorted ball moves like any other, but the lists of pairs made at the sort (tiles.h, neighbour_list.h) know
// nothing of where it is. Their pairs that involve it are stale, and are dropped. Instead, before the balls fly, the
// grid is searched for the balls that each unsorted ball could reach, and those pairs go to the narrowphase after the
// usual ones.
#ifndef BP_ENGINE_CPU_UNSORTED_H
#define BP_ENGINE_CPU_UNSORTED_H

#include "engine/cpu/state.h"

// The back end's `invalidate_slot`: records that the ball in a slot is new or changed, or that the slot is now past the
// store's end. If there are too many unsorted balls, or ranks share the world, the next substep sorts instead.
void bp_unsorted_add(bp_world *world, size_t slot);

// Lists the pairs that may overlap after a flight of up to `flight` position units, and keeps any contact of their
// balls from being resolved early as isolated (narrowphase.h). Returns false if the substep should sort instead.
bool bp_unsorted_list_pairs(bp_world *world, double flight);

// Confirms and queues those pairs, after the workers have found their other contacts.
void bp_unsorted_queue_pairs(bp_world *world);

// Returns whether a pair from the last sort has an unsorted ball, or a slot past the store's end.
bool bp_unsorted_is_stale(const bp_world *world, bp_contact pair);

// Removes the stale pairs from an array, and returns how many candidates are left.
size_t bp_unsorted_drop_stale(const bp_world *world, bp_candidate *candidates, size_t count);

#endif
