// The plan of `ballpit bench`: the list of variants to measure, and what has been measured of each.
//
// A variant is one scene with one set of options. A sweep (--sweep balls=1k,10k) lists values for an option, and the
// suite (--suite) is a fixed list of workloads. There is a variant for each combination of swept values and workload.
// The variants are ordered like the digits of a counter: the first sweep changes slowest, and the workload fastest.
#ifndef BP_BENCH_PLAN_H
#define BP_BENCH_PLAN_H

#include "analysis/median.h"
#include "options/options.h"
#include "report/figures.h"

enum { BP_MAX_VARIANTS = 1000, BP_MAX_SWEEP_VALUES = 64, BP_VARIANT_NAME_SIZE = 2048 };

// One entry of the suite. Its cost is its time divided by that of the first workload, the plain scene "gas". The last
// three members are bounds on its results, and 0 means no bound.
typedef struct bp_workload {
    const char *name;
    const char *scene;    // NULL for the built-in scene of the same name
    const char *settings; // options that override the scene's, such as "mode=swap", or NULL
    bool fixed_count;     // the number of balls is essential to the workload, so --balls does not apply
    double max_cost;      // bounds the cost per ball and substep
    double max_step_cost; // bounds the cost per ball and step, which also grows with the number of substeps
    double min_speedup;   // bounds the speed-up of two or more threads over one
} bp_workload;

extern const bp_workload bp_plan_suite[];
extern const size_t bp_plan_suite_size;

// One --sweep. The values point into `text`, so a sweep must not be copied.
typedef struct bp_sweep {
    const char *name;
    const bp_option *option; // a row of bp_options_table, or NULL if the values are scenes
    size_t count;
    const char *values[BP_MAX_SWEEP_VALUES];
    char text[BP_TEXT_SIZE];
} bp_sweep;

typedef struct bp_variant {
    char name[BP_VARIANT_NAME_SIZE];
    const char *scene;
    bp_options options;          // the command line's, with the swept values and the workload's settings
    const bp_workload *workload; // NULL outside the suite
    const struct bp_variant
        *reference; // in the suite, the variant of the first workload that has the same swept values
    bool finished;  // the harness is to add no more repeats

    // The rest is filled in by harness.h. A repeat is one timed run, and its figures are the numbers that it measured.
    char hash[BP_HASH_SIZE]; // of the state after the timed steps; empty until measured
    const char *device;      // the name of the device that ran the steps; NULL until measured
    bool lossless;           // the world should conserve its energy
    double melting_steps;    // see bp_timing_schedule
    size_t repeat_count;
    bp_figure_set repeats[BP_MEDIAN_MAX_VALUES];
    bp_figure_set result; // combines the repeats; a figure that is shown as a word is stored as the value of its enum
} bp_variant;

typedef struct bp_plan {
    bool suite;
    size_t repeats;   // the value of --repeats
    bool interrupted; // a signal stopped the benchmark early
    size_t sweep_count;
    bp_sweep sweeps[BP_TEXT_LIST_SIZE];
    size_t count;
    bp_variant variants[];
} bp_plan;

// Allocates a plan, which the caller releases with free. `scene` is NULL if none was named, and must outlive the plan.
// `overrides` holds the options that were typed on the command line, and `sweeps` the text of each --sweep. Errors:
// ARGUMENT, LIMIT, MEMORY.
bp_status bp_plan_create(bp_plan **plan, const char *scene, const bp_options *overrides, const bp_text_list *sweeps,
                         bool suite);

// Returns the distance in `variants` between two variants that differ only in having successive values of a sweep.
size_t bp_plan_stride(const bp_plan *plan, size_t sweep);

// Returns the value that a variant has in a sweep.
const char *bp_plan_swept_value(const bp_plan *plan, size_t variant, size_t sweep);

// Writes a variant's name, such as "gas balls=1k mode=swap". The sweep with the index `omitted` is left out of the
// name; pass SIZE_MAX to leave out none.
void bp_plan_name(const bp_plan *plan, size_t variant, size_t omitted, char name[BP_VARIANT_NAME_SIZE]);

// Returns the statistics of one figure over a variant's repeats.
bp_median_stats bp_plan_stats(const bp_variant *variant, bp_figure_id id);

#endif
