// What is to be measured: a variant for every combination of the swept values and, with the suite, of its workloads.
// They are laid out like the digits of a number, with the first sweep changing slowest and the workload fastest.
#ifndef BP_BENCH_PLAN_H
#define BP_BENCH_PLAN_H

#include "analysis/median.h"
#include "bench/result.h"
#include "bench/suite.h"
#include "bench/sweep.h"

enum { BP_MAX_VARIANTS = 1000 };

typedef struct bp_variant {
    const char *scene;
    bp_options options;          // what was typed, with this variant's own values on top
    const bp_workload *workload; // NULL outside the suite
    bool finished;               // it needs no more rounds
    size_t round_count;
    bp_figure_set rounds[BP_MEDIAN_MAX_VALUES];
    bp_result result; // the rounds together
} bp_variant;

typedef struct bp_plan {
    bool suite;
    size_t repeats;   // that were asked for
    bool interrupted; // before every repeat was measured
    size_t sweep_count;
    bp_sweep sweeps[BP_LIST_SIZE];
    size_t count;
    bp_variant variants[];
} bp_plan;

// `scene` is NULL if none was named, and must outlast the plan, which the caller frees. Errors: ARGUMENT, LIMIT,
// MEMORY.
bp_status bp_plan_create(bp_plan **plan, const char *scene, const bp_options *typed, const bp_text_list *sweeps,
                         bool suite);

// How far apart two variants lie that differ only by one step of a sweep, and which of its values a variant has.
size_t bp_plan_stride(const bp_plan *plan, size_t sweep);
size_t bp_plan_choice(const bp_plan *plan, size_t variant, size_t sweep);

// Names a variant, as "gas balls=1k mode=swap", but for the sweep `omitted`; SIZE_MAX omits none.
void bp_plan_name(const bp_plan *plan, size_t variant, size_t omitted, char name[BP_LABEL_SIZE]);

// One figure of a variant, over its rounds.
bp_median_stats bp_plan_samples(const bp_variant *variant, bp_figure_id id);

#endif
