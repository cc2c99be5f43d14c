// The first wall that a ball meets on a straight path. The whole path is tested, in the wall's own frame, so no ball
// can pass through a line however fast either moves. Where they meet, the wall is from then on a plane that touches it
// there.
#ifndef BP_ENGINE_RULES_MEETING_H
#define BP_ENGINE_RULES_MEETING_H

#include "base/maths.h"
#include "engine/rules/substep.h"

// A ball meets a line only once it is this many units into it, and is put back on its surface. Rounding can therefore
// never leave a ball that it has just met still in contact, nor make one that slides along trip over a joint
// (elastic_balls_keep_their_energy_on_slopes_and_pegs).
#define BP_MEETING_SKIN 2.0

// A part of a move, in units.
typedef struct bp_path {
    bp_vector from, to;
    double left; // the share of the substep that passes on the way: 0 for the shift of a collision
    double clearance;
} bp_path;

typedef struct bp_meeting {
    double when;      // the share of the path before it; above 1 for no meeting
    bp_vector normal; // from the wall to the ball
    double depth;     // how far behind the plane the path ends
    double sunk;      // how far behind it the path starts, if that is more than rounding explains; or else 0
    uint32_t surface, segment;
} bp_meeting;

static inline bp_meeting bp_meeting_none(void)
{
    return (bp_meeting){.when = 2};
}

static inline double bp_meeting_sunk(double depth)
{
    return depth > 2 * BP_MEETING_SKIN ? depth : 0;
}

// The least and the greatest place of a centre between two sides of the box.
static inline bp_vector bp_meeting_span(const bp_box *box, int axis, double clearance)
{
    int32_t middle = box->size[axis] / 2;
    bool fits = 2 * clearance <= box->size[axis]; // rounding may make a ball wider than its box
    return fits ? (bp_vector){clearance, box->size[axis] - clearance} : (bp_vector){middle, middle};
}

static inline void bp_meeting_with_sides(const bp_box *box, const bp_path *path, bp_meeting *first)
{
    for (int axis = 0; axis < 2; axis++) {
        bp_vector span = bp_meeting_span(box, axis, path->clearance);
        double from = axis ? path->from.y : path->from.x;
        double to = axis ? path->to.y : path->to.x;
        if (box->period[axis] || (to >= span.x && to <= span.y))
            continue;
        bool far = to > span.y;
        double depth = far ? to - span.y : span.x - to;
        double height = far ? span.y - from : from - span.x;
        double when = height > 0 ? height / (height + depth) : 0;
        double sign = far ? -1 : 1;
        if (when < first->when)
            *first = (bp_meeting){
                when, {axis ? 0 : sign, axis ? sign : 0}, depth, bp_meeting_sunk(-height), (uint32_t)(2 * axis + far),
                0};
    }
}

// When a point that starts outside a circle about the origin enters it, or 2.
static inline double bp_meeting_entry(bp_vector start, bp_vector move, double radius)
{
    double closing = -bp_dot(start, move);
    double outside = bp_dot(start, start) - radius * radius;
    double squared = closing * closing - bp_dot(move, move) * outside;
    return closing > 0 && squared > 0 ? bp_maths_max(outside, 0) / (closing + sqrt(squared)) : 2;
}

// When a point comes within `radius` of a segment that starts at the origin, or above 1.
static inline double bp_meeting_time(bp_vector along, bp_vector start, bp_vector move, double radius)
{
    double length = bp_magnitude(along);
    double height = bp_cross(along, start); // times the length, as is the next
    double closing = height > 0 ? -bp_cross(along, move) : bp_cross(along, move);
    double above =
        bp_maths_max(fabs(height) - radius * length, 0); // rounding may put a point that is outside just within
    if (above > 0 && !(closing > above))
        return 2;
    if (closing > above) {
        double when = above / closing;
        double share = bp_dot(bp_plus(start, bp_scaled(move, when)), along);
        if (share >= 0 && share <= length * length)
            return when;
    }
    return bp_maths_min(bp_meeting_entry(start, move, radius), bp_meeting_entry(bp_minus(start, along), move, radius));
}

