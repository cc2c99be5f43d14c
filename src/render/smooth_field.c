// Computes a field for display: chooses a grid, has the engine sum the balls into its cells, averages the sums over
// time, blurs them, and turns them into density, temperature, flow or vorticity.
#include "render/smooth_field.h"

#include "base/error.h"
#include "base/maths.h"
#include "engine/inspect.h"
#include "engine/measure/field.h"

#include <math.h>
#include <string.h>

#define MIN_CELL_PIXELS 3      // the minimum width of a cell, before it is rounded to one of the fixed sizes
#define MIN_CELL_BALLS 3       // the minimum number of balls in an average cell, before that rounding
#define OPAQUE_DENSITY 0.25    // a cell with this fraction of the typical count of balls is drawn opaque
#define BLUR_CELLS 13.4        // the blur reduces noise as a mean of this many cells would: 1 / sum(weight^2)
#define OUTLIER_FRACTION 0.002 // this fraction of the occupied cells may lie beyond the end of the colour scale

enum { MARGIN_CELLS = 4 }; // the grid extends this far beyond the view, so that the blur has data at the view's edge

// The number of balls in an average cell is this factor times the square root of the number in view, so that both the
// noise and the blur shrink as a world grows. Vorticity is a derivative, so it is the noisiest and needs the largest
// cells.
static const double cell_size_factors[BP_COLOUR_MODE_COUNT] = {[BP_COLOUR_DENSITY] = 0.008,
                                                               [BP_COLOUR_TEMPERATURE] = 0.016,
                                                               [BP_COLOUR_FLOW] = 0.06,
                                                               [BP_COLOUR_VORTICITY] = 0.14};

void bp_smooth_field_choose_grid(bp_smooth_field *field, const bp_world *world, const bp_ball_stats *stats,
                                 bp_point low, bp_point high, double scale)
{
    double box[2], from[2] = {low.x, low.y}, to[2] = {high.x, high.y};
    bp_world_get_box(world, NULL, NULL, &box[0], &box[1]);
    // Assume that the balls fill their bounding box evenly. Dense clouds that lie far apart would make that area far
    // too large, so it is capped.
    bp_point extent = {stats->high.x - stats->low.x, stats->high.y - stats->low.y};
    double area_per_ball =
        fmin(extent.x * extent.y / (double)stats->count, 200 * stats->typical_radius * stats->typical_radius);
    double in_view = fmin(to[0] - from[0], box[0]) * fmin(to[1] - from[1], box[1]) / area_per_ball;
    double per_cell = fmax(cell_size_factors[field->mode] * sqrt(fmin(in_view, (double)stats->count)), MIN_CELL_BALLS);
    double side = fmax(sqrt(per_cell * area_per_ball), MIN_CELL_PIXELS / scale);

    // Cells come in three sizes per doubling and divide the box evenly, so they stay in place while the camera pans.
    bp_smooth_grid *grid = &field->grid;
    double longer = fmax(box[0], box[1]);
    side = longer / exp2(round(3 * log2(longer / side)) / 3);
    for (int axis = 0; axis < 2; axis++) {
        double count = fmax(round(box[axis] / side), 1);
        grid->side[axis] = box[axis] / count;
        double first = bp_maths_clamp(floor(from[axis] / grid->side[axis]) - MARGIN_CELLS, 0, count - 1);
        double end = bp_maths_clamp(ceil(to[axis] / grid->side[axis]) + MARGIN_CELLS, first + 1, count);
        grid->corner[axis] = first * grid->side[axis];
        grid->cells[axis] = (int)(end - first);
        grid->periodic[axis] = end - first == count && bp_inspect_is_periodic(world, axis);
    }
    field->max_radius = fmax(fmin(grid->side[0], grid->side[1]) / 4, 3 * stats->typical_radius);
}

static size_t cell_count(const bp_smooth_grid *grid)
{
    return (size_t)grid->cells[0] * (size_t)grid->cells[1];
}

static bool same_grid(const bp_smooth_grid *one, const bp_smooth_grid *other)
{
    bool same = true;
    for (int axis = 0; axis < 2; axis++)
        same &= one->corner[axis] == other->corner[axis] && one->side[axis] == other->side[axis] &&
                one->cells[axis] == other->cells[axis];
    return same;
}

