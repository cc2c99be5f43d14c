// The narrowphase: takes the candidates (nearby pairs) that the broadphase finds, and confirms which really overlap. An
// overlap is either a spring, a lasting contact in a pile, or an impact, an instant collision.
//
// Impacts must be resolved in a fixed order, but the order matters only between contacts that share a ball, and in a
// dilute scene most share none. A candidate is isolated if neither of its balls is in any other candidate. An isolated
// one is confirmed and resolved at once, while its balls are still in the cache. Any other is confirmed and then
// queued: a spring adds to its balls' impulses (impulses.h), and an impact waits for the resolve pass (resolve.h).
//
// To find the isolated candidates, a worker (thread) counts the candidates of each of its private balls, those that no
// other worker can find, in grid.candidate_counts. It keeps a candidate in worker->candidates until the broadphase has
// passed both balls. Other balls are not counted, so their candidates are never isolated. All counts are 0 between
// substeps.
#ifndef BP_ENGINE_CPU_NARROWPHASE_H
#define BP_ENGINE_CPU_NARROWPHASE_H

#include "engine/cpu/state.h"

// The values of a count besides 0. A ball whose count is set to SEVERAL beforehand is never in an isolated candidate.
enum { BP_CANDIDATES_ONE = 1, BP_CANDIDATES_SEVERAL = 3 };

// Returns the periodic image of a pair's second ball that is nearest to the first. In a small periodic box a pair may
// be a candidate in several images, and counts only in this one.
uint32_t bp_narrowphase_nearest_image(const bp_world *world, bp_contact contact);

// The functions below return false if memory runs out or there are too many contacts, and record which in the grid.

// Counts the candidates in `found`, which must lie just past the end of worker->candidates, and extends that list.
bool bp_narrowphase_add(bp_world *world, bp_worker *worker, const bp_candidate *found, size_t count);

// Takes out of worker->candidates those that can now be classified, given that the broadphase has found every candidate
// of the slots below `searched_end`. Resolves the isolated ones, and confirms and queues the others.
bool bp_narrowphase_flush(bp_world *world, bp_worker *worker, uint32_t searched_end);

// Confirms and queues candidates, without looking for isolated ones. The worker must own the first ball of each.
bool bp_narrowphase_queue(bp_world *world, bp_worker *worker, const bp_candidate *candidates, size_t count);

// A bp_candidate_handler for bp_schedule_find_overlaps: tallies the overlaps and moves nothing.
bool bp_narrowphase_count_overlaps(bp_world *world, bp_worker *worker, bp_candidate *found, size_t count);

#endif
