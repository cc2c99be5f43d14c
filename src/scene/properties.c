// Computes the radii, masses and velocities of a group's balls. The header describes their distributions.
#include "scene/properties.h"

#include "base/clones.h"
#include "base/maths.h"

#include <math.h>

enum { AREA_SAMPLES = 1 << 20 }; // a larger group's area is estimated from this many quantiles

// Sums are kept in fixed point, as multiples of 2^-28, so they do not depend on how threads and processes divide the
// balls. The mean of the terms is at most about 2, so a sum of 2^31 terms fits in 63 bits.
#define SUM_SCALE 0x1p28

// Returns the value below which a fraction of the distribution lies. Within a range, the probability density is
// proportional to value^power.
static double quantile(const bp_spread *spread, double power, double fraction)
{
    if (spread->kind == BP_SPREAD_MIXTURE)
        return spread->values[(size_t)(fraction * (double)spread->count)];
    double low = spread->values[0];
    double high = spread->values[1];
    if (power == 0)
        return low + fraction * (high - low);
    double log_ratio = bp_maths_log(high / low);
    double exponent = power + 1;
    // Both cases invert the cumulative distribution, which is a logarithm if the power is -1.
    if (fabs(exponent) < 1e-6)
        return low * bp_maths_exp(fraction * log_ratio);
    return low * bp_maths_exp(bp_maths_log(1 - fraction + fraction * bp_maths_exp(exponent * log_ratio)) / exponent);
}

// Returns the middle of interval number `index`, when the range from 0 to 1 is cut into `count` equal intervals.
static double fraction_of(uint64_t index, uint64_t count)
{
    return ((double)index + 0.5) / (double)count;
}

double bp_properties_radius(const bp_group *group, uint64_t index)
{
    if (group->radius.count == 1)
        return group->radius.values[0];
    return quantile(&group->radius, group->radius_power, fraction_of(index, group->count));
}

double bp_properties_sample(const bp_spread *spread, uint64_t turn, double uniform)
{
    return spread->kind == BP_SPREAD_MIXTURE ? spread->values[turn % spread->count] : quantile(spread, 0, uniform);
}

double bp_properties_area(const bp_group *group)
{
    bool equal = group->radius.count == 1;
    uint64_t samples = equal ? 1 : group->count < AREA_SAMPLES ? group->count : AREA_SAMPLES;
    double sum = 0;
    for (uint64_t sample = 0; sample < samples; sample++) {
        double radius = quantile(&group->radius, group->radius_power, fraction_of(sample, samples));
        sum += radius * radius;
    }
    return samples ? BP_PI * (double)group->count * (sum / (double)samples) : 0;
}

// Returns a ball's mass. A range or mixture of masses ascends with the index, as radii do, except that it is shuffled
// if the radii are a range. Balls 2k and 2k + 1 have about the same mass, so that their momenta nearly cancel under
// balanced_direction.
static inline double mass_of(const bp_properties *properties, uint64_t index)
{
    const bp_group *group = properties->group;
    if (group->mass.count == 1)
        return group->mass.values[0];
    if (group->mass.kind == BP_SPREAD_AREA) {
        double radius = bp_properties_radius(group, index);
        return radius * radius;
    }
    if (group->radius.kind == BP_SPREAD_RANGE)
        return quantile(&group->mass, 0,
                        fraction_of(bp_random_permute(&properties->masses, index / 2), properties->masses.count));
    return quantile(&group->mass, 0, fraction_of(index, group->count));
}

// Writes a ball's unit vector, such that those of the group add up to zero. They come in opposite pairs, and if the
// count is odd the last three are 120 degrees apart.
static void balanced_direction(const bp_properties *properties, uint64_t index, double velocity[2])
{
    uint64_t count = properties->group->count;
    bool in_triple = count % 2 == 1 && index + 3 >= count;
    uint64_t first = in_triple ? count - 3 : index - index % 2;
    double cosine = in_triple ? -0.5 : -1;
    double sine = in_triple ? sqrt(0.75) : 0;
    bp_random_direction(properties->stream, first, velocity);
    for (; first < index; first++) {
        double x = velocity[0];
        velocity[0] = cosine * x - sine * velocity[1];
        velocity[1] = sine * x + cosine * velocity[1];
    }
}

