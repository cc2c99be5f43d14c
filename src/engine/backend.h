// A back end is one way to compute the physics that rules/ defines: the reference (reference.c), the CPU (cpu/) or a
// GPU (gpu/). All give the same bits, so a world may change from one to another between any two steps. The step, the
// settings and the measurements use a back end only through the table of functions below.
//
// The store is the host's copy of the balls (state/store.h). A back end may keep it sorted, and a GPU keeps a newer
// copy of its own. So the rest of the engine asks the back end to fetch the balls before it reads the store, and tells
// the back end after it has changed the store. balls.h wraps those calls.
#ifndef BP_ENGINE_BACKEND_H
#define BP_ENGINE_BACKEND_H

#include "engine/measure/accumulator.h"
#include "engine/measure/bins.h"
#include "engine/measure/filter.h"
#include "engine/state/work.h"

// What has changed, and so which of a back end's cached data is out of date.
typedef enum bp_change {
    BP_CHANGED_ORDER = 1,  // balls were added, removed, moved or resized, so no sorted order is valid
    BP_CHANGED_VALUES = 2, // the caller gave balls new values, so no bound on their speed is valid
    BP_CHANGED_WALLS = 4   // an obstacle came, went, jumped or began to move; this needs no fetch of the balls first
} bp_change;

// Receives the slots (indices in the store) from `first` up to, but not including, `end`.
typedef void bp_slots_visitor(void *context, size_t first, size_t end);

// A status other than BP_OK comes with a message. Several threads may call the entries that take a const world at once.
typedef struct bp_backend {
    // Gets ready for a step or a search for overlaps. world->substep already has its settings, and the store has the
    // columns that they need. If the host's memory runs out, it returns BP_ERROR_MEMORY and sets no message.
    bp_status (*prepare)(bp_world *world);

    // Computes the substep that world->substep describes, and adds its counts and maxima to world->tally. No ball moves
    // more than `flight` position units along an axis. Too many overlaps and a lack of memory are reported as counts in
    // the tally, not as a status, because all ranks (MPI processes) must agree on them.
    bp_status (*substep)(bp_world *world, double flight);

    // Finds and counts the overlaps as a substep would, but moves nothing.
    bp_status (*find_overlaps)(bp_world *world);

    // Adds this process's balls to a reduction: a set of sums and maxima over the balls (measure/terms.h).
    void (*reduce)(const bp_world *world, const bp_reduction *reduction, bp_accumulator *accumulator);

    // Implements bp_field_bin.
    bp_status (*bin)(bp_world *world, const bp_binning *binning, void *cells);

    // Fills in the back end's part of the statistics.
    void (*describe)(const bp_world *world, bp_work_stats *work);

    // ---- The entries below may be NULL

    // After a step, removes the balls that have reached their lifespan. `expired` is their number. If it returns false,
    // the step removes them from the store instead.
    bool (*remove_expired)(bp_world *world, size_t expired);

    // Brings the store up to date.
    void (*fetch)(const bp_world *world);

    // Returns and clears any error that occurred during a call that could not return a status.
    bp_status (*take_error)(const bp_world *world);

    // Visits ranges of slots that include every ball touching a rectangle, which is given in position units. Returns
    // false, without visiting any, if it cannot narrow the search.
    bool (*visit_near)(const bp_world *world, const double low[2], const double high[2], bp_slots_visitor *visit,
                       void *context);

    // Implements bp_gather where the back end keeps the balls. Returns false if it cannot, and the store is searched
    // instead.
    bool (*gather)(bp_world *world, const bp_gather_filter *filter, bp_coloured_body *balls, size_t capacity,
                   size_t *found);

    // Discards whatever a change has made out of date.
    void (*invalidate)(bp_world *world, bp_change change);

    // A cheaper form of BP_CHANGED_ORDER, for a change to one slot. The slot has a different ball, or its ball has a
    // new position, radius or mass, or the slot is now past the last ball.
    void (*invalidate_slot)(bp_world *world, size_t slot);
} bp_backend;

#endif
