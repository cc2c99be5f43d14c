// What one ball adds to a sum over all of them. A back end answers a question by adding up these terms where the balls
// are: reals exactly, whole numbers modulo 2^64, and maxima by their maximum. No answer depends on the order of the
// balls.
#ifndef BP_ENGINE_MEASURE_TERMS_H
#define BP_ENGINE_MEASURE_TERMS_H

#include "base/mix.h"
#include "engine/state/body.h"
#include "engine/state/box.h"
#include "engine/state/energy_sums.h"

typedef enum bp_subject {
    BP_SUBJECT_KINETIC, // these four have one sum each
    BP_SUBJECT_POTENTIAL,
    BP_SUBJECT_MOMENTUM_X,
    BP_SUBJECT_MOMENTUM_Y,
    BP_SUBJECT_HASH,    // whole: the state's hash
    BP_SUBJECT_EXPIRED, // whole: the balls that have bounced given[0] times or more; maxima: -radius and radius of the
                        // rest
    BP_SUBJECT_SPEED,   // top: the square of the speed; whole: the balls in which it is above given[0]
    BP_SUBJECT_MASSES,  // a subset: the balls with a mass above given[2], up to given[3]
    BP_SUBJECT_TYPE,    // a subset: the balls of type given[2]
    BP_SUBJECT_TYPES,   // bins: of given[1] types each, from type given[0]
    BP_SUBJECT_SPEEDS,  // see bp_terms_speeds
    BP_SUBJECT_ENERGY,  // sums: those of bp_energy_sum
    BP_SUBJECTS
} bp_subject;

// The sums and the maxima of a subset, whose balls `whole` counts. Velocities are taken relative to given[0] and
// given[1], and a least value is the top of its negative.
enum { BP_SUBSET_MASS, BP_SUBSET_MOMENTUM_X, BP_SUBSET_MOMENTUM_Y, BP_SUBSET_ENERGY, BP_SUBSET_RADIUS_SQUARED };
enum { BP_SUBSET_NEXT_MASS, BP_SUBSET_LIGHTEST, BP_SUBSET_HEAVIEST, BP_SUBSET_SMALLEST, BP_SUBSET_LARGEST };

enum { BP_TERM_SUMS = 6, BP_TERM_MAXIMA = 8, BP_MOST_BINS = 2048 };

typedef struct bp_reduction {
    bp_box box;
    double gravity[2]; // as the caller set it
    double given[4];   // whatever else the subject needs
    int32_t subject;
    int32_t bins;    // of the histogram, up to BP_MOST_BINS
    uint32_t stride; // above 1, only one slot in this many is asked, and the answer does depend on the order
} bp_reduction;

typedef struct bp_terms {
    int sum_count, maximum_count; // how many of each this ball has; all balls have the same number of sums
    double sums[BP_TERM_SUMS];
    float maxima[BP_TERM_MAXIMA];
    uint64_t whole;
    int32_t bin; // in which the ball is counted, unless it is outside the histogram
} bp_terms;

static inline uint64_t bp_terms_join(float low, float high)
{
    bp_word words[2] = {{.real = low + 0.0F}, {.real = high + 0.0F}}; // adding zero turns -0 into 0
    return (uint64_t)words[1].bits << 32 | words[0].bits;
}

static inline uint64_t bp_terms_hash(const bp_box *box, const bp_body *body)
{
    uint64_t x = (uint32_t)bp_box_wrap_stored(box, 0, body->position[0]);
    uint64_t y = (uint32_t)bp_box_wrap_stored(box, 1, body->position[1]);
    uint64_t hash = bp_mix(bp_mix(body->id) + (y << 32 | x));
    hash = bp_mix(hash + bp_terms_join(body->velocity[0], body->velocity[1]));
    return bp_mix(hash + bp_terms_join(body->radius, body->mass));
}

static inline double bp_terms_potential(const bp_reduction *question, const bp_body *body)
{
    const bp_box *box = &question->box;
    double x = bp_box_wrap_stored(box, 0, body->position[0]) * box->unit;
    double y = bp_box_wrap_stored(box, 1, body->position[1]) * box->unit;
    return -(double)body->mass * (question->gravity[0] * x + question->gravity[1] * y);
}

