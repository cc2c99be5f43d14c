// What a benchmark reports of one variant.
#ifndef BP_BENCH_RESULT_H
#define BP_BENCH_RESULT_H

#include "report/figures.h"

typedef enum bp_verdict { BP_VERDICT_SAME, BP_VERDICT_FASTER, BP_VERDICT_SLOWER, BP_VERDICT_UNCLEAR } bp_verdict;

// The time that a verdict rests on: the headline's, or the processor time of one thread.
typedef enum bp_time_kind { BP_TIME_WALL, BP_TIME_PROCESSOR } bp_time_kind;

enum { BP_LABEL_SIZE = 2048 };

// The instruction set, the broadphase, the clock and the verdict are among the figures, as the numbers that stand for
// their words.
typedef struct bp_result {
    char name[BP_LABEL_SIZE];
    char hash[BP_HASH_SIZE]; // empty until measured
    const char *device;      // NULL until then
    bool lossless;           // whether its world should keep its energy
    double melting_steps;    // the warm-up that theory needs of it, or NaN if there is no theory for it
    bp_figure_set figures;
} bp_result;

// The figures that `bench` reports, in order. BP_FIGURE_COUNT ends the list.
extern const bp_figure_id bp_result_figures[];

// The figures whose value in each repeat is saved beside the time, for a later comparison. It ends likewise.
extern const bp_figure_id bp_result_sampled[];

bp_figure_value bp_result_value(const bp_result *result, bp_figure_id id);

#endif
