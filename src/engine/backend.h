// A way to run the rules. Every back end gives the reference's bits, so a world may change from one to another between
// any two steps. The step, the settings and the measurements know a back end by this table alone.
#ifndef BP_ENGINE_BACKEND_H
#define BP_ENGINE_BACKEND_H

#include "engine/measure/bins.h"
#include "engine/measure/filter.h"
#include "engine/measure/totals.h"
#include "engine/state/work.h"

// What is no longer true of the balls in the store.
typedef enum bp_change {
    BP_CHANGED_ORDER = 1,  // they may have come, gone, moved or grown, so that no sorted order holds
    BP_CHANGED_VALUES = 2, // the caller gave them new values, so that no bound on their speed holds
    BP_CHANGED_ALL = 3,
    BP_CHANGED_WALLS = 4 // the store is as it was, and may be out of date, but an obstacle has come, gone or jumped
} bp_change;

typedef void bp_slots_visitor(void *context, size_t first, size_t last);

// An entry may be NULL where it says so. A status other than BP_OK comes with a message.
typedef struct bp_backend {
    // Before a step or a survey, once world->substep has its settings and the store all the arrays that they call for.
    // Returns BP_ERROR_MEMORY with no message when the host's memory runs out.
    bp_status (*prepare)(bp_world *world);

    // Takes world->substep, in which no ball flies more than `flight` units along an axis, and adds its counts and
    // maxima to world->tally. A heap that is too deep and a lack of memory are counts, since ranks must agree on them.
    bp_status (*substep)(bp_world *world, double flight);

    // Counts the overlaps as a substep would, and moves nothing.
    bp_status (*survey)(bp_world *world);

    // When a step ends: adds to world->tally the sums and events and wall hits that its substeps held back. May be
    // NULL.
    bp_status (*finish)(bp_world *world);

    // After a step: drops the balls that have used up their lifespan, which are so many. If it returns false, they are
    // taken out of the store instead. May be NULL.
    bool (*retire)(bp_world *world, size_t expired);

    // Adds up this process's balls. Several threads may call it at once, as they may the next three.
    void (*sum)(const bp_world *world, const bp_reduction *question, bp_totals *totals);

    // Brings the store up to date. May be NULL.
    void (*fetch)(const bp_world *world);

    // Tells, once, of a failure that a call without a status met. May be NULL.
    bp_status (*report)(const bp_world *world);

    // Visits runs of slots that hold every ball that touches a rectangle, given in units. Returns false, having visited
    // none, if it knows no better than all of them. May be NULL.
    bool (*near)(const bp_world *world, const double low[2], const double high[2], bp_slots_visitor *visit,
                 void *context);

    // bp_field_bin.
    bp_status (*bin)(bp_world *world, const bp_binning *binning, void *cells);

    // bp_gather, for a back end that keeps the balls outside the store. May be NULL.
    bp_status (*gather)(bp_world *world, const bp_gather_filter *wanted, bp_coloured_body *balls, size_t capacity,
                        size_t *found);

    // The store has changed behind the back end's back. May be NULL.
    void (*forget)(bp_world *world, bp_change change);

    // A lesser BP_CHANGED_ORDER, of one slot alone: see bp_balls_displaced. May be NULL.
    void (*displace)(bp_world *world, size_t slot);

    // Fills in what ran the last step, or would run the first.
    void (*describe)(const bp_world *world, bp_work *work);
} bp_backend;

#endif
