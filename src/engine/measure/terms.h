// Defines the reductions: measurements that combine one value from every ball, such as the energy or the state's hash.
// This header also compiles as OpenCL C, so a back end can reduce the balls wherever it keeps them.
//
// bp_terms_of computes what one ball contributes, its terms. A back end combines the terms of all balls: real sums
// exactly, the integer sum modulo 2^64, maxima by comparison, and histogram bins by counting. So no result depends on
// the order of the balls. A minimum is found as the maximum of the negated value.
#ifndef BP_ENGINE_MEASURE_TERMS_H
#define BP_ENGINE_MEASURE_TERMS_H

#include "base/mix.h"
#include "engine/state/body.h"
#include "engine/state/box.h"
#include "engine/state/energy_sums.h"

// The kinds of reduction, and what each puts in its result. Names in backquotes are members of bp_reduction.
typedef enum bp_reduction_kind {
    BP_REDUCE_KINETIC_ENERGY, // the first four give sums[0]
    BP_REDUCE_POTENTIAL_ENERGY,
    BP_REDUCE_MOMENTUM_X,
    BP_REDUCE_MOMENTUM_Y,
    BP_REDUCE_HASH, // integer sum: the hash of the state
    // Integer sum: how many balls have bounced `lifespan` times or more. Maxima: -radius and radius of the others.
    BP_REDUCE_EXPIRED,
    // Maximum: the squared speed. Integer sum: how many balls have a squared speed above `speed_squared`.
    BP_REDUCE_TOP_SPEED,
    BP_REDUCE_MASS_SUBSET,     // the subset of balls with `mass_above` < mass <= `mass_up_to`
    BP_REDUCE_TYPE_SUBSET,     // the subset of balls of one `type`
    BP_REDUCE_TYPE_HISTOGRAM,  // a histogram of types, in bins of `bin_width` from `bin_start`
    BP_REDUCE_SPEED_HISTOGRAM, // a histogram of speeds: see bp_terms_speeds
    BP_REDUCE_ENERGY_SUMS,     // sums, indexed by bp_energy_sum
    BP_REDUCTION_KINDS
} bp_reduction_kind;

// The indices of a subset's sums and of its maxima. Its integer sum is its number of balls. Velocities are relative to
// `drift`. LIGHTEST and SMALLEST are negated minima, and so is NEXT_MASS, which is the lowest mass above `mass_up_to`.
enum { BP_SUBSET_MASS, BP_SUBSET_MOMENTUM_X, BP_SUBSET_MOMENTUM_Y, BP_SUBSET_ENERGY, BP_SUBSET_RADIUS_SQUARED };
enum { BP_SUBSET_NEXT_MASS, BP_SUBSET_LIGHTEST, BP_SUBSET_HEAVIEST, BP_SUBSET_SMALLEST, BP_SUBSET_LARGEST };

// The most sums, maxima and histogram bins that a reduction may have.
enum { BP_TERM_SUMS = 6, BP_TERM_MAXIMA = 8, BP_MAX_HISTOGRAM_BINS = 2048 };

// A request for a reduction. It is copied to OpenCL devices, so all its members have fixed sizes.
typedef struct bp_reduction {
    bp_box box; // bp_reduce fills in the box and gravity from the world
    double gravity[2];
    int32_t kind;    // a bp_reduction_kind
    int32_t bins;    // the size of the histogram, or 0 for none
    uint32_t stride; // if above 1, only every stride-th ball is sampled, and the result depends on their order

    // Parameters, which only some kinds read.
    uint32_t lifespan, type;
    bp_flag has_obstacles;
    double speed_squared;
    double mass_above, mass_up_to;
    double drift[2];    // a velocity that is subtracted from each ball's
    double temperature; // kT
    double bin_start, bin_width;
} bp_reduction;

// What one ball contributes to a reduction.
typedef struct bp_terms {
    int sum_count, maximum_count; // how many entries are in use; sum_count is the same for every ball
    double sums[BP_TERM_SUMS];
    float maxima[BP_TERM_MAXIMA];
    uint64_t integer_sum; // added modulo 2^64
    int32_t bin;          // the histogram bin that counts the ball; if it is out of range, the ball is not counted
} bp_terms;

static inline uint64_t bp_terms_pack_floats(float low, float high)
{
    bp_word words[2] = {{.real = low + 0.0F}, {.real = high + 0.0F}}; // adding zero turns -0 into 0
    return (uint64_t)words[1].bits << 32 | words[0].bits;
}

static inline uint64_t bp_terms_hash(const bp_box *box, const bp_body *body)
{
    uint64_t x = (uint32_t)bp_box_wrap_stored(box, 0, body->position[0]);
    uint64_t y = (uint32_t)bp_box_wrap_stored(box, 1, body->position[1]);
    uint64_t hash = bp_mix(bp_mix(body->id) + (y << 32 | x));
    hash = bp_mix(hash + bp_terms_pack_floats(body->velocity[0], body->velocity[1]));
    return bp_mix(hash + bp_terms_pack_floats(body->radius, body->mass));
}

// Returns the potential energy that ballpit.h defines, which is zero at the box's lower left corner.
static inline double bp_terms_potential(const bp_reduction *reduction, const bp_body *body)
{
    const bp_box *box = &reduction->box;
    double x = bp_box_wrap_stored(box, 0, body->position[0]) * box->unit;
    double y = bp_box_wrap_stored(box, 1, body->position[1]) * box->unit;
    return -(double)body->mass * (reduction->gravity[0] * x + reduction->gravity[1] * y);
}

