// How the engine reads and edits a world's store of balls. A device may hold newer balls than the store, and a back end
// may cache a sorted order of them. So fetch the balls before touching the store, and call bp_balls_changed after
// changing it. Checkpoints and MPI ranks transfer balls as records (their stored form, state/store.h), which involves
// no rounding.
#ifndef BP_ENGINE_BALLS_H
#define BP_ENGINE_BALLS_H

#include "engine/world.h"

// Brings the store up to date from the device, if there is one. Several threads may call it at once.
static inline void bp_balls_fetch(const bp_world *world)
{
    if (world->backend->fetch)
        world->backend->fetch(world);
}

// Returns an error if the device was lost since the last check. ballpit.h promises that the next call that returns a
// status reports such a loss, so each of those calls must check.
static inline bp_status bp_balls_check_device(const bp_world *world)
{
    return world->backend->take_error ? world->backend->take_error(world) : BP_OK;
}

// Does both of the above, for a call that returns a status.
static inline bp_status bp_balls_fetch_and_check(const bp_world *world)
{
    bp_balls_fetch(world);
    return bp_balls_check_device(world);
}

// Visits ranges of slots (indices in the store) that include at least every ball touching a rectangle, which is given
// in position units (state/box.h).
static inline void bp_balls_visit_near(const bp_world *world, const double low[2], const double high[2],
                                       bp_slots_visitor *visit, void *context)
{
    if (!world->backend->visit_near || !world->backend->visit_near(world, low, high, visit, context))
        visit(context, 0, world->store.count);
}

// Tells the back end and the substep controller that the store has changed.
void bp_balls_changed(bp_world *world, bp_change change);

// Returns a ball's record in a form that is the same on every back end. Its position is wrapped into the box, and its
// contact history is cleared unless the physics needs it.
bp_record bp_balls_get_record(const bp_world *world, size_t slot);

// Adds records that are known to be valid and to have new ids. It checks only the limit on the number of balls, and
// changes neither the substep controller nor the next id.
bp_status bp_balls_add_records(bp_world *world, const bp_record *records, size_t count);

// Removes the ball in a slot, and moves the last ball into its place.
void bp_balls_remove_slot(bp_world *world, size_t slot);

// Returns the range of the radii, and measures it if world->radii is stale. Edits only mark world->radii as stale, so
// that changing one ball does not cost a pass over all of them.
bp_radii bp_balls_radii(const bp_world *world);

#endif