static inline bp_terms bp_terms_energy(const bp_reduction *question, const bp_body *body)
{
    const bp_box *box = &question->box;
    double mass = body->mass;
    double potential = 0;
    for (int axis = 0; axis < 2; axis++) {
        int32_t height = question->gravity[axis] < 0 ? body->position[axis] : box->size[axis] - body->position[axis];
        // Along a periodic axis only obstacles can hold a pile up, and given[0] says whether there are any.
        height = !box->period[axis] ? height : question->given[0] > 0 ? box->size[axis] / 2 : 0;
        potential += fabs(question->gravity[axis]) * height * box->unit;
    }
    double kinetic = mass * bp_body_speed_squared(body) / 2;
    return (bp_terms){.sum_count = 6,
                      .sums = {kinetic, mass * potential, mass, 1 / mass, (double)body->radius * body->radius,
                               kinetic * sqrtf(bp_body_speed_squared(body)) / body->radius},
                      .bin = -1};
}

static inline bp_terms bp_terms_one_sum(double term)
{
    return (bp_terms){.sum_count = 1, .sums = {term}, .bin = -1};
}

// A ball that is no member adds nothing, but goes the same way, so that a loop over balls has no branch.
static inline bp_terms bp_terms_member(const bp_reduction *question, const bp_body *body, bool member, bool heavier)
{
    double mass = member ? body->mass : 0;
    double radius = member ? body->radius : 0;
    double vx = body->velocity[0] - question->given[0];
    double vy = body->velocity[1] - question->given[1];
    return (bp_terms){.sum_count = 5,
                      .maximum_count = 5,
                      .sums = {mass, mass * vx, mass * vy, mass * (vx * vx + vy * vy) / 2, radius * radius},
                      .maxima = {heavier ? -body->mass : -INFINITY, member ? -body->mass : -INFINITY,
                                 member ? body->mass : -INFINITY, member ? -body->radius : -INFINITY,
                                 member ? body->radius : -INFINITY},
                      .whole = member,
                      .bin = -1};
}

// With u = v sqrt(m / kT), for v relative to given[0] and given[1] and kT in given[2]: the sums of u^2 and u^4, and
// bins of u that are given[3] wide.
static inline bp_terms bp_terms_speeds(const bp_reduction *question, const bp_body *body)
{
    double vx = body->velocity[0] - question->given[0];
    double vy = body->velocity[1] - question->given[1];
    double square = body->mass * (vx * vx + vy * vy) / question->given[2];
    double bin = sqrt(square) / question->given[3];
    return (bp_terms){
        .sum_count = 2, .sums = {square, square * square}, .bin = bin < question->bins ? (int32_t)bin : -1};
}

// `subject` is the question's, given apart so that a caller can make it a constant. `type` is the ball's.
static inline __attribute__((always_inline)) bp_terms bp_terms_of(bp_subject subject, const bp_reduction *question,
                                                                  const bp_body *body, uint32_t type)
{
    double vx = body->velocity[0];
    double vy = body->velocity[1];
    switch (subject) {
    case BP_SUBJECT_KINETIC:
        return bp_terms_one_sum(body->mass * (vx * vx + vy * vy) / 2);
    case BP_SUBJECT_POTENTIAL:
        return bp_terms_one_sum(bp_terms_potential(question, body));
    case BP_SUBJECT_MOMENTUM_X:
        return bp_terms_one_sum(body->mass * vx);
    case BP_SUBJECT_MOMENTUM_Y:
        return bp_terms_one_sum(body->mass * vy);
    case BP_SUBJECT_ENERGY:
        return bp_terms_energy(question, body);
    case BP_SUBJECT_HASH:
        return (bp_terms){.whole = bp_terms_hash(&question->box, body), .bin = -1};
    case BP_SUBJECT_EXPIRED:
        return body->bounces >= question->given[0]
                   ? (bp_terms){.whole = 1, .bin = -1}
                   : (bp_terms){.maximum_count = 2, .maxima = {-body->radius, body->radius}, .bin = -1};
    case BP_SUBJECT_MASSES:
        return bp_terms_member(question, body, (body->mass > question->given[2]) & (body->mass <= question->given[3]),
                               body->mass > question->given[3]);
    case BP_SUBJECT_TYPE:
        return bp_terms_member(question, body, type == question->given[2], false);
    case BP_SUBJECT_TYPES: {
        double bin = (type - question->given[0]) / question->given[1];
        return (bp_terms){.bin = bin >= 0 && bin < question->bins ? (int32_t)bin : -1};
    }
    case BP_SUBJECT_SPEEDS:
        return bp_terms_speeds(question, body);
    default:
        return (bp_terms){.maximum_count = 1,
                          .maxima = {bp_body_speed_squared(body)},
                          .whole = bp_body_speed_squared(body) > question->given[0],
                          .bin = -1};
    }
}

#endif
