// The measurements of `ballpit compare`, which runs several collision rules from the same start. A rule is a mode
// (elastic or swap) together with a separation (rewind or classic), and a start is an initial state of the balls.
//
// A run has two halves. During equilibration, the first half, the starting lattice melts and the speeds relax, and the
// engine audits each collision for errors in momentum and angular momentum. Production, the second half, gives the
// equilibrium averages and the cost. The audit is then off, so that its time is not charged to the rule, unless it has
// seen too few collisions.
#ifndef BP_ANALYSIS_COMPARE_COMPARISON_H
#define BP_ANALYSIS_COMPARE_COMPARISON_H

#include "analysis/distributions.h"
#include "analysis/median.h"
#include "report/figures.h"

enum { BP_MAX_RULES = 4, BP_MAX_STARTS = 2, BP_RULE_NAME_SIZE = 32, BP_COMPARISON_SAMPLES = 65 };

// The figures (named quantities; see report/figures.h) that `compare` reports for each rule, in order. BP_FIGURE_COUNT
// ends the list.
extern const bp_figure_id bp_comparison_figures[];

// The quantities that are recorded for the plots at every sample, which is a pause to measure the balls.
typedef enum bp_observable {
    BP_OBSERVABLE_TIME,
    BP_OBSERVABLE_ENERGY, // divided by the energy at the start
    BP_OBSERVABLE_MOMENT_RATIO,
    BP_OBSERVABLE_LIGHT_TEMPERATURE,
    BP_OBSERVABLE_HEAVY_TEMPERATURE,
    BP_OBSERVABLE_MSD, // the mean square displacement
    BP_OBSERVABLE_COUNT
} bp_observable;

// What was measured under one rule.
typedef struct bp_rule_result {
    bp_mode mode;
    bp_separation separation;
    bp_boundary boundary;
    bp_census census;   // taken at the start
    bp_species species; // the groups of balls by mass at the start, with their mean kT in production
    uint64_t steps, collisions, production_collisions, state_hash;
    bp_figure_set measured, expected; // `expected` is from theory; a value that is undefined or unknown is NaN
    bp_median_stats cost;             // nanoseconds per ball and step, over the timed blocks of steps
    bp_median_stats cost_ratio;       // each block's cost divided by the first rule's cost in the same block
    double density[BP_SPEEDS_BINS];   // the distribution of speeds (distributions.h), averaged over production
    size_t sample_count;
    double history[BP_OBSERVABLE_COUNT][BP_COMPARISON_SAMPLES];
} bp_rule_result;

// The results of all rules from one start.
typedef struct bp_comparison {
    const char *title; // the name of the start
    size_t count;      // the number of rules, at least 1; ratios are relative to the first rule
    char names[BP_MAX_RULES][BP_RULE_NAME_SIZE];
    bp_rule_result results[BP_MAX_RULES];
} bp_comparison;

typedef struct bp_comparison_plan {
    uint64_t warmup, steps;                           // the warm-up's steps come first, and are not measured
    void (*progress)(void *context, double fraction); // called every few steps, unless it is NULL
    void *context;
    const bool *stop; // unless this is NULL, `progress` may set *stop to end the run early
} bp_comparison_plan;

// Steps up to BP_MAX_RULES worlds, and fills in a result for each. After an early stop, the results describe the steps
// that were taken. Errors: MEMORY and those of bp_world_step; *failed then receives the index of the world.
bp_status bp_comparison_run(bp_rule_result *results, bp_world *const *worlds, size_t count,
                            const bp_comparison_plan *plan, size_t *failed);

#endif
