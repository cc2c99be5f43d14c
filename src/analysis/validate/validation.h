// Runs the experiments of `ballpit validate`. A check is one measurement compared with its published or exact value.
#ifndef BP_ANALYSIS_VALIDATE_VALIDATION_H
#define BP_ANALYSIS_VALIDATE_VALIDATION_H

#include "analysis/validate/experiments.h"

enum { BP_MAX_CHECKS = 64 };

// The choices of --only: "all", then the name of each group of checks, then NULL.
extern const char *const bp_validation_groups[];

typedef struct bp_validation_check {
    const char *group, *conditions;
    bp_measurement measurement;
    double tolerance; // how far the measured value may differ from the reference, in the units of both
    bool passed;
} bp_validation_check;

typedef struct bp_validation {
    size_t count, misses; // a miss is a check that did not pass
    bp_validation_check checks[BP_MAX_CHECKS];
    uint64_t warned_steps[BP_WARNING_BITS]; // the steps that raised each bit of bp_warning, in all experiments
} bp_validation;

typedef struct bp_validation_plan {
    bp_options options;                // applied to every experiment; `threads` is how many experiments run at once
    int group;                         // an index into bp_validation_groups
    bool quick;                        // do less work, and widen the tolerances for the greater noise
    void (*progress)(double fraction); // called by one thread at a time, unless it is NULL
} bp_validation_plan;

// Runs the plan's checks. A miss is not an error. Errors: those of building and stepping a world, with the name of the
// experiment in front of the message.
bp_status bp_validation_run(const bp_validation_plan *plan, bp_validation *validation);

#endif
