#include "analysis/speeds.h"

#include "analysis/theory.h"

#include <math.h>

// The distance from Maxwell is read off at the edges of slices finer than the bins, which spares sorting the speeds. It
// falls short of the exact distance by at most the share in one slice, 0.002 for a gas near equilibrium.
enum { SLICES_PER_BIN = 32, SLICES = BP_SPEEDS_BINS * SLICES_PER_BIN };
static const double SLICE_WIDTH = BP_SPEEDS_BIN_WIDTH / SLICES_PER_BIN;

static void read_slices(bp_speeds *speeds, const int64_t *slices, double balls)
{
    double below = 0;
    speeds->maxwell_distance = 0;
    for (int slice = 0; slice < SLICES; slice++) {
        double share = (double)slices[slice] / balls;
        speeds->density[slice / SLICES_PER_BIN] += share / BP_SPEEDS_BIN_WIDTH;
        below += share;
        double gap = fabs(below - bp_theory_maxwell_share((slice + 1) * SLICE_WIDTH));
        speeds->maxwell_distance = fmax(speeds->maxwell_distance, gap);
    }
}

bp_speeds bp_speeds_measure(const bp_world *world, const bp_census *census)
{
    bp_speeds speeds = {.maxwell_distance = NAN, .moment_ratio = NAN};
    if (!(census->temperature > 0))
        return speeds;

    const bp_column *columns = bp_inspect_columns(world);
    bp_exact_sum squares = {0}, fourth_powers = {0};
    int64_t slices[SLICES] = {0};
    size_t count = bp_inspect_own_count(world);
    for (size_t slot = 0; slot < count; slot += census->stride) {
        double square = 2 * bp_census_heat(census, columns, slot) / census->temperature;
        double slice = sqrt(square) / SLICE_WIDTH;
        if (slice < SLICES)
            slices[(size_t)slice]++;
        bp_exact_sum_add(&squares, square);
        bp_exact_sum_add(&fourth_powers, square * square);
    }
    const bp_comm *comm = bp_inspect_comm(world);
    bp_comm_sum(comm, slices, SLICES);
    double balls = (double)census->balls, second_moment = bp_comm_exact_total(comm, &squares);
    read_slices(&speeds, slices, balls);
    speeds.moment_ratio = bp_comm_exact_total(comm, &fourth_powers) * balls / (second_moment * second_moment);
    return speeds;
}
