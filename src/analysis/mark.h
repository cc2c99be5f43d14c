// Pressure and collision rate belong to a stretch of time, not to an instant. A mark notes the world's running totals,
// and these figures come from the marks at the two ends of the stretch.
#ifndef BP_ANALYSIS_MARK_H
#define BP_ANALYSIS_MARK_H

#include "analysis/census.h"

typedef struct bp_mark {
    bp_census census;
    double time, virial;
    uint64_t steps, substeps, collisions, wall_collisions;
} bp_mark;

// A pass over the balls: keep it outside timed code.
bp_mark bp_mark_take(const bp_world *world);

// The same with a census that the caller took, which may be of a sample.
bp_mark bp_mark_with_census(const bp_world *world, bp_census census);

// Pressure times area, summed over a stretch of time, in its two parts. Those of stretches add up, so a gas whose
// temperature changes should be followed in short ones.
typedef struct bp_push {
    double motion;     // N kT t, which an ideal gas has too
    double collisions; // half the virial
} bp_push;

bp_push bp_mark_push(const bp_mark *start, const bp_mark *end);

static inline bp_push bp_mark_add_pushes(bp_push first, bp_push second)
{
    return (bp_push){first.motion + second.motion, first.collisions + second.collisions};
}

// The mean pressure of a push that lasted this long on this area. NaN without time.
double bp_mark_pressure(bp_push push, double time, double area);

// Z = 1 + virial / (2 N kT t). NaN without time, heat or two balls.
double bp_mark_compressibility(bp_push push);

// How often the mean ball collided with another, in all and in unit time. NaN without balls, or without time.
double bp_mark_collisions_per_ball(const bp_mark *start, const bp_mark *end);
double bp_mark_collision_rate(const bp_mark *start, const bp_mark *end);

#endif
