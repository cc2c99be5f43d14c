#include "analysis/compare/tracers.h"

#include "base/error.h"
#include "base/exact_sum.h"
#include "engine/inspect.h"
#include "engine/state/boundary.h"
#include "engine/state/columns.h"

#include <math.h>
#include <stdlib.h>

enum { SAMPLE = 16384 };

typedef struct bp_tracer {
    uint64_t id;
    double x, y;             // at the last look
    double moved_x, moved_y; // since the start
} bp_tracer;

static int compare_ids(const void *first, const void *second)
{
    uint64_t left = ((const bp_tracer *)first)->id, right = ((const bp_tracer *)second)->id;
    return (left > right) - (left < right);
}

// The first slot from `slot` on that passes the sieve, or the world's count. Multiplying by 2^64 over the golden ratio
// spreads any run of ids evenly.
static size_t next_traced(const bp_tracers *tracers, const bp_world *world, size_t slot)
{
    const bp_column *ids = &bp_inspect_columns(world)[BP_COLUMN_ID_LOW];
    size_t count = bp_world_count(world);
    while (slot < count && bp_column_get(ids, slot).bits * UINT64_C(0x9E3779B97F4A7C15) > tracers->sieve)
        slot++;
    return slot;
}

bp_status bp_tracers_start(bp_tracers *tracers, const bp_world *world)
{
    size_t count = bp_world_count(world), chosen = 0;
    *tracers = (bp_tracers){.sieve = count > SAMPLE ? UINT64_MAX / count * SAMPLE : UINT64_MAX};
    for (size_t slot = next_traced(tracers, world, 0); slot < count; slot = next_traced(tracers, world, slot + 1))
        chosen++;
    tracers->list = calloc(chosen + 1, sizeof *tracers->list);
    if (!tracers->list)
        return bp_error_set(BP_ERROR_MEMORY, "no memory to follow %zu balls", chosen);
    for (size_t slot = next_traced(tracers, world, 0); slot < count; slot = next_traced(tracers, world, slot + 1)) {
        bp_ball ball;
        bp_inspect_read_slots(world, slot, 1, &ball);
        tracers->list[tracers->count++] = (bp_tracer){.id = ball.id, .x = ball.x, .y = ball.y};
    }
    qsort(tracers->list, tracers->count, sizeof *tracers->list, compare_ids);
    return BP_OK;
}

void bp_tracers_free(bp_tracers *tracers)
{
    free(tracers->list);
    *tracers = (bp_tracers){0};
}

// A quarter of the box at the top speed, which leaves room for a ball to be knocked faster on the way.
uint64_t bp_tracers_patience(const bp_world *world)
{
    if (bp_world_get_boundary(world) == BP_BOUNDARY_WALLS)
        return UINT64_MAX;
    double width, height, gravity_x, gravity_y;
    bp_world_get_box(world, NULL, NULL, &width, &height);
    bp_world_get_gravity(world, &gravity_x, &gravity_y);
    double reach = fmin(width, height) / 4;
    double time = fmin(reach / bp_inspect_substeps(world).top_speed, sqrt(reach / hypot(gravity_x, gravity_y)));
    return (uint64_t)fmax(1, fmin(time / bp_world_get_dt(world), 1e18));
}

double bp_tracers_follow(bp_tracers *tracers, const bp_world *world)
{
    bp_boundary boundary = bp_world_get_boundary(world);
    bool periodic[2] = {bp_boundary_is_periodic(boundary, 0), bp_boundary_is_periodic(boundary, 1)};
    double width, height, seen = 0;
    bp_exact_sum sums[2] = {0}, squares = {0}; // since the order of the slots depends on the back end
    bp_world_get_box(world, NULL, NULL, &width, &height);
    size_t count = bp_world_count(world);
    for (size_t slot = next_traced(tracers, world, 0); slot < count; slot = next_traced(tracers, world, slot + 1)) {
        bp_ball ball;
        bp_inspect_read_slots(world, slot, 1, &ball);
        bp_tracer *tracer =
            bsearch(&(bp_tracer){.id = ball.id}, tracers->list, tracers->count, sizeof *tracer, compare_ids);
        if (!tracer)
            continue;
        tracer->moved_x += periodic[0] ? remainder(ball.x - tracer->x, width) : ball.x - tracer->x;
        tracer->moved_y += periodic[1] ? remainder(ball.y - tracer->y, height) : ball.y - tracer->y;
        tracer->x = ball.x;
        tracer->y = ball.y;
        seen++;
        bp_exact_sum_add(&sums[0], periodic[0] ? tracer->moved_x : 0);
        bp_exact_sum_add(&sums[1], periodic[1] ? tracer->moved_y : 0);
        bp_exact_sum_add(&squares, tracer->moved_x * tracer->moved_x + tracer->moved_y * tracer->moved_y);
    }
    if (seen == 0)
        return NAN;
    double drift_x = bp_exact_sum_value(&sums[0]), drift_y = bp_exact_sum_value(&sums[1]);
    return fmax(0, bp_exact_sum_value(&squares) - (drift_x * drift_x + drift_y * drift_y) / seen) / seen;
}
