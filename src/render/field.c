#include "render/field.h"

#include "base/error.h"
#include "base/maths.h"
#include "engine/inspect.h"
#include "engine/measure/field.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LEAST_CELL_PIXELS 3
#define LEAST_CELL_BALLS 3
#define FULL_PRESENCE 0.25 // the share of the usual density at which a field is drawn at full strength
#define BLUR_AREA 13.4     // the number of cells whose plain mean would be as steady as the blur's
#define OUTLIERS 0.002     // the share of the balls whose places may be off the scale

enum { MARGIN = 4, HISTOGRAM = 256 }; // cells beyond what is seen, for the blur to draw on; bins

// A cell holds this many times the root of the number of balls in sight. A derivative needs the most.
static const double balls_per_root[BP_SHADE_COUNT] = {
    [BP_SHADE_DENSITY] = 0.008, [BP_SHADE_TEMPERATURE] = 0.016, [BP_SHADE_FLOW] = 0.06, [BP_SHADE_VORTICITY] = 0.14};

bp_cell_grid bp_field_grid(const bp_world *world, const bp_population *population, bp_shade shade, bp_point low,
                           bp_point high, double scale)
{
    double box[2], from[2] = {low.x, low.y}, to[2] = {high.x, high.y};
    bp_world_get_box(world, NULL, NULL, &box[0], &box[1]);
    // The balls are taken to be spread evenly over their part of the box, but never as thinly as far-flung clouds are.
    bp_point spread = {population->high.x - population->low.x, population->high.y - population->low.y};
    double area_each =
        fmin(spread.x * spread.y / (double)population->count, 200 * population->radius * population->radius);
    double seen = fmin(to[0] - from[0], box[0]) * fmin(to[1] - from[1], box[1]) / area_each;
    double balls = fmax(balls_per_root[shade] * sqrt(fmin(seen, (double)population->count)), LEAST_CELL_BALLS);
    double side = fmax(sqrt(balls * area_each), LEAST_CELL_PIXELS / scale);

    bp_cell_grid grid = {0};
    double longer = fmax(box[0], box[1]);
    side = longer / exp2(round(3 * log2(longer / side)) / 3);
    for (int axis = 0; axis < 2; axis++) {
        double count = fmax(round(box[axis] / side), 1);
        grid.side[axis] = box[axis] / count;
        double first = bp_maths_clamp(floor(from[axis] / grid.side[axis]) - MARGIN, 0, count - 1);
        double last = bp_maths_clamp(ceil(to[axis] / grid.side[axis]) + MARGIN, first + 1, count);
        grid.corner[axis] = first * grid.side[axis];
        grid.cells[axis] = (int)(last - first);
        grid.wraps[axis] = last - first == count && bp_inspect_is_periodic(world, axis);
    }
    return grid;
}

double bp_field_giant_radius(const bp_cell_grid *grid, const bp_population *population)
{
    return fmax(fmin(grid->side[0], grid->side[1]) / 4, 3 * population->radius);
}

static size_t cell_count(const bp_cell_grid *grid)
{
    return (size_t)grid->cells[0] * (size_t)grid->cells[1];
}

static bp_status make_room(bp_field_map *map, bp_field_mean *mean, size_t count)
{
    if (count > map->capacity) {
        free(map->cells);
        map->cells = malloc(count * sizeof *map->cells);
        map->capacity = map->cells ? count : 0;
    }
    if (count > mean->capacity) {
        bp_field_free_mean(mean);
        mean->binned = malloc(count * BP_MOTION_TERMS * sizeof *mean->binned);
        mean->sums = calloc(3 * count, sizeof *mean->sums);
        mean->capacity = mean->binned && mean->sums ? count : 0;
    }
    if (count > map->capacity || count > mean->capacity)
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory for a field of %zu cells", count);
    return BP_OK;
}

static bool same_cells(const bp_cell_grid *one, const bp_cell_grid *other)
{
    bool same = true;
    for (int axis = 0; axis < 2; axis++)
        same &= one->corner[axis] == other->corner[axis] && one->side[axis] == other->side[axis] &&
                one->cells[axis] == other->cells[axis];
    return same;
}

