// A wall only stops a bedded ball: there is no bounce to rewind, and no energy to account for. Under a pile thousands
// of such balls lean on walls in every substep, so the two plain cases are settled here, at a third of the cost of
// following a path in walls.c.
#ifndef BP_ENGINE_RULES_SLIDING_H
#define BP_ENGINE_RULES_SLIDING_H

#include "engine/rules/effects.h"
#include "engine/rules/meeting.h"

// The sides of a box that has no walls of the caller's. The ball is stopped along an axis if its move ends beyond one.
static inline void bp_sliding_on_side(const bp_box *box, int axis, int32_t clearance, int64_t end, float *velocity)
{
    bool outward = end < clearance ? *velocity < 0 : end > box->size[axis] - clearance && *velocity > 0;
    *velocity = outward && !box->period[axis] ? 0 : *velocity;
}

static inline bool bp_sliding_is_near_side(const bp_box *box, int axis, double position, double distance)
{
    return !box->period[axis] && (position < distance || position > box->size[axis] - distance);
}

// The line that the end of a move is deepest in. Depths are negative outside a line.
typedef struct bp_sliding_line {
    double depth, next_depth; // the second is that in any other line
    bp_vector away, displacement;
    uint32_t segment, surface;
} bp_sliding_line;

// Looks at the lines within `slack` of a ball at `end`. False if one of them is moving or hot.
static inline bool bp_sliding_find_line(const bp_substep *substep, bp_vector end, double clearance, double slack,
                                        bp_sliding_line *deepest)
{
    const bp_lines *lines = &substep->lines;
    bp_vector reach = {clearance + slack, clearance + slack};
    *deepest = (bp_sliding_line){.depth = -slack, .next_depth = -slack, .segment = 0xffffffffU};
    for (bp_lines_search search = bp_lines_begin(lines, &substep->box, bp_minus(end, reach), bp_plus(end, reach));
         bp_lines_next(lines, &substep->box, &search);) {
        BP_GLOBAL const bp_segment *segment = &lines->segments[search.segment];
        BP_GLOBAL const bp_surface *surface = &lines->surfaces[segment->surface];
        bp_vector origin = bp_plus(bp_plus(segment->from, search.displacement), surface->offset);
        bp_vector away = bp_lines_away(segment->along, bp_minus(end, origin));
        double radius = clearance + surface->half_thickness;
        double near = radius + slack + fabs(surface->travel.x) + fabs(surface->travel.y);
        if (bp_dot(away, away) >= near * near)
            continue;
        if (bp_dot(surface->travel, surface->travel) + bp_dot(surface->velocity, surface->velocity) > 0 ||
            surface->temperature > 0)
            return false;
        if (search.segment == deepest->segment && search.displacement.x == deepest->displacement.x &&
            search.displacement.y == deepest->displacement.y)
            continue; // it is listed in several cells
        double depth = radius - bp_magnitude(away);
        double next_depth = bp_maths_max(deepest->next_depth, bp_maths_min(depth, deepest->depth));
        if (depth > deepest->depth)
            *deepest = (bp_sliding_line){depth, 0, away, search.displacement, search.segment, segment->surface};
        deepest->next_depth = next_depth;
    }
    return true;
}

// A short move that ends in at most one line, which stands still: the ball is put back on that line, and loses its
// speed into it. False, with nothing changed, for any other move.
static inline bool bp_sliding_on_line(const bp_substep *substep, bp_body *body, bp_path *path, bp_tally *tally)
{
    double slack = fabs(path->to.x - path->from.x) + fabs(path->to.y - path->from.y) + 2 * BP_MEETING_SKIN;
    if (3 * slack > bp_maths_min(path->clearance, substep->longest_flight))
        return false;
    bp_sliding_line line;
    if (bp_sliding_is_near_side(&substep->box, 0, path->to.x, path->clearance + slack) ||
        bp_sliding_is_near_side(&substep->box, 1, path->to.y, path->clearance + slack) ||
        !bp_sliding_find_line(substep, path->to, path->clearance, slack, &line))
        return false;
    if (line.depth <= BP_MEETING_SKIN)
        return true;
    if (line.depth > slack || line.next_depth + line.depth > BP_MEETING_SKIN)
        return false;
    bp_vector normal = bp_scaled(line.away, 1 / bp_magnitude(line.away));
    bp_vector velocity = {body->velocity[0], body->velocity[1]};
    bp_vector kick = bp_scaled(normal, bp_maths_max(-bp_dot(velocity, normal), 0));
    path->to = bp_plus(path->to, bp_scaled(normal, line.depth));
    body->velocity[0] = (float)(velocity.x + kick.x) + 0.0F; // never -0
    body->velocity[1] = (float)(velocity.y + kick.y) + 0.0F;
    bp_wall_hit hit = {-kick.x * body->mass, -kick.y * body->mass, 0, line.surface, false};
    bp_tally_wall(tally, &hit);
    return true;
}

#endif
