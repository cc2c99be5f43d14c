// Switches that make a step record more, for benchmarks, the viewer and tests. None changes the balls' motion.
#ifndef BP_ENGINE_INSTRUMENT_H
#define BP_ENGINE_INSTRUMENT_H

#include "ballpit.h"

#include <stdbool.h>

// Times the phases of bp_work, which costs a few percent.
void bp_instrument_time_phases(bp_world *world, bool timed);

// Keeps BP_COLUMN_TOUCHED up to date even while no restitution is below 1, when the rules do not need it.
void bp_instrument_track_touches(bp_world *world, bool track);

// Has a function called between the substeps of a step, so that a program with one thread can attend to other things.
// It must not touch the world. NULL calls nothing.
void bp_instrument_between_substeps(bp_world *world, void (*function)(void));

// Sums over the collisions between balls while auditing was on. Angular momentum is taken about the pair's centre of
// mass, with the balls where they collided.
typedef struct bp_audit {
    double impulse;                // half of |change of momentum| of one ball plus that of the other
    double momentum_error;         // |change of the pair's momentum|
    double angular_impulse;        // impulse times the distance between the centres
    double angular_momentum_error; // |change of the pair's angular momentum|
} bp_audit;

void bp_instrument_audit_collisions(bp_world *world, bool audited);
bp_audit bp_instrument_audit(const bp_world *world);

// A hash of the counts and maxima of every substep since the world was made or loaded. Back ends must agree on these
// even where they happen not to steer the run.
uint64_t bp_instrument_trace(const bp_world *world);

// Makes the CPU's grid give each factor of two in radius a level of its own, whatever that costs, so that tests of
// small worlds reach the search between levels.
void bp_instrument_split_sizes(bp_world *world);

#endif
