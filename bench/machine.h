// Identifies the machine that a benchmark runs on, and measures how much of that machine the benchmark is getting.
//
// Other programs slow a benchmark in two ways. They may take turns with it on a core, which adds to its wall time but
// not to its processor time. Or they may share a core's execution units, caches and power, as the neighbours of a
// virtual machine do, and then processor time grows too. The second effect is measured by the calibration: the time
// that a fixed loop takes.
#ifndef BP_BENCH_MACHINE_H
#define BP_BENCH_MACHINE_H

#include <stddef.h>

// Wall time is not trusted if less than this fraction of the cores was free. An idle machine gives 97% or more.
#define BP_MIN_FREE_FRACTION 0.9

// The hardware, and the build of ballpit that runs on it.
typedef struct bp_machine {
    char processor[128]; // the name of the model
    int processors;      // how many this process may use
    double memory;       // in bytes
    char system[160];    // the operating system and the architecture
    const char *version, *compiler, *build;
    const char *renderer; // NULL, unless the caller sets it to the OpenGL device that drew frames
} bp_machine;

bp_machine bp_machine_identify(void);

// Writes a one-line description, without a newline.
void bp_machine_describe(const bp_machine *machine, char *text, size_t size);

// Runs the calibration loop on `threads` threads at once, which takes about 0.2 ms. Returns the mean processor time per
// iteration, in ns.
double bp_machine_calibrate(int threads);

// Keeps `threads` threads busy for `seconds`, and returns the fraction of that time for which they had a core.
double bp_machine_free_fraction(int threads, double seconds);

// Runs empty parallel loops for `seconds`, and returns the mean time in ns that `threads` threads take to start one and
// meet at its barrier. That time grows severalfold when the host moves a virtual machine's cores apart.
double bp_machine_time_barrier(int threads, double seconds);

#endif
