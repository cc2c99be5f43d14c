// The one door to the balls, and the way in and out for checkpoints and ranks, which must not round anything.
#ifndef BP_ENGINE_BALLS_H
#define BP_ENGINE_BALLS_H

#include "engine/world.h"

// Call before touching the store: a device may have newer balls. Const calls may do so side by side.
static inline void bp_balls_fetch(const bp_world *world)
{
    if (world->backend->fetch)
        world->backend->fetch(world);
}

// Tells of a device that was lost since the last call with a status, each of which must therefore ask.
static inline bp_status bp_balls_report(const bp_world *world)
{
    return world->backend->report ? world->backend->report(world) : BP_OK;
}

// bp_balls_fetch for a call with a status.
static inline bp_status bp_balls_open(const bp_world *world)
{
    bp_balls_fetch(world);
    return bp_balls_report(world);
}

// Visits runs of slots that hold at least the balls that touch a rectangle, which is given in position units.
static inline void bp_balls_visit_near(const bp_world *world, const double low[2], const double high[2],
                                       bp_slots_visitor *visit, void *context)
{
    if (!world->backend->near || !world->backend->near(world, low, high, visit, context))
        visit(context, 0, world->store.count);
}

// Call after changing the store.
void bp_balls_changed(bp_world *world, bp_change change);

// Call in place of BP_CHANGED_ORDER when a slot's ball has come, moved or grown, or when the last slot has gone.
void bp_balls_displaced(bp_world *world, size_t slot);

// A ball's record, the same whatever the broadphase: its position is wrapped into the box.
bp_record bp_balls_get_record(const bp_world *world, size_t slot);

// Adds records whose ids are known to be new. It checks nothing else either, and leaves the controller and the next id
// alone.
bp_status bp_balls_add_records(bp_world *world, const bp_record *records, size_t count);

// Moves the last ball into the slot.
void bp_balls_take_out(bp_world *world, size_t slot);

// The range of radii, measured if it is stale. That waits for a step, so that a change to one ball need not read all.
bp_radii bp_balls_radii(const bp_world *world);

#endif
