// Two balls: whether they overlap, and how they part. This is the definition, and it gives the same bits whichever ball
// is named first.
#ifndef BP_ENGINE_RULES_PAIR_H
#define BP_ENGINE_RULES_PAIR_H

#include "engine/rules/collision.h"
#include "engine/rules/effects.h"
#include "engine/rules/substep.h"

static inline bp_gap bp_pair_gap(const bp_substep *substep, const bp_body *first, const bp_body *second)
{
    bp_vector apart = {bp_box_shortest(&substep->box, 0, second->position[0] - first->position[0]),
                       bp_box_shortest(&substep->box, 1, second->position[1] - first->position[1])};
    return bp_collision_gap(apart, first->radius, second->radius, substep->box.scale);
}

// Whether a pair overlaps, before anything is resolved. If so its depth is noted, for the substep controller.
static inline bool bp_pair_find(const bp_substep *substep, const bp_body *first, const bp_body *second, bp_tally *tally)
{
    bp_gap gap = bp_pair_gap(substep, first, second);
    if (gap.excess <= 0)
        return false;
    float depth = bp_collision_depth(gap, first->radius, second->radius, (float)substep->box.scale);
    bp_tally_count(tally, BP_COUNT_FOUND, 1);
    if (depth > substep->least_depth) {
        bp_tally_count(tally, BP_COUNT_OVERLAPS, 1);
        bp_tally_count(tally, BP_COUNT_DEPTH, (int64_t)(depth * BP_DEPTH_ONE));
        bp_tally_maximum(tally, BP_MAXIMUM_DEPTH, depth);
        if (substep->listing) { // an event that has the depth for its impulse
            bool turned = second->id < first->id;
            bp_collision_event event = {
                .first = turned ? second->id : first->id, .second = turned ? first->id : second->id, .impulse = depth};
            bp_tally_event(tally, &event);
        }
    }
    return true;
}

static inline bp_vector bp_pair_relative(const bp_body *first, const bp_body *second)
{
    return (bp_vector){(double)second->velocity[0] - first->velocity[0],
                       (double)second->velocity[1] - first->velocity[1]};
}

// Of a pair that overlaps, before anything is resolved.
static inline uint32_t bp_pair_age(const bp_substep *substep, const bp_body *first, const bp_body *second)
{
    return bp_collision_age(bp_collision_since(bp_pair_gap(substep, first, second), bp_pair_relative(first, second)),
                            substep->span);
}

// Tells of a collision. The bodies are as they were before it, and `apart` runs from the first centre to the second
// where they collided, `since` ago.
static inline void bp_pair_record(const bp_substep *substep, const bp_body *first, const bp_body *second,
                                  bp_vector apart, double since, bp_changes changes, bp_tally *tally)
{
    const bp_box *box = &substep->box;
    bool turned = second->id < first->id;
    const bp_body ball = turned ? *second : *first;
    bp_vector normal = bp_scaled(apart, (turned ? -1 : 1) / bp_magnitude(apart));
    double arm = bp_magnitude(apart) * ball.radius * box->scale / bp_pair_gap(substep, first, second).reach;
    bp_vector velocity = {ball.velocity[0], ball.velocity[1]};
    bp_vector offset = bp_minus(bp_scaled(normal, arm), bp_scaled(velocity, since));
    bp_collision_event event = {ball.id,
                                turned ? first->id : second->id,
                                bp_box_coordinate(box, 0, ball.position[0] + llrint(offset.x)),
                                bp_box_coordinate(box, 1, ball.position[1] + llrint(offset.y)),
                                normal.x + 0.0,
                                normal.y + 0.0,
                                ball.mass * bp_magnitude(turned ? changes.second : changes.first),
                                substep->end - since * box->unit,
                                BP_EVENT_NO_WALL};
    bp_tally_event(tally, &event);
}

// Resolves a pair as an impact, if it still overlaps.
void bp_pair_resolve(const bp_substep *substep, bp_body *first, bp_body *second, bp_tally *tally);

// The two halves of that, of which only the second meets walls. The first changes all but the positions, and gives the
// shifts that part the balls, in units. It returns false if they do not overlap.
bool bp_pair_collide(const bp_substep *substep, bp_body *first, bp_body *second, bp_changes *shifts, bp_tally *tally);
void bp_pair_shift(const bp_substep *substep, bp_body *first, bp_body *second, bp_changes shifts, bp_tally *tally);

#endif
