// The harness of `ballpit bench`: it times each variant (one scene with one set of options: see plan.h) several times,
// and combines these repeats into results.
//
// The repeats are interleaved in rounds. A round runs each variant once, and every other round goes backwards, so that
// a busy period or a steady drift in the machine's speed affects all variants alike. Each repeat builds a new world.
// The repeats therefore do identical work, differ in memory layout as real runs do, and hold one world at a time.
#ifndef BP_BENCH_HARNESS_H
#define BP_BENCH_HARNESS_H

#include "bench/frames.h"
#include "bench/plan.h"
#include "scene/scene.h"

// The harness prints nothing itself. Any of the last four callbacks may be NULL.
typedef struct bp_harness {
    bp_start_function *starter; // builds a variant's world
    size_t repeats;             // 1 to BP_MEDIAN_MAX_VALUES
    bool scaling;               // whether to call bp_timing_measure_scaling
    const bp_frames *frames;    // times the drawing of frames, or is NULL
    bool (*stop)(void);         // see bp_timing_limit; once it has returned true, it must always do so
    void (*progress)(const char *label, double done);
    void (*before)(const bp_start *start); // called in each variant's first repeat, before the warm-up
    void (*after)(const bp_world *world);  // called in each variant's first repeat, after the timed run
} bp_harness;

// Adds `repeats` repeats to each variant that is not `finished`, and updates the results. If `stop` ends the run early,
// that is not an error, and the complete repeats are kept. If a variant has a `gas`, that must be among the variants
// too. Errors: those of `starter` and of bp_world_step, and FORMAT if two repeats end in different states.
bp_status bp_harness_measure(const bp_harness *harness, bp_variant *variants, size_t count);

// Computes each variant's result from its repeats. This is the last part of bp_harness_measure.
void bp_harness_combine(bp_variant *variants, size_t count);

// The state of the search that --budget makes for the largest number of balls whose mean step takes at most `seconds`.
// Initialise it with `seconds` and `max_balls` alone.
typedef struct bp_budget_search {
    double seconds, max_balls;
    double fits, too_many; // the largest count that met the budget and the smallest that missed it, or 0 for none
    int tries;
} bp_budget_search;

// Records that a step of `balls` balls took `seconds`. Returns the count to try next, or 0 if `fits` is final.
double bp_harness_next_count(bp_budget_search *search, double balls, double seconds);

// Finds, for each variant, the largest number of balls whose mean step takes at most `seconds`, and leaves the
// variant's result measured at that number. After a stop, it is the largest found so far. *memory_bound says whether
// memory limited any of the numbers. Errors: ARGUMENT if the user or the scene has fixed the number, LIMIT if even one
// ball is too slow, and those of bp_harness_measure.
bp_status bp_harness_search_budget(const bp_harness *harness, bp_plan *plan, double seconds, bool *memory_bound);

#endif
