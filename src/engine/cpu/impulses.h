// Sums the impulses that springs (lasting contacts in a pile; rules/spring.h) put on each ball, and then applies them.
// The sums are of integers, so their order does not matter.
//
// Each worker (thread) owns some of the balls. While it finds contacts, it adds the impulses of springs between two of
// its balls straight to grid.impulses. If the other ball is another worker's, it sends both impulses instead, which
// means putting them in a list. Once all workers have finished, each adds the sent impulses that are for its balls, and
// moves each ball once. All sums are zero between substeps.
#ifndef BP_ENGINE_CPU_IMPULSES_H
#define BP_ENGINE_CPU_IMPULSES_H

#include "engine/cpu/state.h"

typedef struct bp_sent_impulse {
    bp_impulse impulse;
    uint32_t slot;
} bp_sent_impulse;

// Computes one spring without SIMD, counts it in the worker's tally, and adds its impulses. The worker owns both balls.
void bp_impulses_add_spring(const bp_world *world, bp_worker *worker, bp_contact spring);

// Sends an impulse for a ball that any worker may own. Returns false when memory runs out.
bool bp_impulses_send(bp_world *world, bp_worker *worker, uint32_t slot, bp_impulse impulse);

// Applies the summed impulses to the worker's balls, and clears them.
void bp_impulses_apply(bp_world *world, bp_worker *worker);

// Clears all impulses after a substep that failed.
void bp_impulses_discard(bp_world *world);

#endif
