// One timed stretch of steps. Its length follows from the world and never from the clock, so every repeat, on every
// machine, does the same work and ends with the same hash.
#ifndef BP_BENCH_TRIAL_H
#define BP_BENCH_TRIAL_H

#include "bench/figures.h"
#include "scene/scene.h"

typedef struct bp_length {
    uint64_t warmup, steps;
} bp_length;

// What the options or the scene ask for; failing that, enough steps to time well and few enough to repeat often.
bp_length bp_trial_length(const bp_start *start);

typedef struct bp_trial {
    double seconds, slowest_step; // of wall time
    double ball_steps;            // each step counts the balls that it began with
} bp_trial;

// Steps the world, and reads the clock after each step. Errors: those of bp_world_step.
bp_status bp_trial_time(bp_world *world, uint64_t steps, bp_trial *trial);

// The headline: times the steps, and notes what they did. `uniform` says that the balls fill their box evenly, as the
// theory of the collision rate supposes.
bp_status bp_trial_measure(bp_world *world, uint64_t steps, bool uniform, bp_figures *figures);

// Takes further steps with the engine's phase clocks on. Those cost a little, so they never run under the headline.
bp_status bp_trial_measure_phases(bp_world *world, uint64_t steps, bp_figures *figures);

#endif
