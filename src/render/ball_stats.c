// Gathers balls from a world into a list, and computes the statistics of a sample that the renderer needs.
#include "render/ball_stats.h"

#include "base/error.h"
#include "base/maths.h"
#include "engine/inspect.h"
#include "engine/measure/gather.h"
#include "engine/measure/palette.h"
#include "engine/state/columns.h"

#include <math.h>

// One extra item is reserved so that `items` is never NULL, which memcpy and qsort forbid even for an empty list.
bp_status bp_ball_stats_reserve(bp_ball_list *list, size_t count)
{
    if (!BP_LIST_RESET(NULL, *list, count + 1))
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to draw %zu balls", count);
    return BP_OK;
}

// bp_gather counts the balls even when they do not fit, so a second attempt has enough space.
bp_status bp_ball_stats_gather(bp_ball_list *list, bp_world *world, bp_gather_filter filter)
{
    size_t found = 0;
    bp_status status;
    do {
        status = bp_ball_stats_reserve(list, found);
        if (status == BP_OK)
            status = bp_gather(world, filter, list->items, list->capacity, &found);
    } while (status == BP_OK && found > list->capacity);
    list->count = status == BP_OK ? found : 0;
    return status;
}

bp_ball_extremes bp_ball_stats_extremes(const bp_world *world)
{
    bp_ball_extremes extremes = {.lightest = INFINITY};
    const bp_column *columns = bp_inspect_columns(world), *types = &columns[BP_COLUMN_TYPE];
    for (size_t slot = 0, count = bp_world_count(world); slot < count; slot++) {
        double mass = bp_column_get(&columns[BP_COLUMN_MASS], slot).real;
        double radius = bp_column_get(&columns[BP_COLUMN_RADIUS], slot).real;
        extremes.lightest = bp_maths_min(extremes.lightest, mass);
        extremes.heaviest = bp_maths_max(extremes.heaviest, mass);
        extremes.largest_radius = bp_maths_max(extremes.largest_radius, radius);
        extremes.has_colours |= bp_column_get(&columns[BP_COLUMN_COLOUR], slot).bits != 0;
        extremes.has_types |= bp_column_get(types, slot).bits != bp_column_get(types, 0).bits;
    }
    return extremes;
}

// Returns the standard deviation of one component of velocity. Velocities are measured relative to the first ball's, so
// that the variance is not lost to rounding when all balls share a fast drift.
static double velocity_deviation(const bp_ball_list *sample)
{
    const float *base = sample->items[0].body.velocity;
    double count = (double)sample->count, sums[2] = {0, 0}, squares = 0;
    for (const bp_coloured_body *ball = sample->items; ball < sample->items + sample->count; ball++)
        for (int axis = 0; axis < 2; axis++) {
            double velocity = (double)ball->body.velocity[axis] - base[axis];
            sums[axis] += velocity;
            squares += velocity * velocity;
        }
    return sqrt(fmax(squares - (sums[0] * sums[0] + sums[1] * sums[1]) / count, 0) / (2 * count));
}

// Returns the speed that a ball gains by falling, along each axis, to the side of the box that gravity points to.
static double falling_speed(const bp_world *world, bp_point from)
{
    bp_point gravity, box;
    bp_world_get_gravity(world, &gravity.x, &gravity.y);
    bp_world_get_box(world, NULL, NULL, &box.x, &box.y);
    return sqrt(2 * (fabs(gravity.x) * (gravity.x > 0 ? box.x - from.x : from.x) +
                     fabs(gravity.y) * (gravity.y > 0 ? box.y - from.y : from.y)));
}

bp_ball_stats bp_ball_stats_estimate(const bp_world *world, const bp_ball_extremes *extremes,
                                     const bp_ball_list *sample)
{
    bp_ball_stats stats = {.count = bp_world_count(world)};
    if (sample->count == 0)
        return stats;
    stats.lightest = extremes->lightest;
    stats.heaviest = extremes->heaviest;
    stats.largest_radius = extremes->largest_radius;
    stats.top_speed = bp_inspect_substeps(world).top_speed;
    stats.low = (bp_point){INFINITY, INFINITY};

    // The logarithms are approximate. Taking them relative to the first ball's makes the means exact for equal balls.
    const bp_body *first = &sample->items[0].body;
    double unit = bp_inspect_unit(world), count = (double)sample->count;
    double log_radii = 0, log_masses = 0, squares = 0;
    bp_point sum = {0, 0};
    for (const bp_coloured_body *ball = sample->items; ball < sample->items + sample->count; ball++) {
        const bp_body *body = &ball->body;
        double x = body->position[0] * unit, y = body->position[1] * unit, radius = body->radius;
        log_radii += bp_palette_log2(body->radius) - bp_palette_log2(first->radius);
        log_masses += bp_palette_log2(body->mass) - bp_palette_log2(first->mass);
        squares += (double)body->velocity[0] * body->velocity[0] + (double)body->velocity[1] * body->velocity[1];
        sum = (bp_point){sum.x + x, sum.y + y};
        stats.low = (bp_point){bp_maths_min(stats.low.x, x - radius), bp_maths_min(stats.low.y, y - radius)};
        stats.high = (bp_point){bp_maths_max(stats.high.x, x + radius), bp_maths_max(stats.high.y, y + radius)};
        // Balls may have been added since the extremes were measured.
        stats.lightest = bp_maths_min(stats.lightest, body->mass);
        stats.heaviest = bp_maths_max(stats.heaviest, body->mass);
        stats.largest_radius = bp_maths_max(stats.largest_radius, radius);
    }
    stats.typical_radius = first->radius * exp2(log_radii / count);
    stats.typical_mass = first->mass * exp2(log_masses / count);
    stats.rms_speed = sqrt(squares / count);
    stats.falling_speed = falling_speed(world, (bp_point){sum.x / count, sum.y / count});
    stats.velocity_deviation = velocity_deviation(sample);
    return stats;
}
