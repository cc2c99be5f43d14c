// Measures fields: grids of sums over the balls. The sums are taken in fixed point, so that they do not depend on the
// order of the balls. This file chooses the fixed-point scales, and converts the sums back for bp_world_measure_field.
#include "engine/measure/field.h"

#include "engine/balls.h"
#include "engine/measure/reduce.h"

#include <stdlib.h>

// Returns the largest power of two by which `count` terms of this size can be multiplied while their sum stays below
// 2^61. Allowing for at least 4096 terms keeps each below 2^49, within the range of bp_bins_round.
static double scale_for(double count, double largest_term)
{
    int exponent;
    frexp(fmax(fmax(count, 4096) * largest_term, 0x1p-900), &exponent);
    return ldexp(1, 61 - exponent);
}

void bp_field_set_scales(bp_binning *binning, size_t count, double largest_radius, double heaviest, double top_speed)
{
    double balls = (double)count;
    double speed = bp_control_speed_bound(top_speed);
    binning->scales[BP_MOTION_COUNT] = 1;
    binning->scales[BP_MOTION_AREA] = scale_for(balls, BP_PI * largest_radius * largest_radius);
    binning->scales[BP_MOTION_MASS] = scale_for(balls, heaviest);
    binning->scales[BP_MOTION_MOMENTUM_X] = binning->scales[BP_MOTION_MOMENTUM_Y] = scale_for(balls, heaviest * speed);
    binning->scales[BP_MOTION_ENERGY] = scale_for(balls, heaviest * speed * speed);
}

bp_status bp_field_bin(bp_world *world, const bp_binning *binning, void *cells)
{
    return world->backend->bin(world, binning, cells);
}

static bp_status check_grid(double x, double y, double width, double height, size_t columns, size_t rows)
{
    if (!(isfinite(x) && isfinite(y) && width >= BP_MIN_SIDE && width <= BP_MAX_SIDE && height >= BP_MIN_SIDE &&
          height <= BP_MAX_SIDE))
        return bp_error_set(BP_ERROR_ARGUMENT,
                            "a field needs a finite corner and sides from %g to %g, not %g by %g at %g,%g", BP_MIN_SIDE,
                            BP_MAX_SIDE, width, height, x, y);
    if (columns == 0 || rows == 0)
        return bp_error_set(BP_ERROR_ARGUMENT, "a field needs at least one column and one row");
    if (columns > BP_MAX_FIELD_CELLS / rows)
        return bp_error_set(BP_ERROR_LIMIT, "a field of %zu by %zu is past the limit of %d cells", columns, rows,
                            BP_MAX_FIELD_CELLS);
    return BP_OK;
}

// Sets the binning's scales from the largest radius, mass and speed. Those are measured afresh, not taken from a cache,
// so that equal states give equal fields whatever their past.
static void choose_scales(const bp_world *world, bp_binning *binning)
{
    bp_reduction_result all =
        bp_reduce(world, (bp_reduction){.kind = BP_REDUCE_MASS_SUBSET, .mass_up_to = INFINITY}, NULL);
    bp_reduction_result fastest = bp_reduce(world, (bp_reduction){.kind = BP_REDUCE_TOP_SPEED}, NULL);
    bp_field_set_scales(binning, bp_world_global_count(world), fmax(all.maxima[BP_SUBSET_LARGEST], 0),
                        fmax(all.maxima[BP_SUBSET_HEAVIEST], 0), sqrt(fmax(fastest.maxima[0], 0)));
}

bp_status bp_world_measure_field(bp_world *world, double x, double y, double width, double height, size_t columns,
                                 size_t rows, bp_cell *cells)
{
    if (!world || !cells)
        return bp_error_set(BP_ERROR_ARGUMENT, "the %s is NULL", world ? "array of cells" : "world");
    bp_status status = check_grid(x, y, width, height, columns, rows);
    if (status != BP_OK)
        return status;
    bp_binning binning = {.corner = {x - world->box.corner[0], y - world->box.corner[1]},
                          .cell_size = {width / (double)columns, height / (double)rows},
                          .cells = {(int32_t)columns, (int32_t)rows},
                          .radius_limit = INFINITY};
    int64_t *sums = malloc(bp_bins_bytes(&binning));
    if (bp_comm_maximum_of(world->comm, !sums) > 0 || !sums) { // if one MPI rank fails, all must fail
        free(sums);
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory for a field of %zu by %zu", columns, rows);
    }
    choose_scales(world, &binning);
    status = bp_field_bin(world, &binning, sums);
    bp_comm_sum(world->comm, sums, columns * rows * BP_MOTION_TERMS);
    for (size_t cell = 0; cell < columns * rows && status == BP_OK; cell++) {
        double values[BP_MOTION_TERMS];
        for (size_t term = 0; term < BP_MOTION_TERMS; term++)
            values[term] = (double)sums[cell * BP_MOTION_TERMS + term] / binning.scales[term];
        cells[cell] = (bp_cell){values[BP_MOTION_COUNT],      values[BP_MOTION_AREA],       values[BP_MOTION_MASS],
                                values[BP_MOTION_MOMENTUM_X], values[BP_MOTION_MOMENTUM_Y], values[BP_MOTION_ENERGY]};
    }
    free(sums);
    return status;
}