// Sums the balls into cells, and blends the sums into an exponential moving average. Its time constant is the time to
// cross one cell at the rms speed plus the fastest flow. A longer time constant would smear sound waves and moving
// features.
static bp_status update_average(bp_smooth_history *history, const bp_smooth_field *field, bp_world *world,
                                const bp_ball_stats *stats)
{
    const bp_smooth_grid *grid = &field->grid;
    bp_binning binning = {.corner = {grid->corner[0], grid->corner[1]},
                          .cell_size = {grid->side[0], grid->side[1]},
                          .cells = {grid->cells[0], grid->cells[1]},
                          .radius_limit = (float)field->max_radius};
    bp_field_set_scales(&binning, stats->count, fmin(stats->largest_radius, binning.radius_limit), stats->heaviest,
                        stats->top_speed);
    const int64_t *binned = history->binned.items;
    bp_status status = bp_field_bin(world, &binning, history->binned.items);
    if (status != BP_OK)
        return status;

    bp_smooth_sums *average = history->sums.items;
    double time = bp_world_measure(world, BP_QUANTITY_TIME), decay = 0, weights[BP_MOTION_TERMS];
    double travel = (time - history->time) * (stats->rms_speed + history->fastest_flow);
    if (history->valid && same_grid(grid, &history->grid))
        decay = exp(-travel / fmin(grid->side[0], grid->side[1]));
    else
        memset(average, 0, cell_count(grid) * sizeof *average);
    for (int term = 0; term < BP_MOTION_TERMS; term++)
        weights[term] = (1 - decay) / binning.scales[term];
    for (size_t cell = 0; cell < cell_count(grid); cell++)
        for (int term = 0; term < BP_MOTION_TERMS; term++)
            average[cell].term[term] = decay * average[cell].term[term] + weights[term] * (double)*binned++;
    history->grid = *grid;
    history->time = time;
    history->valid = true;
    return BP_OK;
}

// Blurs the sums along one axis with the binomial kernel 1 4 6 4 1.
static void blur(const bp_smooth_grid *grid, int axis, const bp_smooth_sums *restrict from, bp_smooth_sums *restrict to)
{
    ptrdiff_t stride = axis ? grid->cells[0] : 1;
    for (int row = 0; row < grid->cells[1]; row++)
        for (int column = 0; column < grid->cells[0]; column++, from++, to++) {
            int index = axis ? row : column;
            const double *taps[5];
            for (int tap = 0; tap < 5; tap++)
                taps[tap] = from[(bp_smooth_field_index(grid, axis, index + tap - 2) - index) * stride].term;
            for (int term = 0; term < BP_MOTION_TERMS; term++)
                to->term[term] =
                    (taps[0][term] + taps[4][term] + 4 * (taps[1][term] + taps[3][term]) + 6 * taps[2][term]) / 16;
        }
}

// Returns the number of balls in the cell that a typical ball is in. The mean is over balls and not over cells, so that
// empty space does not lower it.
static double typical_count(const bp_smooth_sums *sums, size_t cells)
{
    double balls = 0, squares = 0;
    for (size_t cell = 0; cell < cells; cell++) {
        balls += sums[cell].term[BP_MOTION_COUNT];
        squares += sums[cell].term[BP_MOTION_COUNT] * sums[cell].term[BP_MOTION_COUNT];
    }
    return balls > 0 ? squares / balls : 1;
}

// Turns one cell's sums into the field's quantity. Vorticity needs the neighbours' flows, so it is filled in later.
static bp_smooth_cell cell_from_sums(const bp_smooth_field *field, const double *sums, double typical)
{
    double count = sums[BP_MOTION_COUNT], mass = sums[BP_MOTION_MASS];
    if (!(count > 0 && mass > 0))
        return (bp_smooth_cell){0};
    double vx = sums[BP_MOTION_MOMENTUM_X] / mass, vy = sums[BP_MOTION_MOMENTUM_Y] / mass, squared = vx * vx + vy * vy;
    double value = field->mode == BP_COLOUR_DENSITY ? sums[BP_MOTION_AREA] / (field->grid.side[0] * field->grid.side[1])
                   : field->mode == BP_COLOUR_TEMPERATURE
                       ? bp_maths_max(sums[BP_MOTION_ENERGY] - mass * squared / 2, 0) / count
                       : sqrt(squared);
    double occupancy = bp_maths_min(count / (OPAQUE_DENSITY * typical), 1);
    return (bp_smooth_cell){(float)value, (float)occupancy, {(float)vx, (float)vy}};
}

// Returns dvy/dx for axis 0, or dvx/dy for axis 1, by a central difference. Each neighbour is weighted by its
// occupancy, so that the border of empty space does not count as shear.
static double shear(const bp_smooth_field *field, int axis, int column, int row)
{
    const bp_smooth_grid *grid = &field->grid;
    const bp_smooth_cell *cell = &field->cells[row * grid->cells[0] + column];
    ptrdiff_t stride = axis ? grid->cells[0] : 1;
    int index = axis ? row : column;
    double difference = 0;
    for (int sign = -1; sign <= 1; sign += 2) {
        const bp_smooth_cell *next = cell + (bp_smooth_field_index(grid, axis, index + sign) - index) * stride;
        difference += (double)sign * next->occupancy * (next->flow[1 - axis] - cell->flow[1 - axis]);
    }
    return difference / (2 * grid->side[axis]);
}

