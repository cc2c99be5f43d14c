// Hooks into the step for benchmarks, the viewer and tests. Most turn on the recording of extra data, or read that
// data. None changes the balls' motion.
#ifndef BP_ENGINE_INSTRUMENT_H
#define BP_ENGINE_INSTRUMENT_H

#include "ballpit.h"

#include <stdbool.h>

// Turns on the timing of each part of a step (bp_phase, in state/work.h), which slows the steps by a few percent.
void bp_instrument_time_phases(bp_world *world, bool timed);

// Keeps each ball's history of recent contacts (BP_COLUMN_TOUCHED) up to date, so that it can be displayed. Otherwise
// the history is kept only while the physics needs it, which is while some restitution is below 1.
void bp_instrument_track_touches(bp_world *world, bool track);

// Sets a function to call between the substeps of a step, so that a single-threaded program can stay responsive. The
// function must not touch the world. NULL removes it.
void bp_instrument_between_substeps(bp_world *world, void (*function)(void));

// The audit checks conservation. It sums the quantities below over the collisions between balls while auditing is on.
// Angular momentum is taken about the pair's centre of mass, with the balls where they collided.
typedef struct bp_audit {
    double impulse;                // the mean of the two balls' |change of momentum|
    double momentum_error;         // |change of the pair's momentum|
    double angular_impulse;        // impulse times the distance between the centres
    double angular_momentum_error; // |change of the pair's angular momentum|
} bp_audit;

void bp_instrument_audit_collisions(bp_world *world, bool audited);
bp_audit bp_instrument_audit(const bp_world *world);

// Returns the trace: a hash of the counts and maxima (bp_outcome) of every substep since the world was created or
// loaded. Tests compare it between back ends, which catches differences that happen not to affect the balls.
uint64_t bp_instrument_trace(const bp_world *world);

// Makes the CPU's grid keep each factor of two in radius on a separate level (cpu/tuning.h), even where that is slower.
// Tests use this so that small worlds also exercise the search for pairs between levels.
void bp_instrument_split_sizes(bp_world *world);

#endif
