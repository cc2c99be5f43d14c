// Takes in the candidates that the search finds: pairs that may overlap.
//
// The order of contacts matters only between those that share a ball, and in a gas most share none. Such a candidate is
// lone, and is resolved during the sweep, while its balls are in the cache. All others are confirmed, and wait for
// resolve.h.
//
// To tell them apart, a worker counts the candidates of each of its inner balls in grid.candidates, and keeps them in
// its `open` list until the search has passed both balls. Other balls are not counted, so their candidates are never
// lone. All counts are 0 between substeps.
#ifndef BP_ENGINE_CPU_ADMIT_H
#define BP_ENGINE_CPU_ADMIT_H

#include "engine/cpu/state.h"

// A ball's count of candidates. One that is given SEVERAL before the sweep is not moved during it.
enum { BP_CANDIDATES_ONE = 1, BP_CANDIDATES_SEVERAL = 3 };

// Takes the `count` candidates that a kernel has written after the worker's open ones. The first ball of each is the
// worker's own. False when the worker must give up, for a reason that is noted in the grid.
typedef bool bp_admission(bp_world *world, bp_worker *worker, size_t count);

bp_admission bp_admit_open;    // counts them, and leaves them open
bp_admission bp_admit_waiting; // sets them all to wait
bp_admission bp_admit_survey;  // only tallies their overlaps

// In a small periodic box a pair may be a candidate in several images, and counts only in the nearest.
bool bp_admit_is_nearest(const bp_world *world, const bp_candidate *candidate);

// Call when all candidates of the inner slots below `known` have been found. Resolves the lone ones among those, and
// sets the others to wait. False when the worker must give up.
bool bp_admit_settle(bp_world *world, bp_worker *worker, uint32_t known);

// After the sweep: admits a pair that it did not find, and whose balls it did not move. The first is the worker's own.
void bp_admit_late(bp_world *world, bp_worker *worker, bp_contact contact);

#endif
