// Swept collision tests: they find the first wall that a ball hits on a straight path. The whole path is tested, in the
// wall's own frame, so no ball can tunnel through a wall however fast either moves.
//
// The ball is shrunk to a point and the walls are grown by its radius. A side of the box is then a plane, and a segment
// of an obstacle is a capsule: all points within some radius of the segment. A hit describes the wall by its tangent
// plane at the point of impact. Lengths are in position units, and a time is a fraction of the path, from 0 to 1.
#ifndef BP_ENGINE_RULES_SWEPT_H
#define BP_ENGINE_RULES_SWEPT_H

#include "base/maths.h"
#include "engine/rules/substep.h"

// A ball hits a segment only once it is this many position units inside, and is then put back on the surface. Rounding
// can therefore neither make it hit the same segment again at once, nor make a sliding ball catch on the joint between
// two (test: elastic_balls_keep_their_energy_on_slopes_and_pegs).
#define BP_SWEPT_SLOP 2.0

// The time of a hit that does not happen. Any time above 1 means the same.
#define BP_SWEPT_NEVER 2.0

// A straight move of a ball's centre.
typedef struct bp_swept_path {
    bp_vector from, to;
    double substep_fraction; // how much of the substep passes on the way: 1 for a whole flight, 0 for an instant move
    double radius;           // the ball's bp_move_wall_radius
} bp_swept_path;

typedef struct bp_swept_hit {
    double time;
    bp_vector normal;   // the unit vector from the wall to the ball
    double depth;       // how far behind the tangent plane the path ends
    double start_depth; // how far behind it the ball already is at `time`, or 0 if rounding explains that
    uint32_t surface, segment;
} bp_swept_hit;

static inline bp_swept_hit bp_swept_miss(void)
{
    return (bp_swept_hit){.time = BP_SWEPT_NEVER};
}

// Returns the depth, or 0 if it is so small that rounding explains it.
static inline double bp_swept_beyond_rounding(double depth)
{
    return depth > 2 * BP_SWEPT_SLOP ? depth : 0;
}

// Returns the lowest (x) and the highest (y) position of a ball's centre between two opposite sides of the box.
static inline bp_vector bp_swept_range(const bp_box *box, int axis, double radius)
{
    int32_t middle = box->size[axis] / 2;
    bool fits = 2 * radius <= box->size[axis]; // rounding may make a ball wider than its box
    return fits ? (bp_vector){radius, box->size[axis] - radius} : (bp_vector){middle, middle};
}

// Replaces `first` by the path's hit on a side of the box, if that comes earlier.
static inline void bp_swept_test_sides(const bp_box *box, const bp_swept_path *path, bp_swept_hit *first)
{
    for (int axis = 0; axis < 2; axis++) {
        bp_vector range = bp_swept_range(box, axis, path->radius);
        double from = axis ? path->from.y : path->from.x;
        double to = axis ? path->to.y : path->to.x;
        if (box->period[axis] || (to >= range.x && to <= range.y))
            continue;
        bool far = to > range.y;
        double depth = far ? to - range.y : range.x - to;
        double height = far ? range.y - from : from - range.x;
        double time = height > 0 ? height / (height + depth) : 0;
        double sign = far ? -1 : 1;
        bp_vector normal = {axis ? 0 : sign, axis ? sign : 0};
        // The sides are numbered left, right, bottom, top, so this one is 2 * axis + far.
        if (time < first->time)
            *first =
                (bp_swept_hit){time, normal, depth, bp_swept_beyond_rounding(-height), (uint32_t)(2 * axis + far), 0};
    }
}

// Returns when a point that goes from `start` by `move` enters a circle about the origin. That is the smaller root of
// |start + move t| = radius, in the form that avoids cancellation.
static inline double bp_swept_circle_time(bp_vector start, bp_vector move, double radius)
{
    double closing = -bp_dot(start, move);
    double outside = bp_dot(start, start) - radius * radius;
    double discriminant = closing * closing - bp_dot(move, move) * outside;
    return closing > 0 && discriminant > 0 ? bp_maths_max(outside, 0) / (closing + sqrt(discriminant)) : BP_SWEPT_NEVER;
}

// Returns when such a point enters the capsule round the segment from the origin to `along`. It tries the flat side
// that faces the point, and then the two round ends.
static inline double bp_swept_capsule_time(bp_vector along, bp_vector start, bp_vector move, double radius)
{
    // These distances across the segment are all multiplied by its length, which saves a division. `above` is clamped
    // because rounding may put a point that is outside the capsule just within its flat side.
    double length = bp_magnitude(along);
    double height = bp_cross(along, start);
    double closing = height > 0 ? -bp_cross(along, move) : bp_cross(along, move);
    double above = bp_maths_max(fabs(height) - radius * length, 0);
    if (above > 0 && !(closing > above))
        return BP_SWEPT_NEVER;
    if (closing > above) {
        double time = above / closing;
        double projection = bp_dot(bp_plus(start, bp_scaled(move, time)), along);
        if (projection >= 0 && projection <= length * length)
            return time;
    }
    return bp_maths_min(bp_swept_circle_time(start, move, radius),
                        bp_swept_circle_time(bp_minus(start, along), move, radius));
}

