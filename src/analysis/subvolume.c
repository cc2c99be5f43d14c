#include "analysis/subvolume.h"

#include "analysis/mark.h"
#include "analysis/subset.h"
#include "base/error.h"
#include "engine/inspect.h"
#include "engine/measure/gather.h"
#include "engine/state/columns.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// The listed collisions must explain this share of the whole virial. The rest is then put down to rounding.
#define LEAST_LISTED 0.9

// The place is in shares of the box. Rectangles that share an edge share no ball.
static bool holds(bp_box_part part, double x, double y)
{
    return x >= part.left && (x < part.right || part.right == 1) && y >= part.bottom && (y < part.top || part.top == 1);
}

static void count_type(bp_subvolume *measured, uint32_t type, size_t balls)
{
    size_t place = 0;
    while (place < measured->type_count && measured->types[place].type < type)
        place++;
    if (place == BP_SUBVOLUME_TYPES)
        return;
    struct bp_type_count *entry = &measured->types[place];
    if (place == measured->type_count || entry->type != type) {
        measured->type_count += measured->type_count < BP_SUBVOLUME_TYPES;
        memmove(entry + 1, entry, (measured->type_count - 1 - place) * sizeof *entry);
        *entry = (struct bp_type_count){.type = type};
    }
    entry->balls += balls;
}

// Welford's update, which keeps the heat exact beside a fast drift.
static void add_motion(bp_subset *subset, const bp_body *body)
{
    subset->balls++;
    subset->mass += body->mass;
    for (int axis = 0; axis < 2; axis++) {
        double apart = body->velocity[axis] - subset->drift[axis];
        subset->drift[axis] += apart * body->mass / subset->mass;
        subset->heat += body->mass * apart * (body->velocity[axis] - subset->drift[axis]) / 2;
    }
}

bp_status bp_subvolume_measure(bp_world *world, bp_box_part part, size_t sample, bp_subvolume *measured)
{
    double width, height, unit = bp_inspect_unit(world);
    bp_world_get_box(world, NULL, NULL, &width, &height);
    size_t stride = bp_world_count(world) / (sample + 1) + 1, capacity = bp_world_count(world) / stride + 1, found = 0;
    bp_gather_filter wanted = {.centre = {width * (part.left + part.right) / 2, height * (part.bottom + part.top) / 2},
                               .reach = {width * (part.right - part.left) / 2, height * (part.top - part.bottom) / 2},
                               .id = BP_ANY_ID,
                               .stride = (uint32_t)stride};
    *measured = (bp_subvolume){.estimated = stride > 1, .area = 4 * wanted.reach[0] * wanted.reach[1]};
    bp_coloured_body *balls = malloc(capacity * sizeof *balls);
    if (!balls)
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to measure a region");
    bp_status status = bp_gather(world, wanted, balls, capacity, &found);
    bp_subset inside = {0};
    for (size_t index = 0; index < found && status == BP_OK; index++) {
        const bp_body *body = &balls[index].body;
        if (!holds(part, body->position[0] * unit / width, body->position[1] * unit / height))
            continue;
        add_motion(&inside, body);
        count_type(measured, balls[index].type, stride);
    }
    free(balls);
    measured->balls = inside.balls * stride;
    measured->temperature = bp_subset_temperature(&inside);
    return status;
}

// The distance between the centres of two balls that touch. 0 if one of them has since retired.
static double separation_of(bp_world *world, const bp_collision *collision)
{
    const bp_column *radii = &bp_inspect_columns(world)[BP_COLUMN_RADIUS];
    if (!radii->mask) // all balls have one radius
        return 2.0 * radii->values[0].real;
    bp_ball pair[2];
    bp_status status = bp_world_read(world, (uint64_t[]){collision->first, collision->second}, 2, pair);
    return status == BP_OK ? pair[0].radius + pair[1].radius : 0;
}

bp_status bp_subvolume_step(bp_world *world, const bp_box_part *parts, size_t count, bp_subvolume_virials *virials)
{
    double before = bp_world_measure(world, BP_QUANTITY_VIRIAL), x, y, width, height;
    bp_status status = bp_world_set_recording(world, true);
    if (status == BP_OK)
        status = bp_world_step(world, 1);
    bp_world_get_box(world, &x, &y, &width, &height);
    size_t listed = 0;
    const bp_collision *collisions = bp_world_collisions(world, &listed);
    for (size_t index = 0; index < listed && status == BP_OK; index++) {
        const bp_collision *collision = &collisions[index];
        if (collision->second == BP_NO_BALL)
            continue;
        double virial = collision->impulse * separation_of(world, collision);
        virials->listed += virial;
        for (size_t part = 0; part < count; part++)
            if (holds(parts[part], (collision->x - x) / width, (collision->y - y) / height))
                virials->parts[part] += virial;
    }
    if (status == BP_OK) {
        virials->time += bp_world_get_dt(world);
        virials->whole += bp_world_measure(world, BP_QUANTITY_VIRIAL) - before;
    }
    (void)bp_world_set_recording(world, false);
    return status;
}

// A swap's impulse does not lie along the line of centres, so the list overstates its virial. Sharing out the engine's
// own total puts that right.
double bp_subvolume_pressure(const bp_subvolume *measured, const bp_subvolume_virials *virials, size_t index)
{
    if (virials->listed < LEAST_LISTED * virials->whole)
        return NAN;
    double virial = virials->listed > 0 ? virials->whole * virials->parts[index] / virials->listed : 0;
    double ideal =
        measured->balls > 1 && measured->temperature > 0 ? (double)measured->balls * measured->temperature : 0;
    return bp_mark_pressure((bp_push){ideal * virials->time, virial / 2}, virials->time, measured->area);
}
