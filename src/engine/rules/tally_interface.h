// How the physics in this folder reports what happened. Besides changing the balls that it is given, a function here
// only adds to a tally: a set of counts, maxima, sums and events. engine/tally.c implements the functions below for the
// CPU, and gpu/kernels/tally.cl for a device. Counts and sums are exact, so the order of the calls does not matter.
#ifndef BP_ENGINE_RULES_TALLY_INTERFACE_H
#define BP_ENGINE_RULES_TALLY_INTERFACE_H

#include "base/portable.h"

typedef enum bp_count {
    BP_COUNT_COLLISIONS, // between balls
    BP_COUNT_WALL_COLLISIONS,
    BP_COUNT_CROWDED_COLLISIONS, // inelastic collisions of balls that had both just had a contact (bp_touch_is_recent)
    BP_COUNT_CONTACTS,           // overlapping pairs
    BP_COUNT_OVERLAPS,           // contacts deeper than the substep's depth_threshold
    BP_COUNT_DEPTH,              // the summed depth of those, in fixed point: see BP_DEPTH_ONE
    BP_COUNT_SPRINGS,            // contacts that are lasting, and act as springs (spring.h)
    BP_COUNT_SPRING_DEPTH,       // the springs' part of BP_COUNT_DEPTH
    BP_COUNT_MOVING,             // balls faster than the substep's resting speed after their flight
    BP_COUNT_CRUSHED,            // moves of balls that did not fit between walls
    BP_COUNT_OUT_OF_MEMORY,      // nonzero if the back end gave up the substep for lack of memory
    BP_COUNT_TOO_MANY_CONTACTS,  // nonzero if it gave up at bp_contact_limit
    BP_COUNTS
} bp_count;

// An overlap as deep as the smaller ball's radius adds this to a summed depth.
#define BP_DEPTH_ONE 1048576.0F

// No maximum is negative, so maxima can also be compared by their bits, as integers.
typedef enum bp_maximum {
    BP_MAXIMUM_DEPTH,                 // of any overlap, divided by the radius of its smaller ball
    BP_MAXIMUM_SPRING_DEPTH,          // of any spring, in the same measure
    BP_MAXIMUM_FLIGHT_SPEED_SQUARED,  // after flight
    BP_MAXIMUM_CONTACT_SPEED_SQUARED, // after any spring or impact, even if a later one slowed the ball again
    BP_MAXIMA
} bp_maximum;

// Lengths in these sums are in position units, and h is the substep's length in scaled time (substep.h).
typedef enum bp_sum {
    BP_SUM_VIRIAL, // of the impacts (the instant collisions): see bp_collision_virial

    // The springs' sums are in multiples of BP_SPRING_SUM_UNIT. The step reads and clears them after each substep. They
    // must stay consecutive, and in the order of bp_spring_effect's `sums`.
    BP_SUM_SPRING_VIRIAL, // their virial, times h
    BP_SUM_SPRING_WORK,   // the work done on them in half a substep, times h^2
    BP_SUM_SPRING_ENERGY, // twice the energy that they store, times h^2

    // The members of bp_audit (instrument.h), which are in world units. They must stay consecutive.
    BP_SUM_IMPULSE,
    BP_SUM_MOMENTUM_ERROR,
    BP_SUM_ANGULAR_IMPULSE,
    BP_SUM_ANGULAR_ERROR,
    BP_SUMS
} bp_sum;

enum { BP_SPRING_SUMS = BP_SUM_SPRING_ENERGY - BP_SUM_SPRING_VIRIAL + 1 };

// The counts and maxima of one substep. The substep controller chooses the next substep from them.
typedef struct bp_outcome {
    int64_t counts[BP_COUNTS];
    float maxima[BP_MAXIMA];
} bp_outcome;

// A recorded collision: the members of the public bp_collision, and the wall that was hit.
typedef struct bp_collision_event {
    uint64_t first, second; // ball ids; `second` is BP_EVENT_NO_BALL if the first ball hit a wall
    double x, y, normal_x, normal_y, impulse, time;
    uint64_t wall; // a wall id, or BP_EVENT_NO_WALL
} bp_collision_event;

#define BP_EVENT_NO_BALL 0xffffffffffffffffU
#define BP_EVENT_NO_WALL 0xffffffffU

// The momentum and energy that one ball exchanged with a wall, whether it bounced or only leaned on it.
typedef struct bp_wall_impulse {
    double impulse_x, impulse_y; // on the wall
    double work;                 // done on the ball
    uint32_t surface;            // the wall's index in the list of walls, not its id
    bp_flag collided;            // the ball bounced
} bp_wall_impulse;

typedef struct bp_tally bp_tally;

void bp_tally_count(bp_tally *tally, bp_count count, int64_t amount);
void bp_tally_maximum(bp_tally *tally, bp_maximum maximum, float value);
void bp_tally_sum(bp_tally *tally, bp_sum sum, double term);
void bp_tally_wall(bp_tally *tally, const bp_wall_impulse *impulse);
void bp_tally_event(bp_tally *tally, const bp_collision_event *event);

#endif