// A cheap test that rejects nearly every segment. A capsule is convex, so a move cannot hit it if it starts and ends
// outside the tangent nearest to its start. `away` runs from the segment's nearest point to that start.
static inline bool bp_swept_surely_misses(bp_vector away, bp_vector move, double radius)
{
    double inner = radius - BP_SWEPT_SLOP;
    double squared = bp_dot(away, away);
    double height = squared + bp_dot(away, move); // of the end above the segment, times the length of `away`
    // This tests height / |away| > inner without a square root. fabs keeps the sign of `height` in its square.
    return (squared > 1) & (height * fabs(height) > inner * inner * squared);
}

// Returns the hit of a point on one capsule, with `surface` and `segment` left at 0. A point that starts inside hits it
// at time 0, unless it leaves by itself.
static inline bp_swept_hit bp_swept_capsule_hit(bp_vector along, bp_vector start, bp_vector move, double radius)
{
    bp_vector away = bp_lines_away(along, start);
    double inner = radius - BP_SWEPT_SLOP;
    double time = bp_dot(away, away) <= inner * inner ? 0 : bp_swept_capsule_time(along, start, move, inner);
    if (time > 1)
        return bp_swept_miss();
    away = bp_lines_away(along, bp_plus(start, bp_scaled(move, time)));
    // A centre on the segment itself has no nearest way out. It leaves to the left, or upwards if the segment is a peg.
    bp_vector normal = bp_dot(away, away) > 1     ? away
                       : bp_dot(along, along) > 0 ? (bp_vector){-along.y, along.x}
                                                  : (bp_vector){0, 1};
    normal = bp_scaled(normal, 1 / bp_magnitude(normal));
    double depth = radius - bp_dot(bp_plus(away, bp_scaled(move, 1 - time)), normal);
    double start_depth = bp_swept_beyond_rounding(radius - bp_dot(away, normal));
    return depth > BP_SWEPT_SLOP ? (bp_swept_hit){time, normal, depth, start_depth, 0, 0} : bp_swept_miss();
}

// Orders hits by time. Every tie is broken, so the order in which the grid returns segments cannot change a result.
static inline bool bp_swept_is_before(const bp_swept_hit *one, const bp_swept_hit *other)
{
    if (one->time != other->time)
        return one->time < other->time;
    if (one->depth != other->depth)
        return one->depth > other->depth;
    if (one->surface != other->surface || one->segment != other->segment)
        return one->surface != other->surface ? one->surface < other->surface : one->segment < other->segment;
    return one->normal.x != other->normal.x ? one->normal.x < other->normal.x : one->normal.y < other->normal.y;
}

// Replaces `first` by the path's first hit on an obstacle, if that comes earlier.
static inline void bp_swept_test_obstacles(const bp_substep *substep, const bp_swept_path *path, bp_swept_hit *first)
{
    const bp_lines *lines = &substep->lines;
    bp_vector move = bp_minus(path->to, path->from);
    bp_vector end = bp_plus(path->from, bp_scaled(move, first->time < 1 ? first->time : 1));
    bp_vector low = {bp_maths_min(end.x, path->from.x) - path->radius,
                     bp_maths_min(end.y, path->from.y) - path->radius};
    bp_vector high = {bp_maths_max(end.x, path->from.x) + path->radius,
                      bp_maths_max(end.y, path->from.y) + path->radius};
    for (bp_lines_search search = bp_lines_begin(lines, &substep->box, low, high);
         bp_lines_next(lines, &substep->box, &search);) {
        BP_GLOBAL const bp_segment *segment = &lines->segments[search.segment];
        BP_GLOBAL const bp_surface *surface = &lines->surfaces[segment->surface];
        // The offset is the wall's at the end of the substep, so its travel is taken back to find where it started.
        bp_vector travel = bp_scaled(surface->travel, path->substep_fraction);
        bp_vector origin = bp_minus(bp_plus(bp_plus(segment->from, search.displacement), surface->offset), travel);
        bp_vector start = bp_minus(path->from, origin);
        double radius = path->radius + surface->half_thickness;
        if (bp_swept_surely_misses(bp_lines_away(segment->along, start), bp_minus(move, travel), radius))
            continue;
        bp_swept_hit hit = bp_swept_capsule_hit(segment->along, start, bp_minus(move, travel), radius);
        hit.surface = segment->surface;
        hit.segment = search.segment;
        if (hit.time <= 1 && bp_swept_is_before(&hit, first))
            *first = hit;
    }
}

#endif
