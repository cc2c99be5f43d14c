// The workloads of --suite, and what each may cost. The first is the gas, against which the others are measured.
#ifndef BP_BENCH_SUITE_H
#define BP_BENCH_SUITE_H

#include <stdbool.h>
#include <stddef.h>

#define BP_SUITE_BALLS "100k" // unless --balls says otherwise

typedef struct bp_workload {
    const char *name;
    const char *scene;    // NULL for the built-in scene of the same name
    const char *settings; // options on top of that scene's, as "mode=swap", or NULL
    bool fixed_count;     // its number of balls is part of what it is, so --balls leaves it alone
    double max_cost;      // per ball and substep, over that of the gas; 0 for no bound
    double max_step_cost; // the same for a whole step, with all its substeps
    double min_speedup;   // of two or more threads over one; 0 for no bound
} bp_workload;

extern const bp_workload bp_suite_table[];
extern const size_t bp_suite_count;

#endif
