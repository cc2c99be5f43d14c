#include "analysis/subset.h"

#include "engine/measure/reduce.h"

#include <math.h>

// Velocities are taken relative to the question's first two givens.
static bp_subset ask(const bp_world *world, bp_reduction question, double *energy)
{
    bp_reduced answer = bp_reduce(world, question, NULL);
    double mass = answer.sums[BP_SUBSET_MASS];
    double momentum_x = answer.sums[BP_SUBSET_MOMENTUM_X], momentum_y = answer.sums[BP_SUBSET_MOMENTUM_Y];
    *energy = answer.sums[BP_SUBSET_ENERGY];
    return (bp_subset){
        .balls = (size_t)answer.whole,
        .mass = mass,
        .radius_squares = answer.sums[BP_SUBSET_RADIUS_SQUARED],
        .smallest_radius = -answer.maxima[BP_SUBSET_SMALLEST],
        .largest_radius = answer.maxima[BP_SUBSET_LARGEST],
        .lightest = -answer.maxima[BP_SUBSET_LIGHTEST],
        .heaviest = answer.maxima[BP_SUBSET_HEAVIEST],
        .drift = {question.given[0] + momentum_x / mass, question.given[1] + momentum_y / mass},
        .heat = *energy - (momentum_x * momentum_x + momentum_y * momentum_y) / (2 * mass),
        .next_mass = -answer.maxima[BP_SUBSET_NEXT_MASS],
    };
}

// Heat is the energy less that of the drift. Where a fast drift or a very heavy ball makes those two nearly equal, it
// is measured again from the float nearest to the drift. No ball can be nearer to the drift than that, so what is then
// taken away is at most the heat itself.
static bp_subset measure(const bp_world *world, bp_reduction question)
{
    double energy;
    bp_subset subset = ask(world, question, &energy);
    if (subset.heat < energy / 2) {
        for (int axis = 0; axis < 2; axis++)
            question.given[axis] = (float)subset.drift[axis];
        subset = ask(world, question, &energy);
    }
    return subset;
}

bp_subset bp_subset_of_masses(const bp_world *world, double above, double up_to, size_t stride)
{
    return measure(
        world, (bp_reduction){.subject = BP_SUBJECT_MASSES, .given = {0, 0, above, up_to}, .stride = (uint32_t)stride});
}

bp_subset bp_subset_of_type(const bp_world *world, uint32_t type)
{
    return measure(world, (bp_reduction){.subject = BP_SUBJECT_TYPE, .given = {0, 0, type}});
}

double bp_subset_temperature(const bp_subset *subset)
{
    return subset->balls > 1 ? subset->heat / (double)(subset->balls - 1) : NAN;
}

// Finds the least type that is at least `from`, by narrowing a histogram down to single types. -1 if there is none.
static int64_t next_type(const bp_world *world, int64_t from)
{
    for (int64_t width = (int64_t)BP_MOST_BINS * BP_MOST_BINS; width > 0; width /= BP_MOST_BINS) {
        int64_t counts[BP_MOST_BINS];
        bp_reduction question = {
            .subject = BP_SUBJECT_TYPES, .given = {(double)from, (double)width}, .bins = BP_MOST_BINS};
        bp_reduce(world, question, counts);
        int bin = 0;
        while (bin < BP_MOST_BINS && counts[bin] == 0)
            bin++;
        if (bin == BP_MOST_BINS)
            return -1;
        from += bin * width;
    }
    return from;
}

size_t bp_subset_list_types(const bp_world *world, uint32_t *types, size_t most)
{
    _Static_assert((int64_t)BP_MOST_BINS * BP_MOST_BINS * BP_MOST_BINS > UINT32_MAX, "the widest bins span all types");
    size_t count = 0;
    for (int64_t type = next_type(world, 0); type >= 0 && count < most; type = next_type(world, type + 1))
        types[count++] = (uint32_t)type;
    return count;
}