// Returns the absolute value that `fraction` of the opaque cells (those of occupancy 1) exceed, rounded up to a bin of
// a histogram.
static double upper_quantile(const bp_smooth_field *field, double fraction)
{
    enum { BINS = 256 };
    const bp_smooth_cell *end = field->cells + cell_count(&field->grid);
    double maximum = 0, total = 0, counts[BINS] = {0};
    for (const bp_smooth_cell *cell = field->cells; cell < end; cell++)
        maximum = bp_maths_max(maximum, cell->occupancy == 1 ? fabsf(cell->value) : 0);
    for (const bp_smooth_cell *cell = field->cells; cell < end && maximum > 0; cell++)
        if (cell->occupancy == 1) {
            counts[(int)(fabsf(cell->value) / maximum * (BINS - 1))]++;
            total++;
        }
    int bin = BINS - 1;
    for (double above = counts[bin]; bin > 0 && above <= fraction * total; above += counts[bin])
        bin--;
    return maximum * (bin + 1) / BINS;
}

// Returns the initial maximum of a colour scale. It is high enough that thermal noise spans little of the colour map.
static double initial_maximum(const bp_smooth_field *field, const bp_ball_stats *stats, double typical)
{
    double flow_noise = stats->velocity_deviation / sqrt(BLUR_CELLS * typical);
    switch (field->mode) {
    case BP_COLOUR_DENSITY:
        return fmin(2.5 * upper_quantile(field, 0.5), 1);
    case BP_COLOUR_TEMPERATURE:
        return 6 * upper_quantile(field, 0.5);
    case BP_COLOUR_FLOW:
        return fmax(10 * flow_noise, stats->falling_speed);
    default: // vorticity
        return 8 * flow_noise / field->grid.side[0];
    }
}

bp_status bp_smooth_field_update(bp_smooth_field *field, bp_smooth_history *history, bp_world *world,
                                 const bp_ball_stats *stats, bp_colour_scales *scales)
{
    const bp_smooth_grid *grid = &field->grid;
    bp_colour_mode mode = field->mode;
    size_t count = cell_count(grid);
    // Zooming into a paused world must not widen the scale, since the finer cells add only noise.
    bool refit = !history->valid || history->mode != mode ||
                 history->time != bp_world_measure(world, BP_QUANTITY_TIME) || scales->maxima[mode] == 0;
    // Vorticity depends on the length over which it is measured, so a new size of cell needs a new scale.
    if (refit && mode == BP_COLOUR_VORTICITY && !scales->fixed[mode] && scales->vorticity_cell_width != grid->side[0]) {
        scales->maxima[mode] = 0;
        scales->vorticity_cell_width = grid->side[0];
    }
    if (!BP_LIST_RESERVE(NULL, history->binned, count * BP_MOTION_TERMS) ||
        !BP_LIST_RESERVE(NULL, history->sums, 3 * count) ||
        (count > field->capacity &&
         !bp_list_grow(NULL, &field->cells, &field->capacity, 0, count, sizeof *field->cells)))
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory for a field of %zu cells", count);
    bp_status status = update_average(history, field, world, stats);
    if (status != BP_OK)
        return status;
    bp_smooth_sums *blurred_in_x = history->sums.items + count, *blurred = blurred_in_x + count;
    blur(grid, 0, history->sums.items, blurred_in_x);
    blur(grid, 1, blurred_in_x, blurred);

    double typical = typical_count(blurred, count), fastest = 0;
    for (size_t index = 0; index < count; index++) {
        bp_smooth_cell cell = field->cells[index] = cell_from_sums(field, blurred[index].term, typical);
        fastest = bp_maths_max(fastest, cell.occupancy * (fabsf(cell.flow[0]) + fabsf(cell.flow[1])));
    }
    history->fastest_flow = fastest;
    history->mode = mode;
    for (int row = 0; row < grid->cells[1] && mode == BP_COLOUR_VORTICITY; row++)
        for (int column = 0; column < grid->cells[0]; column++)
            field->cells[row * grid->cells[0] + column].value =
                (float)(shear(field, 0, column, row) - shear(field, 1, column, row));
    if (refit)
        bp_colour_grow_scale(scales, mode, scales->maxima[mode] > 0 ? 0 : initial_maximum(field, stats, typical),
                             upper_quantile(field, OUTLIER_FRACTION));
    return BP_OK;
}

bp_smooth_cell bp_smooth_field_at(const bp_smooth_field *field, bp_point position)
{
    const bp_smooth_grid *grid = &field->grid;
    double x = bp_maths_clamp((position.x - grid->corner[0]) / grid->side[0], 0, grid->cells[0]) + 0.5;
    double y = bp_maths_clamp((position.y - grid->corner[1]) / grid->side[1], 0, grid->cells[1]) + 0.5;
    int right = (int)x, upper = (int)y; // with the 0.5 added, this is the next centre to the right and above
    bp_smooth_cell sum = {0};
    for (int corner = 0; corner < 4; corner++) {
        int left = corner & 1, down = corner >> 1;
        int column = bp_smooth_field_index(grid, 0, right - left), row = bp_smooth_field_index(grid, 1, upper - down);
        const bp_smooth_cell *cell = &field->cells[row * grid->cells[0] + column];
        float weight = (float)((left ? right + 1 - x : x - right) * (down ? upper + 1 - y : y - upper));
        sum.value += weight * cell->value;
        sum.occupancy += weight * cell->occupancy;
        sum.flow[0] += weight * cell->flow[0];
        sum.flow[1] += weight * cell->flow[1];
    }
    return sum;
}
