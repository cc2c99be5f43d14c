// The regression check of `ballpit bench`. It compares each variant (plan.h) with a baseline, which is the saved JSON
// of an earlier benchmark, and with the performance bounds of --suite, and tells the user what it finds. verdict.h
// compares the times.
//
// A time means nothing if the work behind it has changed, so collisions and energy are compared too. The motion is
// chaotic, and another release may follow another trajectory. Those numbers therefore need to agree only as closely as
// they would between two random seeds.
#ifndef BP_BENCH_CHECK_H
#define BP_BENCH_CHECK_H

#include "bench/machine.h"
#include "bench/plan.h"

#include <jansson.h>

typedef struct bp_baseline {
    json_t *root;          // NULL if no baseline is loaded
    const char *processor; // the model on which it was measured
    bool calibrated;       // its calibrations (machine.h) are usable: its processor, compiler and build type are ours
} bp_baseline;

// Loads a baseline for use on `machine`. Errors: IO, FORMAT.
bp_status bp_check_load_baseline(bp_baseline *baseline, const char *path, const bp_machine *machine);
void bp_check_free_baseline(bp_baseline *baseline);

// Prints one line.
typedef __attribute__((format(printf, 1, 2))) void bp_check_printer(const char *format, ...);

typedef struct bp_check {
    const bp_baseline *baseline;   // never NULL, but need not be loaded
    double tolerance;              // the smallest relative change of time that counts
    bp_check_printer *warn, *note; // `warn` reports what fails the check, and `note` the rest
} bp_check;

// Chooses the variants that need more repeats, flags all others as `finished`, and returns whether it chose any. It
// chooses those that would fail on their time, or whose verdict is unclear although the cores were free: more repeats
// outlast a busy period, but not a real regression. Under MPI, every rank must make this call.
bool bp_check_choose_retries(const bp_check *check, bp_plan *plan);

// Adds the comparison with the baseline to each result, and prints what it finds. Returns how many variants fail.
size_t bp_check_report(const bp_check *check, bp_plan *plan);

#endif
