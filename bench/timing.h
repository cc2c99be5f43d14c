// One timed stretch of steps. Its length follows from the world and never from the clock, so every repeat, on every
// machine, does the same work and ends with the same hash.
#ifndef BP_BENCH_TIMING_H
#define BP_BENCH_TIMING_H

#include "report/figures.h"
#include "scene/scene.h"

// A stretch ends with the step that reaches either count. Counting substeps bounds the work of a world whose steps grow
// dearer as it goes, as those of a pile do.
typedef struct bp_stretch {
    uint64_t steps, substeps;
    bool (*stop)(void); // is asked every few milliseconds, by all ranks together, whether to give up; may be NULL
} bp_stretch;

typedef struct bp_length {
    bp_stretch warmup, timed;
    double melting_steps; // the warm-up after which the collision rate can be set against theory; NaN if it never can
} bp_length;

// What was asked for; failing that, enough to time well and little enough to repeat often. A scene may ask for its
// warm-up, but its own number of steps is the length of a whole run, so only a typed one counts. `uniform` says
// that the balls start on a lattice that fills their box evenly, as those of a plain gas do.
bp_length bp_timing_length(const bp_start *start, const bp_options *typed, bool uniform);

typedef struct bp_timing {
    uint64_t steps;
    double seconds, slowest_step; // of wall time
    double ball_steps;            // each step counts the balls that it began with
    double processor_seconds;     // of the calling thread
    int threads;                  // the most that were seen at work
    uint64_t pauses;
    double calibration, best_calibration; // the mean and the least over the pauses
} bp_timing;

// Steps the world, and reads the clock after each step. Every few milliseconds' worth of steps it pauses, off the
// clock, to calibrate. Errors: those of bp_world_step, and LIMIT if it was told to stop.
bp_status bp_timing_time(bp_world *world, bp_stretch stretch, bp_timing *timing);

// The headline: times the steps, and notes what they did. `melted` says that theory applies to the collision rate.
bp_status bp_timing_measure(bp_world *world, bp_stretch stretch, bool melted, bp_figure_set *figures);

// Notes the processor time of the steps that gave the headline, from a run of them on one thread.
void bp_timing_note_processor(const bp_timing *lone, bp_figure_set *figures);

// Takes further steps with the engine's phase clocks on. Those cost a little, so they never run under the headline.
bp_status bp_timing_measure_phases(bp_world *world, bp_stretch stretch, bp_figure_set *figures);

#endif
