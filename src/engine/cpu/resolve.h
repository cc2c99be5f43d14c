// The resolve pass: resolves the queued impacts (instant collisions) on all threads, with the same result as resolving
// them one by one in the order of rules/contact_order.h. That is possible because the order matters only between
// impacts that share a ball.
//
// Each worker (thread) owns a band of the balls. It sorts the impacts that involve its balls, and goes through them in
// order. It defers an impact whose other ball is another worker's, and any impact that shares a ball with one already
// deferred; it resolves the rest. So the deferred impacts cluster at the borders between workers, and whichever of a
// border's two workers finishes last resolves them.
//
//      worker 0       |       worker 1       |       worker 2
//    o-o    o-o   o=o=|=o     o-o     o-o   o|=o=o      o-o          - resolved by the worker   = deferred
//
// If a chain of deferred impacts joins a worker's two borders, or reaches a worker that is not adjacent, those borders
// are left to a serial pass. Resolving borders in parallel is worthwhile only on many cores: with 1M balls that cover
// 0.7 of the box, it shortens a substep's critical path by at most 4% on 8 threads, but by a quarter on 32.
#ifndef BP_ENGINE_CPU_RESOLVE_H
#define BP_ENGINE_CPU_RESOLVE_H

#include "engine/cpu/state.h"

// The flags of grid.blocked, which say what a ball's next impact must wait for. All are clear between substeps. Until a
// worker has gone through its impacts, no other worker writes the flags of its balls.
enum {
    BP_BLOCKED_BEHIND = 1, // an earlier impact is deferred to the border with the previous worker
    BP_BLOCKED_AHEAD = 2,  // an earlier impact is deferred to the border with the next worker
    BP_BLOCKED_SERIAL = BP_BLOCKED_BEHIND | BP_BLOCKED_AHEAD, // one is left to the serial pass, or to ranks/
    BP_BLOCKED_BATCH = 4                                      // an earlier impact is in the batch that is being filled
};

// Reserves the lists that a worker with this many balls typically needs, so that they do not grow in a later step.
// Returns false when memory runs out.
bool bp_resolve_reserve(bp_world *world, bp_worker *worker, size_t balls);

// Resolves up to BP_BATCH_SIZE contacts that share no ball, with SIMD where it can. They are confirmed impacts, unless
// `isolated` is set: then they are isolated candidates (narrowphase.h), which may be springs or may not overlap.
void bp_resolve_batch(const bp_world *world, bp_worker *worker, const bp_contact *contacts, size_t count,
                      bool isolated);

// Runs one thread's part of the pass, once all workers have found their contacts. It first applies the impulses of
// springs (impulses.h), which must precede all impacts. `context` is the world, and a failure is recorded in the grid.
void bp_resolve_parallel(void *context, int thread);

// Resolves, on the calling thread, the borders that bp_resolve_parallel has left.
void bp_resolve_serial(bp_world *world);

#endif
