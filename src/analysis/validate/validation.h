// The list of checks against published physics, what each must come to, and their verdicts.
#ifndef BP_ANALYSIS_VALIDATE_VALIDATION_H
#define BP_ANALYSIS_VALIDATE_VALIDATION_H

#include "analysis/compare/trial.h"
#include "analysis/validate/readings.h"
#include "report/table.h"

enum { BP_MAX_CHECKS = 64 };

// The names of the groups of checks, after "all". It ends with NULL.
extern const char *const bp_validation_groups[];

typedef struct bp_check {
    const char *group, *conditions;
    bp_reading reading;
    double tolerance; // how far the measured value may lie from the reference, in their own units
    bool passed;
} bp_check;

typedef struct bp_validation {
    size_t count, misses;
    bp_check checks[BP_MAX_CHECKS];
    uint64_t warned_steps[BP_WARNING_BITS]; // over all experiments
} bp_validation;

typedef struct bp_validation_plan {
    // What is given here goes on top of the defaults in every experiment. The threads are shared out between the
    // experiments, which gives the same bits as any other use of them.
    bp_options options;
    int group;             // an index into bp_validation_groups
    bool quick;            // less work, and tolerances that allow for its greater noise
    bp_progress *progress; // may be NULL; it is called by one thread at a time, with no context
} bp_validation_plan;

// A miss is no error. Errors: those of building and stepping a world, with the experiment named.
bp_status bp_validation_run(const bp_validation_plan *plan, bp_validation *validation);

void bp_validation_tabulate(const bp_validation *validation, bp_table *table);

#endif