BP_CLONED void bp_properties_draw_velocities(const bp_properties *properties, bp_ball_batch *batch)
{
    if (properties->group->speeds == BP_SPEEDS_EQUAL) {
        for (size_t i = 0; i < batch->count; i++) {
            double velocity[2];
            balanced_direction(properties, batch->indices[i], velocity);
            batch->vx[i] = velocity[0];
            batch->vy[i] = velocity[1];
        }
        return;
    }
    // In two dimensions the Maxwell-Boltzmann energy is exponential: m v^2 / 2 = -kT log(uniform).
    double uniform[BP_BATCH];
    bp_random_directions(properties->stream, batch->indices, batch->count, batch->vx, batch->vy, uniform);
    for (size_t i = 0; i < batch->count; i++) // This is a separate loop because short iterations pipeline better.
        uniform[i] = bp_maths_log(uniform[i]);
    for (size_t i = 0; i < batch->count; i++) {
        double speed = sqrt(-2 * uniform[i] / batch->masses[i]);
        batch->vx[i] *= speed;
        batch->vy[i] *= speed;
    }
}

static int64_t to_fixed_point(double value)
{
    return (int64_t)(value * SUM_SCALE + copysign(0.5, value));
}

enum { MASS, MOMENTUM_X, MOMENTUM_Y, TWICE_ENERGY, SUMS };

BP_CLONED static void add_to_sums(const bp_ball_batch *batch, int64_t *restrict sums)
{
    for (size_t i = 0; i < batch->count; i++) {
        double mass = batch->masses[i], vx = batch->vx[i], vy = batch->vy[i];
        sums[MASS] += to_fixed_point(mass);
        sums[MOMENTUM_X] += to_fixed_point(mass * vx);
        sums[MOMENTUM_Y] += to_fixed_point(mass * vy);
        sums[TWICE_ENERGY] += to_fixed_point(mass * (vx * vx + vy * vy));
    }
}

bp_status bp_properties_prepare(bp_properties *properties, const bp_part *part, int threads)
{
    const bp_group *group = properties->group;
    uint64_t count = group->count;
    properties->masses = bp_random_permutation(properties->stream, BP_PURPOSE_MASS, (count + 1) / 2);
    if (count < 2 || group->speeds == BP_SPEEDS_REST || group->temperature == 0)
        return BP_OK;
    properties->max_mass =
        group->mass.kind == BP_SPREAD_AREA ? mass_of(properties, count - 1) : group->mass.values[group->mass.count - 1];

    int64_t sums[SUMS] = {0};
    bp_part_range share = bp_part_range_of(part, count);
    (void)threads;
#pragma omp parallel for reduction(+ : sums[:SUMS]) num_threads(threads)
    for (uint64_t first = share.first; first < share.end; first += BP_BATCH) {
        bp_ball_batch batch;
        batch.count = share.end - first < BP_BATCH ? (size_t)(share.end - first) : BP_BATCH;
        for (size_t i = 0; i < batch.count; i++) {
            batch.indices[i] = first + i;
            batch.masses[i] = mass_of(properties, first + i) / properties->max_mass;
        }
        bp_properties_draw_velocities(properties, &batch);
        add_to_sums(&batch, sums);
    }
    bp_status status = bp_part_sum(part, sums, SUMS);
    if (status != BP_OK)
        return status;

    double twice_thermal = (double)sums[TWICE_ENERGY];
    for (int axis = 0; axis < 2; axis++) {
        properties->drift[axis] = (double)sums[MOMENTUM_X + axis] / (double)sums[MASS];
        twice_thermal -= properties->drift[axis] * (double)sums[MOMENTUM_X + axis];
    }
    if (twice_thermal > 0)
        properties->scale =
            sqrt(2 * (double)(count - 1) * group->temperature / (properties->max_mass * twice_thermal / SUM_SCALE));
    return BP_OK;
}

void bp_properties_make_balls(const bp_properties *properties, bp_ball_batch *batch, bp_ball *balls)
{
    const bp_group *group = properties->group;
    for (size_t i = 0; i < batch->count; i++)
        balls[i] = (bp_ball){.vx = group->velocity[0],
                             .vy = group->velocity[1],
                             .radius = bp_properties_radius(group, batch->indices[i]),
                             .mass = mass_of(properties, batch->indices[i]),
                             .id = properties->first_id + batch->indices[i],
                             .colour = group->colour,
                             .type = (uint32_t)group->type};
    if (properties->scale > 0) {
        for (size_t i = 0; i < batch->count; i++)
            batch->masses[i] = balls[i].mass / properties->max_mass;
        bp_properties_draw_velocities(properties, batch);
        for (size_t i = 0; i < batch->count; i++) {
            balls[i].vx += properties->scale * (batch->vx[i] - properties->drift[0]);
            balls[i].vy += properties->scale * (batch->vy[i] - properties->drift[1]);
        }
    }
    for (size_t i = 0; i < batch->count && group->adjust; i++)
        group->adjust(&balls[i], properties->stream.seed);
}
