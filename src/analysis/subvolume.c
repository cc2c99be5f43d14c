// Measures the balls, the temperature and the virial pressure in rectangles within the box.
#include "analysis/subvolume.h"

#include "analysis/sample.h"
#include "analysis/subset.h"
#include "base/error.h"
#include "engine/inspect.h"
#include "engine/measure/gather.h"
#include "engine/state/columns.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// A pressure is reported only if the recorded collisions account for at least this fraction of the engine's virial. A
// larger shortfall means that lasting contacts between resting balls, which are not recorded, carry much of the
// pressure.
static const double MIN_RECORDED_FRACTION = 0.9;

// Returns whether a rectangle contains a point. Both are given as fractions of the box's width and height. A point on
// the edge between two rectangles belongs to only one of them.
static bool contains(bp_relative_region region, double x, double y)
{
    return x >= region.left && (x < region.right || region.right == 1) && y >= region.bottom &&
           (y < region.top || region.top == 1);
}

// Adds balls to the count of their type. If the sorted list of types is full, its highest type is dropped.
static void count_type(bp_subvolume *subvolume, uint32_t type, size_t balls)
{
    size_t index = 0;
    while (index < subvolume->type_count && subvolume->types[index].type < type)
        index++;
    if (index == BP_SUBVOLUME_TYPES)
        return;
    struct bp_type_count *entry = &subvolume->types[index];
    if (index == subvolume->type_count || entry->type != type) {
        subvolume->type_count += subvolume->type_count < BP_SUBVOLUME_TYPES;
        memmove(entry + 1, entry, (subvolume->type_count - 1 - index) * sizeof *entry);
        *entry = (struct bp_type_count){.type = type};
    }
    entry->balls += balls;
}

// Adds a ball to a subset's drift (mean velocity) and thermal energy by Welford's algorithm, which stays accurate when
// the drift is fast.
static void add_to_subset(bp_subset *subset, const bp_body *body)
{
    subset->balls++;
    subset->mass += body->mass;
    for (int axis = 0; axis < 2; axis++) {
        double deviation = body->velocity[axis] - subset->drift[axis];
        subset->drift[axis] += deviation * body->mass / subset->mass;
        subset->thermal_energy += body->mass * deviation * (body->velocity[axis] - subset->drift[axis]) / 2;
    }
}

bp_status bp_subvolume_measure(bp_world *world, bp_relative_region region, size_t max_balls, bp_subvolume *subvolume)
{
    double width, height, unit = bp_inspect_unit(world);
    bp_world_get_box(world, NULL, NULL, &width, &height);
    size_t stride = bp_world_count(world) / (max_balls + 1) + 1;
    size_t capacity = bp_world_count(world) / stride + 1, found = 0;
    bp_gather_filter filter = {
        .centre = {width * (region.left + region.right) / 2, height * (region.bottom + region.top) / 2},
        .half_size = {width * (region.right - region.left) / 2, height * (region.top - region.bottom) / 2},
        .id = BP_ANY_ID,
        .stride = (uint32_t)stride};
    *subvolume = (bp_subvolume){.estimated = stride > 1, .area = 4 * filter.half_size[0] * filter.half_size[1]};
    bp_coloured_body *balls = malloc(capacity * sizeof *balls);
    if (!balls)
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to measure a region");
    bp_status status = bp_gather(world, filter, balls, capacity, &found);
    bp_subset inside = {0};
    for (size_t index = 0; index < found && status == BP_OK; index++) {
        const bp_body *body = &balls[index].body;
        if (!contains(region, body->position[0] * unit / width, body->position[1] * unit / height))
            continue;
        add_to_subset(&inside, body);
        count_type(subvolume, balls[index].type, stride);
    }
    free(balls);
    subvolume->balls = inside.balls * stride;
    subvolume->temperature = bp_subset_temperature(&inside);
    return status;
}

// Returns the distance between the centres of two colliding balls. If the radii differ and one of the balls has since
// been removed at the end of its lifespan, the distance is unknown and 0 is returned.
static double centre_distance(bp_world *world, const bp_collision *collision)
{
    const bp_column *radii = &bp_inspect_columns(world)[BP_COLUMN_RADIUS];
    if (!radii->mask) // a mask of 0 means that all balls have the same radius
        return 2.0 * radii->values[0].real;
    bp_ball pair[2];
    bp_status status = bp_world_read(world, (uint64_t[]){collision->first, collision->second}, 2, pair);
    return status == BP_OK ? pair[0].radius + pair[1].radius : 0;
}

bp_status bp_subvolume_step(bp_world *world, const bp_relative_region *regions, size_t count,
                            bp_subvolume_virials *virials)
{
    double before = bp_world_measure(world, BP_QUANTITY_VIRIAL), x, y, width, height;
    bp_status status = bp_world_set_recording(world, true);
    if (status == BP_OK)
        status = bp_world_step(world, 1);
    bp_world_get_box(world, &x, &y, &width, &height);
    size_t collision_count = 0;
    const bp_collision *collisions = bp_world_collisions(world, &collision_count);
    for (size_t index = 0; index < collision_count && status == BP_OK; index++) {
        const bp_collision *collision = &collisions[index];
        if (collision->second == BP_NO_BALL) // a bounce off a wall
            continue;
        double virial = collision->impulse * centre_distance(world, collision);
        virials->recorded += virial;
        for (size_t region = 0; region < count; region++)
            if (contains(regions[region], (collision->x - x) / width, (collision->y - y) / height))
                virials->regions[region] += virial;
    }
    if (status == BP_OK) {
        virials->time += bp_world_get_dt(world);
        virials->total += bp_world_measure(world, BP_QUANTITY_VIRIAL) - before;
    }
    (void)bp_world_set_recording(world, false);
    return status;
}

// When balls swap their velocities (the mode swap), an impulse does not lie along the line of centres, so impulse times
// distance overstates the virial. The recorded virials are therefore used only as weights, to divide the engine's total
// among the rectangles.
double bp_subvolume_pressure(const bp_subvolume *subvolume, const bp_subvolume_virials *virials, size_t index)
{
    if (virials->recorded < MIN_RECORDED_FRACTION * virials->total)
        return NAN;
    double virial = virials->recorded > 0 ? virials->total * virials->regions[index] / virials->recorded : 0;
    double ideal =
        subvolume->balls > 1 && subvolume->temperature > 0 ? (double)subvolume->balls * subvolume->temperature : 0;
    return bp_sample_pressure((bp_pressure_integral){ideal * virials->time, virial / 2}, virials->time,
                              subvolume->area);
}
