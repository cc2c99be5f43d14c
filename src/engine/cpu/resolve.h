// Resolves the impacts that wait after the sweep, in parallel, with the result of resolving them one by one in their
// order. The order matters only between impacts that share a ball.
//
// Each worker sorts its impacts, together with those that cross into it, and walks through them. It defers any that
// crosses to another worker, and any that shares a ball with one deferred before. What is deferred gathers at the
// borders between workers, and whichever of a border's two workers finishes last resolves it. A worker is tangled if a
// chain of deferred impacts joins its two borders, or reaches past its neighbours; its borders are left for one thread.
//
// Only many cores gain from resolving the borders in parallel. Against leaving them all to one thread, it shortens a
// substep's critical path by at most 4% on 8 threads, but by a quarter on 32, in a gas of 1M balls at a packing of 0.7.
#ifndef BP_ENGINE_CPU_RESOLVE_H
#define BP_ENGINE_CPU_RESOLVE_H

#include "engine/cpu/state.h"

// The flags of grid.holds, which say why a ball's next impact cannot be resolved yet. All are clear between substeps.
// Only a ball's own worker writes its flags, until that worker has finished its walk.
enum {
    BP_HELD_BEHIND = 1, // an earlier impact is deferred to the border with the worker before
    BP_HELD_AHEAD = 2,  // likewise, with the worker after
    BP_HELD_DEFERRED = BP_HELD_BEHIND | BP_HELD_AHEAD, // both: it is left for one thread, or for the ranks' rounds
    BP_HELD_BATCHED = 4                                // an earlier impact is in the batch that is being filled
};

// After a sort: makes room for the impacts that a worker of so many balls usually has waiting, so that the lists are
// not left to grow in a later step. False when memory runs out.
bool bp_resolve_reserve(bp_world *world, bp_worker *worker, size_t balls);

// A routine for the threads, once all workers have swept. It applies the springs' loads first.
void bp_resolve_worker(void *context, int thread);

// After that, on one thread: resolves the borders of tangled workers.
void bp_resolve_deferred(bp_world *world);

#endif
