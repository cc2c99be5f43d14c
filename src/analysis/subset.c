// Measures subsets of the balls with the engine's reductions (sums, maxima and histograms over all balls).
// engine/measure/terms.h says what each ball adds to each reduction.
#include "analysis/subset.h"

#include "engine/measure/reduce.h"

#include <math.h>

// Runs one reduction. reduction.drift is the velocity of the frame of reference in which the balls are measured, and
// *energy receives the kinetic energy in that frame. The engine finds a minimum as the maximum of the negated values.
static bp_subset measure_in_frame(const bp_world *world, bp_reduction reduction, double *energy)
{
    bp_reduction_result result = bp_reduce(world, reduction, NULL);
    double mass = result.sums[BP_SUBSET_MASS];
    double momentum_x = result.sums[BP_SUBSET_MOMENTUM_X], momentum_y = result.sums[BP_SUBSET_MOMENTUM_Y];
    *energy = result.sums[BP_SUBSET_ENERGY];
    return (bp_subset){
        .balls = (size_t)result.integer_sum,
        .mass = mass,
        .radius_squares = result.sums[BP_SUBSET_RADIUS_SQUARED],
        .smallest_radius = -result.maxima[BP_SUBSET_SMALLEST],
        .largest_radius = result.maxima[BP_SUBSET_LARGEST],
        .lightest = -result.maxima[BP_SUBSET_LIGHTEST],
        .heaviest = result.maxima[BP_SUBSET_HEAVIEST],
        .drift = {reduction.drift[0] + momentum_x / mass, reduction.drift[1] + momentum_y / mass},
        .thermal_energy = *energy - (momentum_x * momentum_x + momentum_y * momentum_y) / (2 * mass),
        .next_mass = -result.maxima[BP_SUBSET_NEXT_MASS],
    };
}

// The thermal energy is the kinetic energy minus that of the centre of mass, whose velocity is the drift. With a fast
// drift or a very heavy ball the two energies are nearly equal, and the subtraction loses precision. The subset is then
// measured again, in a frame that moves at the drift rounded to a float. Velocities are floats too, so no ball's
// velocity is nearer to the drift than that frame's is. The term that is subtracted is therefore at most the thermal
// energy itself.
static bp_subset measure(const bp_world *world, bp_reduction reduction)
{
    double energy;
    bp_subset subset = measure_in_frame(world, reduction, &energy);
    if (subset.thermal_energy < energy / 2) {
        for (int axis = 0; axis < 2; axis++)
            reduction.drift[axis] = (float)subset.drift[axis];
        subset = measure_in_frame(world, reduction, &energy);
    }
    return subset;
}

bp_subset bp_subset_of_masses(const bp_world *world, double above, double up_to, size_t stride)
{
    return measure(world, (bp_reduction){.kind = BP_REDUCE_MASS_SUBSET,
                                         .mass_above = above,
                                         .mass_up_to = up_to,
                                         .stride = (uint32_t)stride});
}

bp_subset bp_subset_of_type(const bp_world *world, uint32_t type)
{
    return measure(world, (bp_reduction){.kind = BP_REDUCE_TYPE_SUBSET, .type = type});
}

double bp_subset_temperature(const bp_subset *subset)
{
    return subset->balls > 1 ? subset->thermal_energy / (double)(subset->balls - 1) : NAN;
}

// Returns the lowest type that occurs and is at least `from`, or -1 if there is none. Each pass makes a histogram of
// the types, and the next pass divides the first occupied bin into narrower bins, until a bin is one type wide.
static int64_t next_type(const bp_world *world, int64_t from)
{
    for (int64_t width = (int64_t)BP_MAX_HISTOGRAM_BINS * BP_MAX_HISTOGRAM_BINS; width > 0;
         width /= BP_MAX_HISTOGRAM_BINS) {
        int64_t counts[BP_MAX_HISTOGRAM_BINS];
        bp_reduction reduction = {.kind = BP_REDUCE_TYPE_HISTOGRAM,
                                  .bin_start = (double)from,
                                  .bin_width = (double)width,
                                  .bins = BP_MAX_HISTOGRAM_BINS};
        bp_reduce(world, reduction, counts);
        int bin = 0;
        while (bin < BP_MAX_HISTOGRAM_BINS && counts[bin] == 0)
            bin++;
        if (bin == BP_MAX_HISTOGRAM_BINS)
            return -1;
        from += bin * width;
    }
    return from;
}

size_t bp_subset_list_types(const bp_world *world, uint32_t *types, size_t capacity)
{
    _Static_assert((int64_t)BP_MAX_HISTOGRAM_BINS * BP_MAX_HISTOGRAM_BINS * BP_MAX_HISTOGRAM_BINS > UINT32_MAX,
                   "the widest bins span all types");
    size_t count = 0;
    for (int64_t type = next_type(world, 0); type >= 0 && count < capacity; type = next_type(world, type + 1))
        types[count++] = (uint32_t)type;
    return count;
}
