#include "scene/traits.h"

#include "base/clones.h"
#include "base/maths.h"

#include <math.h>

enum { AREA_SAMPLES = 1 << 20 };

// Sums are kept in units of 2^-28. A term averages at most 2, so 2^31 of them fit in 63 bits.
#define SUM_SCALE 0x1p28

static double quantile(const bp_spread *spread, double power, double share)
{
    if (spread->kind == BP_SPREAD_MIXTURE)
        return spread->values[(size_t)(share * (double)spread->count)];
    double low = spread->values[0];
    double high = spread->values[1];
    if (power == 0)
        return low + share * (high - low);
    double span = bp_maths_log(high / low);
    double rise = power + 1;
    if (fabs(rise) < 1e-6)
        return low * bp_maths_exp(share * span);
    return low * bp_maths_exp(bp_maths_log(1 - share + share * bp_maths_exp(rise * span)) / rise);
}

static double middle_of(uint64_t index, uint64_t count)
{
    return ((double)index + 0.5) / (double)count;
}

double bp_traits_radius(const bp_group *group, uint64_t index)
{
    if (group->radius.count == 1)
        return group->radius.values[0];
    return quantile(&group->radius, group->radius_power, middle_of(index, group->count));
}

double bp_traits_deal(const bp_spread *spread, uint64_t turn, double chance)
{
    return spread->kind == BP_SPREAD_MIXTURE ? spread->values[turn % spread->count] : quantile(spread, 0, chance);
}

double bp_traits_area(const bp_group *group)
{
    bool alike = group->radius.count == 1;
    uint64_t samples = alike ? 1 : group->count < AREA_SAMPLES ? group->count : AREA_SAMPLES;
    double sum = 0;
    for (uint64_t sample = 0; sample < samples; sample++) {
        double radius = quantile(&group->radius, group->radius_power, middle_of(sample, samples));
        sum += radius * radius;
    }
    return samples ? BP_PI * (double)group->count * (sum / (double)samples) : 0;
}

// Masses follow a mixture of radii in step, and are independent of a range of them. Balls 2k and 2k + 1 have about the
// same mass, so that their momenta can cancel.
static inline double mass_of(const bp_traits *traits, uint64_t index)
{
    const bp_group *group = traits->group;
    if (group->mass.count == 1)
        return group->mass.values[0];
    if (group->mass.kind == BP_SPREAD_AREA) {
        double radius = bp_traits_radius(group, index);
        return radius * radius;
    }
    if (group->radius.kind == BP_SPREAD_RANGE)
        return quantile(&group->mass, 0,
                        middle_of(bp_random_permute(&traits->masses, index / 2), traits->masses.count));
    return quantile(&group->mass, 0, middle_of(index, group->count));
}

// Unit vectors that add up to nothing: opposite pairs, and a last three at 120 degrees if the count is odd.
static void balanced_direction(const bp_traits *traits, uint64_t index, double velocity[2])
{
    uint64_t count = traits->group->count;
    bool in_three = count % 2 == 1 && index + 3 >= count;
    uint64_t leader = in_three ? count - 3 : index - index % 2;
    double cosine = in_three ? -0.5 : -1;
    double sine = in_three ? sqrt(0.75) : 0;
    bp_random_direction(traits->stream, leader, velocity);
    for (; leader < index; leader++) {
        double x = velocity[0];
        velocity[0] = cosine * x - sine * velocity[1];
        velocity[1] = sine * x + cosine * velocity[1];
    }
}

BP_CLONED void bp_traits_draw_velocities(const bp_traits *traits, bp_batch *batch)
{
    if (traits->group->speeds == BP_SPEEDS_EQUAL) {
        for (size_t i = 0; i < batch->count; i++) {
            double velocity[2];
            balanced_direction(traits, batch->indices[i], velocity);
            batch->vx[i] = velocity[0];
            batch->vy[i] = velocity[1];
        }
        return;
    }
    double chances[BP_BATCH];
    bp_random_directions(traits->stream, batch->indices, batch->count, batch->vx, batch->vy, chances);
    for (size_t i = 0; i < batch->count; i++) // apart from the next loop, since shorter turns overlap better
        chances[i] = bp_maths_log(chances[i]);
    for (size_t i = 0; i < batch->count; i++) {
        double speed = sqrt(-2 * chances[i] / batch->weights[i]);
        batch->vx[i] *= speed;
        batch->vy[i] *= speed;
    }
}

