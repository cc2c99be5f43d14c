// A world shared among MPI ranks (processes), by domain decomposition. The box is divided along one axis into a slab
// for each rank, and the boundary between two slabs is called a cut. Each rank steps the balls of its slab on the CPU
// back end, just as one process would. Three things are added to a substep:
//
//   before a sort              balls that have left the slab migrate to their new rank                  partition.c
//   after finding contacts     neighbours exchange halos, and both find the contacts across their cut   halo.c
//   after resolving contacts   the impacts across cuts, and those that waited for them, are resolved    rounds.c
//
//        rank 0        |        rank 1        |        rank 2
//      o   o   o   h h | h h   o   o   o  h h | h   o    o   o        | a cut      h a ball of a halo
//
// A halo is a slab's balls near a cut, and an impact is a contact that is resolved as an instant collision. A slab is
// at least as wide as the largest ball plus the distance that balls may stray into it from both sides between sorts, so
// only the balls of neighbouring ranks can touch. The result has the same bits as in one process. cpu/slab.h is the
// interface to the back end.
#ifndef BP_ENGINE_RANKS_RANKS_H
#define BP_ENGINE_RANKS_RANKS_H

#include "engine/cpu/slab.h"

enum { BP_NO_CUT = BP_CUTS };

typedef BP_LIST(char) bp_ranks_message; // The count is in bytes.

// An impact that is left for rounds.c: between two of this rank's balls, or between one and a neighbour's.
typedef struct bp_pending_impact {
    bp_contact_key key;
    bp_contact contact; // across a cut, the slot of this rank's ball twice, since the other ball has none here
    int cut;            // the cut that it crosses, or BP_NO_CUT
    uint32_t number;    // its index among that cut's sorted impacts, which is the same on both ranks
} bp_pending_impact;

// One thread's scratch space for halo.c.
typedef struct bp_halo_scratch {
    _Alignas(64) size_t halo_balls[BP_CUTS]; // how many balls the thread's share of each halo has
    BP_LIST(uint64_t) ghosts; // high 32 bits: a received ball's position along the cut; low: its index in the message
    BP_LIST(bp_pending_impact) found;
} bp_halo_scratch;

typedef struct bp_ranks {
    bp_slab slab;
    bp_ranks_message out[BP_CUTS], in[BP_CUTS]; // to and from the neighbour beyond each cut
    BP_LIST(bp_halo_scratch) scratch;           // at least one for each thread
    BP_LIST(int64_t) sums;                      // scratch space for bp_ranks_gather
    BP_LIST(bp_pending_impact) pending;
} bp_ranks;

// Ends all ranks unless `allocated` is true. A rank that runs out of memory in the middle of an exchange has no way to
// tell the others, which would wait for ever.
void bp_ranks_require(const bp_world *world, bool allocated);

// Appends `size` bytes to the outgoing message for a cut.
void bp_ranks_append(bp_world *world, int cut, const void *item, size_t size);

void bp_ranks_destroy(bp_world *world);

// The functions below are collective: all ranks must call them, in the same order.

// Sends both `out` messages and receives both `in` messages.
void bp_ranks_exchange(bp_world *world);

// Updates world->global: the number of balls and the range of radii over all ranks.
void bp_ranks_update_global(bp_world *world);

// Gives every rank the bodies of all ranks, for a world of few balls. On entry `bodies` holds this rank's balls, and it
// must have capacity for those of all ranks.
void bp_ranks_gather(bp_world *world, bp_body *bodies);

// These two are the `find` and `resolve` hooks of bp_slab, where their arguments and results are described.
bool bp_halo_find_contacts(bp_world *world, bool count_only);
void bp_rounds_resolve(bp_world *world, bool failed);

#endif