// A segment with its radius is convex, so a move that ends beyond the tangent nearest to its start cannot meet it.
// `away` runs from the segment to that start. This one test rules out nearly every segment that is tried.
static inline bool bp_meeting_is_ruled_out(bp_vector away, bp_vector move, double radius)
{
    double inner = radius - BP_MEETING_SKIN;
    double squared = bp_dot(away, away);
    double height = squared + bp_dot(away, move); // times the length of `away`
    return (squared > 1) & (height * fabs(height) > inner * inner * squared);
}

static inline bp_meeting bp_meeting_with_segment(bp_vector along, bp_vector start, bp_vector move, double radius)
{
    bp_vector away = bp_lines_away(along, start);
    double inner = radius - BP_MEETING_SKIN;
    double when = bp_dot(away, away) <= inner * inner ? 0 : bp_meeting_time(along, start, move, inner);
    if (when > 1)
        return bp_meeting_none();
    away = bp_lines_away(along, bp_plus(start, bp_scaled(move, when)));
    // A centre that lies on the segment itself leaves to its left, or upwards from a peg.
    bp_vector normal = bp_dot(away, away) > 1     ? away
                       : bp_dot(along, along) > 0 ? (bp_vector){-along.y, along.x}
                                                  : (bp_vector){0, 1};
    normal = bp_scaled(normal, 1 / bp_magnitude(normal));
    double depth = radius - bp_dot(bp_plus(away, bp_scaled(move, 1 - when)), normal);
    double sunk = bp_meeting_sunk(radius - bp_dot(away, normal));
    return depth > BP_MEETING_SKIN ? (bp_meeting){when, normal, depth, sunk, 0, 0} : bp_meeting_none();
}

// Ties are settled by what the meetings are, so the order in which the grid lists segments does not matter.
static inline bool bp_meeting_is_before(const bp_meeting *one, const bp_meeting *other)
{
    if (one->when != other->when)
        return one->when < other->when;
    if (one->depth != other->depth)
        return one->depth > other->depth;
    if (one->surface != other->surface || one->segment != other->segment)
        return one->surface != other->surface ? one->surface < other->surface : one->segment < other->segment;
    return one->normal.x != other->normal.x ? one->normal.x < other->normal.x : one->normal.y < other->normal.y;
}

static inline void bp_meeting_with_lines(const bp_substep *substep, const bp_path *path, bp_meeting *first)
{
    const bp_lines *lines = &substep->lines;
    bp_vector move = bp_minus(path->to, path->from);
    bp_vector end = bp_plus(path->from, bp_scaled(move, first->when < 1 ? first->when : 1));
    bp_vector low = {bp_maths_min(end.x, path->from.x) - path->clearance,
                     bp_maths_min(end.y, path->from.y) - path->clearance};
    bp_vector high = {bp_maths_max(end.x, path->from.x) + path->clearance,
                      bp_maths_max(end.y, path->from.y) + path->clearance};
    for (bp_lines_search search = bp_lines_begin(lines, &substep->box, low, high);
         bp_lines_next(lines, &substep->box, &search);) {
        BP_GLOBAL const bp_segment *segment = &lines->segments[search.segment];
        BP_GLOBAL const bp_surface *surface = &lines->surfaces[segment->surface];
        bp_vector travel = bp_scaled(surface->travel, path->left);
        bp_vector origin = bp_minus(bp_plus(bp_plus(segment->from, search.displacement), surface->offset), travel);
        bp_vector start = bp_minus(path->from, origin);
        double radius = path->clearance + surface->half_thickness;
        if (bp_meeting_is_ruled_out(bp_lines_away(segment->along, start), bp_minus(move, travel), radius))
            continue;
        bp_meeting meeting = bp_meeting_with_segment(segment->along, start, bp_minus(move, travel), radius);
        meeting.surface = segment->surface;
        meeting.segment = search.segment;
        if (meeting.when <= 1 && bp_meeting_is_before(&meeting, first))
            *first = meeting;
    }
}

#endif
