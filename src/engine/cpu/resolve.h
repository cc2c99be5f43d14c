// Resolves the workers' contacts in parallel, with the result of resolving them one by one in their order.
//
// Order matters only between contacts that share a ball. Most share none: these are lone, and are resolved during the
// sweep. Each worker then presses its springs, and walks its other impacts in order, together with those that cross
// into it. It defers any that crosses workers or that shares a ball with one deferred before. Those form a knot at each
// border, which whichever of its two workers finishes last goes on to walk. Knots that may be tied to other knots are
// left for one thread.
//
// A ball's mark is written only by its own worker until that has finished its walk, and is 0 between substeps.
#ifndef BP_ENGINE_CPU_RESOLVE_H
#define BP_ENGINE_CPU_RESOLVE_H

#include "engine/cpu/state.h"

// A ball with this mark takes no part in its worker's walk: all its contacts are deferred.
enum { BP_MARK_BLOCKED = 4 | 8 };

// A ball with this mark is not moved during the sweep.
enum { BP_MARK_SEVERAL = 3 };

// Resolves one contact, as the rules define it.
void bp_resolve_singly(const bp_world *world, bp_worker *worker, bp_contact contact);

// After a sort: makes room for the contacts that a worker of so many balls usually has waiting, so that the lists are
// not left to grow in a later step. False when memory runs out.
bool bp_resolve_reserve(bp_world *world, bp_worker *worker, size_t balls);

// Takes in the `count` candidates that a kernel has written after the worker's open ones. False when the worker must
// give up.
typedef bool bp_admission(bp_world *world, bp_worker *worker, size_t count);

bp_admission bp_resolve_admit;       // in a substep
bp_admission bp_resolve_admit_crowd; // likewise, where too few are lone to be worth picking out: all of them wait
bp_admission bp_resolve_count;       // in a survey

// During the sweep, when all candidates of the worker's slots below `known` have been found: resolves the lone ones
// among its inner balls, and sets the others to wait. False when the worker must give up.
bool bp_resolve_early(bp_world *world, bp_worker *worker, uint32_t known);

// A routine for the threads, once all workers have swept.
void bp_resolve_worker(void *context, int thread);

// After that, on one thread.
void bp_resolve_deferred(bp_world *world);

// After the sweep: admits a pair that it did not find, and whose balls it did not move. The first is the worker's own.
void bp_resolve_late(bp_world *world, bp_worker *worker, bp_contact contact);

#endif
