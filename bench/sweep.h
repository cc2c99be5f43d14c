// One --sweep: an option, and the values that it is to take.
#ifndef BP_BENCH_SWEEP_H
#define BP_BENCH_SWEEP_H

#include "options/options.h"

enum { BP_MAX_SWEEP_VALUES = 64 };

// The values point into `text`, so a sweep must not be copied.
typedef struct bp_sweep {
    const char *name;
    const bp_option *option; // a row of bp_options_table, or NULL when the values are scenes
    size_t count;
    const char *values[BP_MAX_SWEEP_VALUES];
    char text[BP_TEXT_SIZE];
} bp_sweep;

// Reads "balls=1k,10k" or "scene=gas,dense", and checks each value of an option. Values that hold a comma themselves
// are parted by slashes: "gravity=0,0/0,-1". Errors: ARGUMENT.
bp_status bp_sweep_parse(bp_sweep *sweep, const char *text);

// A value as a number to plot against, or NaN if it is not one.
double bp_sweep_number(const bp_sweep *sweep, size_t index);

#endif
