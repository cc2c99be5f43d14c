// Times the steps of one repeat of a benchmark, and turns the times into figures (the named numbers of
// report/figures.h). The number of steps depends on the world and never on the clock, so every repeat on every machine
// does the same work and ends with the same hash. A ball-step is one step of one ball, and a ball-substep is one
// substep of one ball.
#ifndef BP_BENCH_TIMING_H
#define BP_BENCH_TIMING_H

#include "bench/plan.h"
#include "scene/scene.h"

#define BP_BENCH_MEMORY_FRACTION 0.75 // the fraction of the machine's memory that a benchmark may plan to fill

// Says when to stop stepping: after the step that reaches either count. The count of substeps bounds the work of a
// world that needs more and more of them in each step, as a settling pile does.
typedef struct bp_timing_limit {
    uint64_t steps, substeps;
    bool (*stop)(void); // NULL, or a collective call that is polled every few milliseconds and returns true to give up
} bp_timing_limit;

typedef struct bp_timing_schedule {
    bp_timing_limit warmup, timed;
    // A gas starts with its balls on a lattice, and its collision rate agrees with theory only once collisions have
    // destroyed that order (the lattice has melted). That takes this many steps, or NaN if the theory does not apply.
    double melting_steps;
} bp_timing_schedule;

// Chooses the lengths of the warm-up and the timed run. The defaults are long enough to time well, and short enough to
// repeat often. A scene may set the warm-up, but only the options typed on the command line (`overrides`) may set the
// timed steps, because a scene's own `steps` is the length of a whole simulation. `uniform` says that the balls fill
// their box evenly.
bp_timing_schedule bp_timing_choose_schedule(const bp_start *start, const bp_options *overrides, bool uniform);

typedef struct bp_timing {
    uint64_t steps;
    double seconds, slowest_step;         // wall time, in seconds
    double processor_seconds;             // used by the calling thread
    double ball_steps;                    // each step counts the balls that it began with
    int threads;                          // the most that were seen in use
    uint64_t pauses;                      // how many times the fixed calibration loop (machine.h) was timed
    double calibration, best_calibration; // the mean and the minimum of those times, in ns
} bp_timing;

// Steps the world up to the limit, and reads the clock after each step. Every few milliseconds it pauses for a
// calibration, which is not counted in the times. Errors: those of bp_world_step, and LIMIT if `stop` returned true.
bp_status bp_timing_run(bp_world *world, bp_timing_limit limit, bp_timing *timing);

// Does the timed run, and stores the figures of its speed, of its work and of the machine's load. `melted` says that
// the collision rate can be compared with theory. Under MPI the call is collective: every rank must make it.
bp_status bp_timing_measure(bp_world *world, bp_timing_limit limit, bool melted, bp_figure_set *figures);

// Takes further steps with the engine's phase timers on, and stores the time of each phase. The timers cost a little,
// which is why they are off in the timed run.
bp_status bp_timing_measure_phases(bp_world *world, bp_timing_limit limit, bp_figure_set *figures);

// If the timed run in `figures` used T > 1 threads, times two more runs in new worlds to compare it with. The first
// uses one thread, and gives the speed-up. But cores share caches, memory and power, so T threads seldom reach T times
// that speed. The second is T separate single-threaded runs at once, which shows what the machine can deliver and gives
// the efficiency. It is skipped if it would not fit in memory. Errors: those of `starter` and of bp_timing_run.
bp_status bp_timing_measure_scaling(bp_start_function *starter, const bp_variant *variant, bp_timing_schedule schedule,
                                    bp_figure_set *figures);

#endif
