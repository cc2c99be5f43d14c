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

// One pass over the balls: keep it outside timed code.
bp_mark bp_mark_take(const bp_world *world);

// Z = 1 + virial / (2 N kT t), with N kT the mean of its values at the two ends. NaN without time, heat or two balls.
double bp_mark_compressibility(const bp_mark *start, const bp_mark *end);

// How often the mean ball collided with another, in all and in unit time. NaN without balls, or without time.
double bp_mark_collisions_per_ball(const bp_mark *start, const bp_mark *end);
double bp_mark_collision_rate(const bp_mark *start, const bp_mark *end);

#endif
