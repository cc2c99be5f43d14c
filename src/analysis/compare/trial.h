// One rule's run in a comparison: all that is measured of it, and what theory expects of its start.
//
// The first half of the steps lets the lattice melt and the speeds relax, and is where collisions are audited. The
// second, settled half gives the figures of equilibrium and, with the audit off, the cost. The rules take turns of a
// few steps, so that whatever else the machine is doing slows them alike.
#ifndef BP_ANALYSIS_COMPARE_TRIAL_H
#define BP_ANALYSIS_COMPARE_TRIAL_H

#include "analysis/samples.h"
#include "analysis/species.h"
#include "analysis/speeds.h"
#include "report/figures.h"

enum { BP_TRIAL_SAMPLES = 65, BP_MAX_RULES = 4 };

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
    bp_samples cost;                // ns per ball-step, in each timed block of steps
    bp_samples cost_ratio;          // the same over that of the first rule in the same block
    double density[BP_SPEEDS_BINS]; // of the reduced speeds, in the settled half
    size_t sample_count;
    double history[BP_TRACK_COUNT][BP_TRIAL_SAMPLES];
} bp_trial;

// Told now and then what share of the work is done.
typedef void bp_progress(void *context, double done);

typedef struct bp_trial_plan {
    uint64_t warmup, steps;
    bp_progress *progress; // is called after each turn, unless it is NULL
    void *context;
    const bool *stop; // `progress` may set this to end the trials there; NULL if it never does
} bp_trial_plan;

// Steps up to BP_MAX_RULES worlds in turns, first through a warm-up that counts for nothing, and fills a trial for
// each. Trials that were ended early describe the steps that they took. Errors: those of bp_world_step; *failed then
// gets the index of the world.
bp_status bp_trial_run(bp_trial *trials, bp_world *const *worlds, size_t count, const bp_trial_plan *plan,
                       size_t *failed);

#endif