// The past fades in the time that sound, or the fastest flow, takes to cross a cell: any longer would smear what moves.
static bp_status add_present(bp_field_mean *mean, const bp_cell_grid *grid, bp_world *world,
                             const bp_population *population)
{
    bp_binning binning = {.corner = {grid->corner[0], grid->corner[1]},
                          .cell[0] = grid->side[0],
                          .cell[1] = grid->side[1],
                          .cells = {grid->cells[0], grid->cells[1]},
                          .radius_limit = (float)bp_field_giant_radius(grid, population)};
    bp_field_set_scales(&binning, population->count, fmin(population->largest_radius, binning.radius_limit),
                        population->heaviest, population->top_speed);
    bp_status status = bp_field_bin(world, &binning, mean->binned);
    if (status != BP_OK)
        return status;

    double time = bp_world_measure(world, BP_QUANTITY_TIME);
    double crossed =
        (time - mean->time) * (population->speed + mean->fastest_flow) / fmin(grid->side[0], grid->side[1]);
    double kept = mean->valid && same_cells(grid, &mean->grid) ? exp(-crossed) : 0, weights[BP_MOTION_TERMS];
    for (int term = 0; term < BP_MOTION_TERMS; term++)
        weights[term] = (1 - kept) / binning.scales[term];
    for (size_t cell = 0; cell < cell_count(grid); cell++)
        for (int term = 0; term < BP_MOTION_TERMS; term++)
            mean->sums[cell].of[term] = kept * mean->sums[cell].of[term] +
                                        weights[term] * (double)mean->binned[cell * BP_MOTION_TERMS + (size_t)term];
    mean->grid = *grid;
    mean->time = time;
    mean->valid = true;
    return BP_OK;
}

// By the weights 1 4 6 4 1, along one axis.
static void blur(const bp_cell_grid *grid, int axis, const bp_field_sums *restrict from, bp_field_sums *restrict to)
{
    ptrdiff_t stride = axis ? grid->cells[0] : 1;
    for (int row = 0; row < grid->cells[1]; row++)
        for (int column = 0; column < grid->cells[0]; column++, from++, to++) {
            int own = axis ? row : column;
            const double *near[5];
            for (int tap = 0; tap < 5; tap++)
                near[tap] = from[(bp_field_index(grid, axis, own + tap - 2) - own) * stride].of;
            for (int term = 0; term < BP_MOTION_TERMS; term++)
                to->of[term] =
                    (near[0][term] + near[4][term] + 4 * (near[1][term] + near[3][term]) + 6 * near[2][term]) / 16;
        }
}

// How many balls the typical ball's cell holds.
static double usual_count(const bp_field_sums *sums, size_t count)
{
    double balls = 0, squares = 0;
    for (size_t cell = 0; cell < count; cell++) {
        balls += sums[cell].of[BP_MOTION_COUNT];
        squares += sums[cell].of[BP_MOTION_COUNT] * sums[cell].of[BP_MOTION_COUNT];
    }
    return balls > 0 ? squares / balls : 1;
}

static bp_field_cell read_cell(const bp_field_map *map, const double *sums, double usual)
{
    double count = sums[BP_MOTION_COUNT], mass = sums[BP_MOTION_MASS];
    if (!(count > 0 && mass > 0))
        return (bp_field_cell){0};
    double x = sums[BP_MOTION_MOMENTUM_X] / mass, y = sums[BP_MOTION_MOMENTUM_Y] / mass, squared = x * x + y * y;
    double value = map->shade == BP_SHADE_DENSITY ? sums[BP_MOTION_AREA] / (map->grid.side[0] * map->grid.side[1])
                   : map->shade == BP_SHADE_TEMPERATURE
                       ? bp_maths_max(sums[BP_MOTION_ENERGY] - mass * squared / 2, 0) / count
                       : sqrt(squared);
    return (bp_field_cell){(float)value, (float)bp_maths_min(count / (FULL_PRESENCE * usual), 1), {(float)x, (float)y}};
}

// How fast the other axis's flow changes along this one. Where there is nothing on one side, there is no shear either.
static double slope(const bp_field_map *map, int axis, int column, int row)
{
    const bp_cell_grid *grid = &map->grid;
    const bp_field_cell *own = &map->cells[row * grid->cells[0] + column];
    int index = axis ? row : column;
    double rise = 0;
    for (int side = -1; side <= 1; side += 2) {
        const bp_field_cell *next =
            own + (ptrdiff_t)(bp_field_index(grid, axis, index + side) - index) * (axis ? grid->cells[0] : 1);
        rise += (double)side * next->presence * (next->flow[1 - axis] - own->flow[1 - axis]);
    }
    return rise / (2 * grid->side[axis]);
}

