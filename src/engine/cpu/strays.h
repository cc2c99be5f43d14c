// A stray is a ball that the caller has added, moved, resized or given a new mass since the last sort, or that has
// filled the slot of one removed. Sorting again for a few would cost several steps, so they stay in their slots, out of
// order, until the next sort that is due anyway.
//
// The sweep flies a stray like any other ball, but its tasks know nothing of where it is, so what they find of it is
// dropped. Instead, before the flight, each stray lists the balls that it could reach. Those are marked, so that the
// sweep leaves them where they land, and after the sweep the pairs are admitted as if it had found them.
#ifndef BP_ENGINE_CPU_STRAYS_H
#define BP_ENGINE_CPU_STRAYS_H

#include "engine/cpu/state.h"

// The ball in a slot is new there, or the slot is now past the last. The order is given up if it cannot take that.
void bp_strays_note(bp_world *world, size_t slot);

// Before the flight of a substep in which the order holds. False if a sort would be the better way.
bool bp_strays_watch(bp_world *world, double flight);

// False for a pair that has a stray, or a slot past the last.
bool bp_strays_are_sorted(const bp_world *world, bp_contact pair);

// Drops the candidates that are not sorted, and returns how many are left.
size_t bp_strays_drop(const bp_world *world, bp_candidate *candidates, size_t count);

// After the sweep.
void bp_strays_admit(bp_world *world);

#endif