// Returns the terms of BP_REDUCE_ENERGY_SUMS, for the substep controller. Here height is measured from the side of the
// box that gravity pulls towards.
static inline bp_terms bp_terms_energy(const bp_reduction *reduction, const bp_body *body)
{
    const bp_box *box = &reduction->box;
    double mass = body->mass;
    double potential = 0;
    for (int axis = 0; axis < 2; axis++) {
        int32_t height = reduction->gravity[axis] < 0 ? body->position[axis] : box->size[axis] - body->position[axis];
        // A periodic axis has no floor. If there are obstacles that could hold up a pile, the height is assumed to be
        // half the box, and otherwise 0.
        height = !box->period[axis] ? height : reduction->has_obstacles ? box->size[axis] / 2 : 0;
        potential += fabs(reduction->gravity[axis]) * height * box->unit;
    }
    double kinetic = mass * bp_body_speed_squared(body) / 2;
    return (bp_terms){
        .sum_count = 6,
        .sums = {[BP_ENERGY_KINETIC] = kinetic,
                 [BP_ENERGY_POTENTIAL] = mass * potential,
                 [BP_ENERGY_MASS] = mass,
                 [BP_ENERGY_INVERSE_MASS] = 1 / mass,
                 [BP_ENERGY_RADIUS_SQUARED] = (double)body->radius * body->radius,
                 [BP_ENERGY_WEIGHTED_SPEED] = kinetic * sqrtf(bp_body_speed_squared(body)) / body->radius},
        .bin = -1};
}

static inline bp_terms bp_terms_one_sum(double term)
{
    return (bp_terms){.sum_count = 1, .sums = {term}, .bin = -1};
}

// Returns the terms for a subset. A ball that is not a member gives zeros and minus infinity instead of being skipped,
// so that the loop over the balls has no branch. `heavier` says that the ball counts towards BP_SUBSET_NEXT_MASS.
static inline bp_terms bp_terms_subset(const bp_reduction *reduction, const bp_body *body, bool member, bool heavier)
{
    double mass = member ? body->mass : 0;
    double radius = member ? body->radius : 0;
    double vx = body->velocity[0] - reduction->drift[0];
    double vy = body->velocity[1] - reduction->drift[1];
    return (bp_terms){.sum_count = 5,
                      .maximum_count = 5,
                      .sums = {mass, mass * vx, mass * vy, mass * (vx * vx + vy * vy) / 2, radius * radius},
                      .maxima = {heavier ? -body->mass : -INFINITY, member ? -body->mass : -INFINITY,
                                 member ? body->mass : -INFINITY, member ? -body->radius : -INFINITY,
                                 member ? body->radius : -INFINITY},
                      .integer_sum = member,
                      .bin = -1};
}

// Returns the terms for the distribution of the scaled speed u = |v - drift| sqrt(mass / temperature): sums of u^2 and
// u^4, and a histogram of u in bins of `bin_width` that start at 0.
static inline bp_terms bp_terms_speeds(const bp_reduction *reduction, const bp_body *body)
{
    double vx = body->velocity[0] - reduction->drift[0];
    double vy = body->velocity[1] - reduction->drift[1];
    double square = body->mass * (vx * vx + vy * vy) / reduction->temperature;
    double bin = sqrt(square) / reduction->bin_width;
    return (bp_terms){
        .sum_count = 2, .sums = {square, square * square}, .bin = bin < reduction->bins ? (int32_t)bin : -1};
}

// Returns the terms of a ball, given its body and its type. `kind` must equal reduction->kind. It is a separate
// argument so that a caller can pass a constant and have the switch compiled away.
static inline __attribute__((always_inline)) bp_terms bp_terms_of(bp_reduction_kind kind, const bp_reduction *reduction,
                                                                  const bp_body *body, uint32_t type)
{
    double vx = body->velocity[0];
    double vy = body->velocity[1];
    switch (kind) {
    case BP_REDUCE_KINETIC_ENERGY:
        return bp_terms_one_sum(body->mass * (vx * vx + vy * vy) / 2);
    case BP_REDUCE_POTENTIAL_ENERGY:
        return bp_terms_one_sum(bp_terms_potential(reduction, body));
    case BP_REDUCE_MOMENTUM_X:
        return bp_terms_one_sum(body->mass * vx);
    case BP_REDUCE_MOMENTUM_Y:
        return bp_terms_one_sum(body->mass * vy);
    case BP_REDUCE_ENERGY_SUMS:
        return bp_terms_energy(reduction, body);
    case BP_REDUCE_HASH:
        return (bp_terms){.integer_sum = bp_terms_hash(&reduction->box, body), .bin = -1};
    case BP_REDUCE_EXPIRED:
        return body->bounces >= reduction->lifespan
                   ? (bp_terms){.integer_sum = 1, .bin = -1}
                   : (bp_terms){.maximum_count = 2, .maxima = {-body->radius, body->radius}, .bin = -1};
    case BP_REDUCE_MASS_SUBSET:
        return bp_terms_subset(reduction, body,
                               (body->mass > reduction->mass_above) & (body->mass <= reduction->mass_up_to),
                               body->mass > reduction->mass_up_to);
    case BP_REDUCE_TYPE_SUBSET:
        return bp_terms_subset(reduction, body, type == reduction->type, false);
    case BP_REDUCE_TYPE_HISTOGRAM: {
        double bin = (type - reduction->bin_start) / reduction->bin_width;
        return (bp_terms){.bin = bin >= 0 && bin < reduction->bins ? (int32_t)bin : -1};
    }
    case BP_REDUCE_SPEED_HISTOGRAM:
        return bp_terms_speeds(reduction, body);
    default: // BP_REDUCE_TOP_SPEED
        return (bp_terms){.maximum_count = 1,
                          .maxima = {bp_body_speed_squared(body)},
                          .integer_sum = bp_body_speed_squared(body) > reduction->speed_squared,
                          .bin = -1};
    }
}

#endif
