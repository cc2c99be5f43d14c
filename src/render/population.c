#include "render/population.h"

#include "base/error.h"
#include "base/maths.h"
#include "engine/inspect.h"
#include "engine/measure/gather.h"
#include "engine/measure/palette.h"
#include "engine/state/columns.h"

#include <math.h>
#include <stdlib.h>

// It keeps nothing. The spare eighth lets the count waver without an allocation each time.
bp_status bp_population_reserve(bp_sightings *list, size_t count)
{
    list->count = 0;
    if (list->items && count <= list->capacity)
        return BP_OK;
    free(list->items);
    list->capacity = count + count / 8 + 1;
    list->items = malloc(list->capacity * sizeof *list->items);
    if (list->items)
        return BP_OK;
    list->capacity = 0;
    return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to draw %zu balls", count);
}

bp_status bp_population_gather(bp_sightings *list, bp_world *world, bp_gather_filter gathering)
{
    size_t found = 0;
    bp_status status;
    do {
        status = bp_population_reserve(list, found);
        if (status == BP_OK)
            status = bp_gather(world, gathering, list->items, list->capacity, &found);
    } while (status == BP_OK && found > list->capacity);
    list->count = status == BP_OK ? found : 0;
    return status;
}

bp_extremes bp_population_extremes(const bp_world *world)
{
    bp_extremes extremes = {.lightest = INFINITY};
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

// Velocities are taken from one ball's, so that a fast drift does not swamp the spread in the sums.
static double speed_spread_of(const bp_sightings *sample)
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

// Along each axis, towards the side that gravity points to.
static double falling_speed(const bp_world *world, bp_point mean_place)
{
    bp_point gravity, box;
    bp_world_get_gravity(world, &gravity.x, &gravity.y);
    bp_world_get_box(world, NULL, NULL, &box.x, &box.y);
    return sqrt(2 * (fabs(gravity.x) * (gravity.x > 0 ? box.x - mean_place.x : mean_place.x) +
                     fabs(gravity.y) * (gravity.y > 0 ? box.y - mean_place.y : mean_place.y)));
}

bp_population bp_population_describe(const bp_world *world, const bp_extremes *extremes, const bp_sightings *sample)
{
    bp_population population = {.count = bp_world_count(world)};
    if (sample->count == 0)
        return population;
    population.lightest = extremes->lightest;
    population.heaviest = extremes->heaviest;
    population.largest_radius = extremes->largest_radius;
    population.top_speed = bp_inspect_substeps(world).top_speed;
    population.low = (bp_point){INFINITY, INFINITY};

    // Octaves are counted from the first ball's, so that they are exact where all are alike.
    const bp_body *first = &sample->items[0].body;
    double unit = bp_inspect_unit(world), count = (double)sample->count;
    double radius_octaves = 0, mass_octaves = 0, squares = 0;
    bp_point places = {0, 0};
    for (const bp_coloured_body *ball = sample->items; ball < sample->items + sample->count; ball++) {
        const bp_body *body = &ball->body;
        double x = body->position[0] * unit, y = body->position[1] * unit, radius = body->radius;
        radius_octaves += bp_palette_log2(body->radius) - bp_palette_log2(first->radius);
        mass_octaves += bp_palette_log2(body->mass) - bp_palette_log2(first->mass);
        squares += (double)body->velocity[0] * body->velocity[0] + (double)body->velocity[1] * body->velocity[1];
        places = (bp_point){places.x + x, places.y + y};
        population.low =
            (bp_point){bp_maths_min(population.low.x, x - radius), bp_maths_min(population.low.y, y - radius)};
        population.high =
            (bp_point){bp_maths_max(population.high.x, x + radius), bp_maths_max(population.high.y, y + radius)};
        // Balls may have been added since the extremes were taken.
        population.lightest = bp_maths_min(population.lightest, body->mass);
        population.heaviest = bp_maths_max(population.heaviest, body->mass);
        population.largest_radius = bp_maths_max(population.largest_radius, radius);
    }
    population.radius = first->radius * exp2(radius_octaves / count);
    population.mass = first->mass * exp2(mass_octaves / count);
    population.speed = sqrt(squares / count);
    population.falling_speed = falling_speed(world, (bp_point){places.x / count, places.y / count});
    population.speed_spread = speed_spread_of(sample);
    return population;
}
