// Fast paths for a bedded ball, one that rests in a pile (touch.h), when it leans on a wall.
//
// In a world whose lasting contacts are springs (spring.h), a wall only stops such a ball: there is no bounce to rewind
// and no energy to account for. Under a pile thousands of balls lean on walls in every substep, so the two common cases
// are handled here, at a third of the cost of the general path in move.c. Lengths are in position units.
#ifndef BP_ENGINE_RULES_SLIDING_H
#define BP_ENGINE_RULES_SLIDING_H

#include "engine/rules/swept.h"
#include "engine/rules/tally_interface.h"

// The first case: a box with no obstacles, whose sides have no settings of their own. Zeroes the velocity along an axis
// if the ball's move ends beyond a side, at `end`, and the velocity points out of the box. The caller clamps the
// position.
static inline void bp_sliding_on_side(const bp_box *box, int axis, int32_t radius, int64_t end, float *velocity)
{
    bool outward = end < radius ? *velocity < 0 : end > box->size[axis] - radius && *velocity > 0;
    *velocity = outward && !box->period[axis] ? 0 : *velocity;
}

static inline bool bp_sliding_is_near_side(const bp_box *box, int axis, double position, double distance)
{
    return !box->period[axis] && (position < distance || position > box->size[axis] - distance);
}

// The segment that a ball overlaps most deeply. A negative depth is a distance outside a segment.
typedef struct bp_sliding_contact {
    double depth, second_depth; // the depth in this segment, and the greatest depth in any other
    bp_vector away;             // from the segment's nearest point to the ball's centre
    bp_vector displacement;     // of the segment's periodic image
    uint32_t segment, surface;
} bp_sliding_contact;

// Finds the deepest of the segments that come within `margin` of a ball centred at `end`. Returns false if any of them
// is moving or has a temperature, which only the general path can handle.
static inline bool bp_sliding_find_deepest(const bp_substep *substep, bp_vector end, double ball_radius, double margin,
                                           bp_sliding_contact *deepest)
{
    const bp_lines *lines = &substep->lines;
    bp_vector extent = {ball_radius + margin, ball_radius + margin};
    *deepest = (bp_sliding_contact){.depth = -margin, .second_depth = -margin, .segment = 0xffffffffU};
    for (bp_lines_search search = bp_lines_begin(lines, &substep->box, bp_minus(end, extent), bp_plus(end, extent));
         bp_lines_next(lines, &substep->box, &search);) {
        BP_GLOBAL const bp_segment *segment = &lines->segments[search.segment];
        BP_GLOBAL const bp_surface *surface = &lines->surfaces[segment->surface];
        bp_vector origin = bp_plus(bp_plus(segment->from, search.displacement), surface->offset);
        bp_vector away = bp_lines_away(segment->along, bp_minus(end, origin));
        double radius = ball_radius + surface->half_thickness;
        double near = radius + margin + fabs(surface->travel.x) + fabs(surface->travel.y);
        if (bp_dot(away, away) >= near * near)
            continue;
        if (bp_dot(surface->travel, surface->travel) + bp_dot(surface->velocity, surface->velocity) > 0 ||
            surface->temperature > 0)
            return false;
        if (search.segment == deepest->segment && search.displacement.x == deepest->displacement.x &&
            search.displacement.y == deepest->displacement.y)
            continue; // the search has returned the same segment again, from another cell
        double depth = radius - bp_magnitude(away);
        double second_depth = bp_maths_max(deepest->second_depth, bp_maths_min(depth, deepest->depth));
        if (depth > deepest->depth)
            *deepest = (bp_sliding_contact){depth, 0, away, search.displacement, search.segment, segment->surface};
        deepest->second_depth = second_depth;
    }
    return true;
}

// The second case: a move, much shorter than the ball's radius, after which the ball overlaps at most one segment (a
// line of an obstacle), and that segment is stationary. Puts the end of the path back on that segment, removes the
// ball's velocity into it, and returns true. Returns false, with nothing changed, for any other move.
static inline bool bp_sliding_on_line(const bp_substep *substep, bp_body *body, bp_swept_path *path, bp_tally *tally)
{
    double margin = fabs(path->to.x - path->from.x) + fabs(path->to.y - path->from.y) + 2 * BP_SWEPT_SLOP;
    if (3 * margin > bp_maths_min(path->radius, substep->max_flight))
        return false;
    bp_sliding_contact contact;
    if (bp_sliding_is_near_side(&substep->box, 0, path->to.x, path->radius + margin) ||
        bp_sliding_is_near_side(&substep->box, 1, path->to.y, path->radius + margin) ||
        !bp_sliding_find_deepest(substep, path->to, path->radius, margin, &contact))
        return false;
    if (contact.depth <= BP_SWEPT_SLOP)
        return true;
    // Give up if the ball began inside the segment, or if pushing it out could put it into another.
    if (contact.depth > margin || contact.second_depth + contact.depth > BP_SWEPT_SLOP)
        return false;
    bp_vector normal = bp_scaled(contact.away, 1 / bp_magnitude(contact.away));
    bp_vector velocity = bp_velocity_of(body);
    bp_vector kick = bp_scaled(normal, bp_maths_max(-bp_dot(velocity, normal), 0));
    path->to = bp_plus(path->to, bp_scaled(normal, contact.depth));
    body->velocity[0] = (float)(velocity.x + kick.x) + 0.0F; // adding zero turns -0 into 0
    body->velocity[1] = (float)(velocity.y + kick.y) + 0.0F;
    bp_wall_impulse impulse = {-kick.x * body->mass, -kick.y * body->mass, 0, contact.surface, false};
    bp_tally_wall(tally, &impulse);
    return true;
}

#endif