static int64_t to_sum(double value)
{
    return (int64_t)(value * SUM_SCALE + copysign(0.5, value));
}

enum { MASS, MOMENTUM_X, MOMENTUM_Y, TWICE_ENERGY, SUMS };

BP_CLONED static void add_to_sums(const bp_batch *batch, int64_t *restrict sums)
{
    for (size_t i = 0; i < batch->count; i++) {
        double weight = batch->weights[i], vx = batch->vx[i], vy = batch->vy[i];
        sums[MASS] += to_sum(weight);
        sums[MOMENTUM_X] += to_sum(weight * vx);
        sums[MOMENTUM_Y] += to_sum(weight * vy);
        sums[TWICE_ENERGY] += to_sum(weight * (vx * vx + vy * vy));
    }
}

bp_status bp_traits_prepare(bp_traits *traits, const bp_part *part, int threads)
{
    const bp_group *group = traits->group;
    uint64_t count = group->count;
    traits->masses = bp_random_shuffle(traits->stream, BP_PURPOSE_MASS, (count + 1) / 2);
    if (count < 2 || group->speeds == BP_SPEEDS_REST || group->temperature == 0)
        return BP_OK;
    traits->heaviest =
        group->mass.kind == BP_SPREAD_AREA ? mass_of(traits, count - 1) : group->mass.values[group->mass.count - 1];

    int64_t sums[SUMS] = {0};
    bp_part_range own = bp_part_range_of(part, count);
    (void)threads;
#pragma omp parallel for reduction(+ : sums[:SUMS]) num_threads(threads)
    for (uint64_t first = own.first; first < own.end; first += BP_BATCH) {
        bp_batch batch;
        batch.count = own.end - first < BP_BATCH ? (size_t)(own.end - first) : BP_BATCH;
        for (size_t i = 0; i < batch.count; i++) {
            batch.indices[i] = first + i;
            batch.weights[i] = mass_of(traits, first + i) / traits->heaviest;
        }
        bp_traits_draw_velocities(traits, &batch);
        add_to_sums(&batch, sums);
    }
    bp_status status = bp_part_sum(part, sums, SUMS);
    if (status != BP_OK)
        return status;

    double twice_heat = (double)sums[TWICE_ENERGY];
    for (int axis = 0; axis < 2; axis++) {
        traits->drift[axis] = (double)sums[MOMENTUM_X + axis] / (double)sums[MASS];
        twice_heat -= traits->drift[axis] * (double)sums[MOMENTUM_X + axis];
    }
    if (twice_heat > 0)
        traits->scale =
            sqrt(2 * (double)(count - 1) * group->temperature / (traits->heaviest * twice_heat / SUM_SCALE));
    return BP_OK;
}

void bp_traits_make_balls(const bp_traits *traits, bp_batch *batch, bp_ball *balls)
{
    const bp_group *group = traits->group;
    for (size_t i = 0; i < batch->count; i++)
        balls[i] = (bp_ball){.vx = group->velocity[0],
                             .vy = group->velocity[1],
                             .radius = bp_traits_radius(group, batch->indices[i]),
                             .mass = mass_of(traits, batch->indices[i]),
                             .id = traits->first_id + batch->indices[i],
                             .colour = group->colour,
                             .type = (uint32_t)group->type};
    if (traits->scale > 0) {
        for (size_t i = 0; i < batch->count; i++)
            batch->weights[i] = balls[i].mass / traits->heaviest;
        bp_traits_draw_velocities(traits, batch);
        for (size_t i = 0; i < batch->count; i++) {
            balls[i].vx += traits->scale * (batch->vx[i] - traits->drift[0]);
            balls[i].vy += traits->scale * (batch->vy[i] - traits->drift[1]);
        }
    }
    for (size_t i = 0; i < batch->count && group->finish; i++)
        group->finish(&balls[i], traits->stream.seed);
}
