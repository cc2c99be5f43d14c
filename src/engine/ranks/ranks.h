// A world shared among ranks. Each owns a slab of the box, and steps its own balls just as one process would. Three
// things are added:
//
//   at each sort      balls that have left the slab are handed over                                    migrate.c
//   after the sweep   neighbours trade their edge balls, and both find the contacts between them       edges.c
//   last of all       those contacts, and all that had to wait for them, are resolved in their order    rounds.c
//
// A slab is at least as wide as the largest ball and the drift on both its sides, so only neighbours ever touch.
#ifndef BP_ENGINE_RANKS_RANKS_H
#define BP_ENGINE_RANKS_RANKS_H

#include "engine/cpu/state.h"
#include "engine/rules/look_ahead.h"

enum { BP_BELOW, BP_ABOVE, BP_SIDES };

typedef BP_LIST(char) bp_parcel;

// A contact that waits for the rounds: between two of this rank's balls, or one and a neighbour's.
typedef struct bp_pending {
    bp_contact_key key;
    bp_contact contact; // across a cut, both name this rank's ball
    int side;           // BP_SIDES for neither
    uint32_t number;    // its place in the order of its cut's contacts, which both ranks agree on
} bp_pending;

// What one thread keeps for the search across the cuts.
typedef struct bp_searcher {
    _Alignas(64) size_t packed[BP_SIDES]; // the edge balls in its share
    BP_LIST(uint64_t) order;              // the neighbour's: a position along the cut, above a place in the parcel
    BP_LIST(bp_pending) found;
} bp_searcher;

typedef struct bp_ranks {
    bp_slab slab;
    int axis; // that the cuts are positions on
    int32_t cuts[BP_SIDES];
    int32_t stray; // how far past a cut a ball may be, in units

    bp_parcel out[BP_SIDES], in[BP_SIDES];
    BP_LIST(bp_searcher) searchers; // at least one for each thread
    BP_LIST(int64_t) counts;        // of each rank's balls
    BP_LIST(bp_pending) pending;
} bp_ranks;

// Appends to a parcel. Like every allocation in mid-trade, it ends all ranks if memory runs out.
void bp_ranks_pack(bp_world *world, int side, const void *item, size_t size);
void bp_ranks_require(const bp_world *world, bool room);

// Sends both `out` parcels and receives both `in` parcels.
void bp_ranks_trade(bp_world *world);

// Brings the figures over all ranks up to date.
void bp_ranks_count(bp_world *world);

// In a world of a few balls: given the bodies of its own, each rank gets those of all.
void bp_ranks_gather(bp_world *world, bp_body *bodies);

// Hands every ball to the rank whose slab it is in. Positions must be wrapped.
void bp_ranks_migrate(bp_world *world);

// After a sort: agrees on `stray`, and keeps the sweep from resolving balls that a neighbour's may touch.
void bp_ranks_guard_edges(bp_world *world);

// Lists the contacts across both cuts as pending, and blocks their balls. A survey only counts them.
void bp_ranks_find(bp_world *world, bool surveying);

// In place of bp_resolve_deferred.
void bp_ranks_resolve(bp_world *world);

void bp_ranks_destroy(bp_world *world);

#endif
