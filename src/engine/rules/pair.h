// The physics of a pair of balls: whether they overlap, and how an impact (an instant collision) between them is
// resolved. The formulas are in collision.h. Every function gives the same bits whichever ball is passed first, so a
// back end may find pairs in any order. Lengths are in position units and times in scaled time (substep.h).
#ifndef BP_ENGINE_RULES_PAIR_H
#define BP_ENGINE_RULES_PAIR_H

#include "engine/rules/collision.h"
#include "engine/rules/substep.h"
#include "engine/rules/tally_interface.h"

static inline bp_gap bp_pair_gap(const bp_substep *substep, const bp_body *first, const bp_body *second)
{
    bp_vector delta = {bp_box_minimum_image(&substep->box, 0, second->position[0] - first->position[0]),
                       bp_box_minimum_image(&substep->box, 1, second->position[1] - first->position[1])};
    return bp_collision_gap(delta, first->radius, second->radius, substep->box.scale);
}

// Returns whether a pair overlaps, and if so adds its depth to the tally (tally_interface.h), for the substep
// controller. Call it once for a pair, after flight and before any contact is resolved.
static inline bool bp_pair_find(const bp_substep *substep, const bp_body *first, const bp_body *second, bp_tally *tally)
{
    bp_gap gap = bp_pair_gap(substep, first, second);
    if (gap.excess <= 0)
        return false;
    float depth = bp_collision_depth(gap, first->radius, second->radius, (float)substep->box.scale);
    bp_tally_count(tally, BP_COUNT_CONTACTS, 1);
    if (depth > substep->depth_threshold) {
        bp_tally_count(tally, BP_COUNT_OVERLAPS, 1);
        bp_tally_count(tally, BP_COUNT_DEPTH, (int64_t)(depth * BP_DEPTH_ONE));
        bp_tally_maximum(tally, BP_MAXIMUM_DEPTH, depth);
        if (substep->lists_overlaps) { // an overlap is listed as an event, with its depth in place of the impulse
            bool reversed = second->id < first->id;
            bp_collision_event event = {.first = reversed ? second->id : first->id,
                                        .second = reversed ? first->id : second->id,
                                        .impulse = depth};
            bp_tally_event(tally, &event);
        }
    }
    return true;
}

static inline bp_vector bp_pair_relative_velocity(const bp_body *first, const bp_body *second)
{
    return bp_minus(bp_velocity_of(second), bp_velocity_of(first));
}

// Returns an overlapping pair's age: the time since its touch, by which pairs are ordered (contact_order.h). Call it
// before any contact is resolved.
static inline uint32_t bp_pair_age(const bp_substep *substep, const bp_body *first, const bp_body *second)
{
    bp_gap gap = bp_pair_gap(substep, first, second);
    return bp_collision_age(bp_collision_time_since_touch(gap, bp_pair_relative_velocity(first, second)),
                            substep->duration);
}

// Adds a collision to the tally's events, as seen from the ball with the lower id. The bodies must be as they were
// before the collision. It took place `elapsed` ago, with the second centre at `delta` from the first, and `changes`
// are its changes of velocity.
static inline void bp_pair_record(const bp_substep *substep, const bp_body *first, const bp_body *second,
                                  bp_vector delta, double elapsed, bp_changes changes, bp_tally *tally)
{
    const bp_box *box = &substep->box;
    bool reversed = second->id < first->id;
    const bp_body ball = reversed ? *second : *first;
    bp_vector normal = bp_scaled(delta, (reversed ? -1 : 1) / bp_magnitude(delta));
    // The point of contact divides the line between the centres in the ratio of the radii.
    double to_point = bp_magnitude(delta) * ball.radius * box->scale / bp_pair_gap(substep, first, second).radius_sum;
    bp_vector offset = bp_minus(bp_scaled(normal, to_point), bp_scaled(bp_velocity_of(&ball), elapsed));
    bp_collision_event event = {ball.id,
                                reversed ? first->id : second->id,
                                bp_box_coordinate(box, 0, ball.position[0] + llrint(offset.x)),
                                bp_box_coordinate(box, 1, ball.position[1] + llrint(offset.y)),
                                normal.x + 0.0, // adding zero turns -0 into 0
                                normal.y + 0.0,
                                ball.mass * bp_magnitude(reversed ? changes.second : changes.first),
                                substep->end_time - elapsed * box->unit,
                                BP_EVENT_NO_WALL};
    bp_tally_event(tally, &event);
}

// Resolves a pair as an impact: changes the velocities if the balls were approaching, and moves the balls apart. Does
// nothing if an earlier impact has already separated them.
void bp_pair_resolve(const bp_substep *substep, bp_body *first, bp_body *second, bp_tally *tally);

// The first half of bp_pair_resolve, which needs no walls. Changes everything except the positions, and stores the
// changes of position in `shifts`. Returns false, with nothing changed, if the balls do not overlap.
bool bp_pair_collide(const bp_substep *substep, bp_body *first, bp_body *second, bp_changes *shifts, bp_tally *tally);

// The second half of bp_pair_resolve. Moves the balls by `shifts`, bouncing them off any walls on the way.
void bp_pair_shift(const bp_substep *substep, bp_body *first, bp_body *second, bp_changes shifts, bp_tally *tally);

#endif