// The size of value that this share of the balls see exceeded.
static double exceeded_by(const bp_field_map *map, double share)
{
    size_t count = cell_count(&map->grid);
    double top = 0, total = 0, weights[HISTOGRAM] = {0};
    for (size_t cell = 0; cell < count; cell++)
        top = bp_maths_max(top, map->cells[cell].presence == 1 ? fabsf(map->cells[cell].value) : 0);
    for (size_t cell = 0; cell < count && top > 0; cell++)
        if (map->cells[cell].presence == 1) {
            weights[(int)(fabsf(map->cells[cell].value) / top * (HISTOGRAM - 1))]++;
            total++;
        }
    int bin = HISTOGRAM - 1;
    for (double above = weights[bin]; bin > 0 && above <= share * total; above += weights[bin])
        bin--;
    return top * (bin + 1) / HISTOGRAM;
}

// A scale starts wide enough that chance alone is only a shimmer.
static double first_top(const bp_field_map *map, const bp_population *population, double usual)
{
    double chance_flow = population->speed_spread / sqrt(BLUR_AREA * usual);
    switch (map->shade) {
    case BP_SHADE_DENSITY:
        return fmin(2.5 * exceeded_by(map, 0.5), 1);
    case BP_SHADE_TEMPERATURE:
        return 6 * exceeded_by(map, 0.5);
    case BP_SHADE_FLOW:
        return fmax(10 * chance_flow, population->falling_speed);
    default:
        return 8 * chance_flow / map->grid.side[0];
    }
}

bp_status bp_field_measure(bp_field_map *map, bp_field_mean *mean, bp_world *world, const bp_population *population,
                           bp_scales *scales)
{
    const bp_cell_grid *grid = &map->grid;
    size_t count = cell_count(grid);
    // A scale follows the world and not the camera: while the world stands still, finer cells only add noise.
    bool refit = !mean->valid || mean->shade != map->shade || mean->time != bp_world_measure(world, BP_QUANTITY_TIME) ||
                 scales->tops[map->shade] == 0;
    // Vorticity depends on the length over which it is taken, so another size of cell needs another scale.
    if (refit && map->shade == BP_SHADE_VORTICITY && !scales->fixed[map->shade]) {
        scales->tops[map->shade] *= grid->side[0] == scales->vorticity_cell;
        scales->vorticity_cell = grid->side[0];
    }
    bp_status status = make_room(map, mean, count);
    if (status == BP_OK)
        status = add_present(mean, grid, world, population);
    if (status != BP_OK)
        return status;
    bp_field_sums *halfway = mean->sums + count, *blurred = halfway + count;
    blur(grid, 0, mean->sums, halfway);
    blur(grid, 1, halfway, blurred);

    double usual = usual_count(blurred, count), fastest = 0;
    for (size_t index = 0; index < count; index++) {
        const bp_field_cell *cell = &map->cells[index];
        map->cells[index] = read_cell(map, blurred[index].of, usual);
        fastest = bp_maths_max(fastest, cell->presence * (fabsf(cell->flow[0]) + fabsf(cell->flow[1])));
    }
    mean->fastest_flow = fastest;
    for (int row = 0; row < grid->cells[1] && map->shade == BP_SHADE_VORTICITY; row++)
        for (int column = 0; column < grid->cells[0]; column++)
            map->cells[row * grid->cells[0] + column].value =
                (float)(slope(map, 0, column, row) - slope(map, 1, column, row));
    mean->shade = map->shade;
    if (refit)
        bp_shading_reach(scales, map->shade, scales->tops[map->shade] > 0 ? 0 : first_top(map, population, usual),
                         exceeded_by(map, OUTLIERS));
    return BP_OK;
}

bp_field_cell bp_field_at(const bp_field_map *map, bp_point place)
{
    const bp_cell_grid *grid = &map->grid;
    double x = bp_maths_clamp((place.x - grid->corner[0]) / grid->side[0], 0, grid->cells[0]) + 0.5;
    double y = bp_maths_clamp((place.y - grid->corner[1]) / grid->side[1], 0, grid->cells[1]) + 0.5;
    int right = (int)x, upper = (int)y;
    bp_field_cell sum = {0};
    for (int corner = 0; corner < 4; corner++) {
        int back = corner & 1, down = corner >> 1;
        const bp_field_cell *cell =
            &map->cells[bp_field_index(grid, 1, upper - down) * grid->cells[0] + bp_field_index(grid, 0, right - back)];
        float weight = (float)((back ? right + 1 - x : x - right) * (down ? upper + 1 - y : y - upper));
        sum.value += weight * cell->value;
        sum.presence += weight * cell->presence;
        sum.flow[0] += weight * cell->flow[0];
        sum.flow[1] += weight * cell->flow[1];
    }
    return sum;
}

void bp_field_free_mean(bp_field_mean *mean)
{
    free(mean->binned);
    free(mean->sums);
    *mean = (bp_field_mean){0};
}
