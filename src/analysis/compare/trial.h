// One rule's run in a comparison: all that is measured of it, and what theory expects of its start.
//
// The first half of the steps lets the lattice melt and the speeds relax, and is where collisions are audited. The
// second, settled half gives the figures of equilibrium and, with the audit off, the cost.
#ifndef BP_ANALYSIS_COMPARE_TRIAL_H
#define BP_ANALYSIS_COMPARE_TRIAL_H

#include "analysis/species.h"
#include "analysis/speeds.h"
#include "report/figures.h"

#define BP_TRIAL_SAMPLES 65

// The figures that `compare` reports of each trial, in order. BP_FIGURE_COUNT ends the list.
extern const bp_figure_id bp_trial_figures[];

// What is followed over time.
typedef enum bp_track {
    BP_TRACK_TIME,
    BP_TRACK_ENERGY, // over that at the start
    BP_TRACK_MOMENT_RATIO,
    BP_TRACK_LIGHT_TEMPERATURE,
    BP_TRACK_HEAVY_TEMPERATURE,
    BP_TRACK_SQUARE_DISTANCE,
    BP_TRACK_COUNT
} bp_track;

// A figure that is undefined, or of which theory says nothing, is NaN.
typedef struct bp_trial {
    bp_mode mode;
    bp_separation separation;
    bp_boundary boundary;
    bp_census census;   // at the start
    bp_species species; // those of the start, with their temperatures in the settled half
    uint64_t steps, collisions, settled_collisions, state_hash;
    bp_figures measured, expected;
    double cost_quartiles[2];       // of the timed blocks, whose median is the cost
    double density[BP_SPEEDS_BINS]; // of the reduced speeds, in the settled half
    size_t sample_count;
    double history[BP_TRACK_COUNT][BP_TRIAL_SAMPLES];
} bp_trial;

// Told now and then what share of the work is done.
typedef void bp_progress(void *context, double done);

// Steps the world, first `warmup` steps that count for nothing, and measures it. `progress` may be NULL.
// Errors: those of bp_world_step.
bp_status bp_trial_run(bp_trial *trial, bp_world *world, uint64_t warmup, uint64_t steps, bp_progress *progress,
                       void *context);

#endif
