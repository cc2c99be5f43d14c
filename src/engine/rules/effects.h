// All that a rule does besides changing its bodies: it tells a tally what happened. The host's tally is engine/tally.h,
// and a device has its own. Counts and sums are exact and maxima are maxima, so the order of telling does not matter.
#ifndef BP_ENGINE_RULES_EFFECTS_H
#define BP_ENGINE_RULES_EFFECTS_H

#include "base/portable.h"

typedef enum bp_count {
    BP_COUNT_COLLISIONS,
    BP_COUNT_WALL_COLLISIONS,
    BP_COUNT_CROWDED_COLLISIONS,
    BP_COUNT_FOUND,         // overlapping pairs
    BP_COUNT_OVERLAPS,      // those of them that are deeper than the substep's least_depth,
    BP_COUNT_DEPTH,         // and their summed depth, with BP_DEPTH_ONE to the smaller radius
    BP_COUNT_SPRINGS,       // of the pairs, those that are springs,
    BP_COUNT_SPRING_DEPTH,  // and their part of that depth
    BP_COUNT_MOVING,        // balls that were not at rest after their flight, if the substep is counting them
    BP_COUNT_CRUSHED,       // moves that found no room between walls
    BP_COUNT_OUT_OF_MEMORY, // a back end sets one of these two if it cannot finish the substep
    BP_COUNT_TOO_DEEP,
    BP_COUNTS
} bp_count;

#define BP_DEPTH_ONE 1048576.0F

// None is negative, so their bits are in the same order as they are.
typedef enum bp_maximum {
    BP_MAXIMUM_DEPTH,        // over the smaller radius
    BP_MAXIMUM_SPRING_DEPTH, // likewise, among springs
    BP_MAXIMUM_FLOWN,        // the square of a speed, after flight
    BP_MAXIMUM_RESOLVED,     // and after any resolution, even if a later one slowed the ball again
    BP_MAXIMA
} bp_maximum;

typedef enum bp_sum {
    BP_SUM_VIRIAL,        // in units
    BP_SUM_SPRING_VIRIAL, // times the span. The step takes these three, in BP_SPRING_SUM_UNIT, after each substep
    BP_SUM_SPRING_INTAKE, // the energy that springs take in during half a substep, times the span squared
    BP_SUM_SPRING_ENERGY, // twice the energy that they hold, likewise
    BP_SUM_IMPULSE,       // this and the rest are those of bp_audit
    BP_SUM_MOMENTUM_ERROR,
    BP_SUM_ANGULAR_IMPULSE,
    BP_SUM_ANGULAR_ERROR,
    BP_SUMS
} bp_sum;

enum { BP_SPRING_SUMS = BP_SUM_SPRING_ENERGY - BP_SUM_SPRING_VIRIAL + 1 };

// The counts and maxima of one substep.
typedef struct bp_outcome {
    int64_t counts[BP_COUNTS];
    float maxima[BP_MAXIMA];
} bp_outcome;

// A collision, with the fields of bp_collision.
typedef struct bp_collision_event {
    uint64_t first, second;
    double x, y, normal_x, normal_y, impulse, time;
    uint64_t wall; // its id
} bp_collision_event;

#define BP_EVENT_WALL 0xffffffffffffffffU // in place of a second ball

#define BP_EVENT_NO_WALL 0xffffffffU

// What one ball did to a wall, whether it collided or only leaned on it.
typedef struct bp_wall_hit {
    double impulse_x, impulse_y; // on the wall
    double work;                 // on the ball
    uint32_t surface;
    bp_flag collided;
} bp_wall_hit;

typedef struct bp_tally bp_tally;

void bp_tally_count(bp_tally *tally, bp_count count, int64_t amount);
void bp_tally_maximum(bp_tally *tally, bp_maximum top, float value);
void bp_tally_sum(bp_tally *tally, bp_sum sum, double term);
void bp_tally_wall(bp_tally *tally, const bp_wall_hit *hit);
void bp_tally_event(bp_tally *tally, const bp_collision_event *event);

#endif
