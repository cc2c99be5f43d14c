#include "analysis/speeds.h"

#include "analysis/theory.h"
#include "engine/measure/reduce.h"

#include <math.h>

// The distance from Maxwell is read off at the edges of slices finer than the bins, which spares sorting the speeds. It
// falls short of the exact distance by at most the share in one slice, 0.002 for a gas near equilibrium.
enum { SLICES_PER_BIN = 32, SLICES = BP_SPEEDS_BINS * SLICES_PER_BIN };
_Static_assert((int)SLICES <= BP_MOST_BINS, "the engine can count the slices");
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

    int64_t slices[SLICES];
    bp_reduction question = {.subject = BP_SUBJECT_SPEEDS,
                             .given = {census->drift_x, census->drift_y, census->temperature, SLICE_WIDTH},
                             .bins = SLICES,
                             .stride = (uint32_t)census->stride};
    bp_reduced answer = bp_reduce(world, question, slices);
    double balls = (double)census->balls, squares = answer.sums[0], fourth_powers = answer.sums[1];
    read_slices(&speeds, slices, balls);
    speeds.moment_ratio = fourth_powers * balls / (squares * squares);
    return speeds;
}
