// Holds the variants to a baseline and to the suite's bounds, as --check does, and tells the user what was found.
#ifndef BP_BENCH_CHECK_H
#define BP_BENCH_CHECK_H

#include "bench/baseline.h"

// Prints one line.
typedef __attribute__((format(printf, 1, 2))) void bp_check_speaker(const char *format, ...);

typedef struct bp_check {
    const bp_baseline *baseline;   // which need not have been loaded
    double tolerance;              // as a share
    bp_check_speaker *warn, *note; // for what fails the check, and for what does not
} bp_check;

// A slow spell of the machine passes, and a slow build does not. So a variant that would fail on its time should be
// measured further, as should one that got no verdict although the cores were free. This marks all others as finished,
// and returns whether any is left. Ranks call it together.
bool bp_check_choose_doubtful(const bp_check *check, bp_plan *plan);

// Adds the verdicts to the results, and returns how many variants fail.
size_t bp_check_judge(const bp_check *check, bp_plan *plan);

#endif
