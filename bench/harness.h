// Measures variants in rounds. A round runs each variant once, and every other round goes backwards, so a slow spell or
// a steady drift of the machine falls on all alike. Each run builds its world anew: the repeats then do the very same
// work, differ in where their memory lies as real runs would, and hold only one world at a time.
#ifndef BP_BENCH_HARNESS_H
#define BP_BENCH_HARNESS_H

#include "bench/frames.h"
#include "bench/plan.h"
#include "scene/scene.h"

// The harness prints nothing: what there is to say goes to the callbacks, any of which may be NULL.
typedef struct bp_harness {
    bp_starter *starter;
    size_t repeats;          // 1 to BP_MEDIAN_MAX_VALUES
    bool scaling;            // whether threaded variants get their one-thread yardsticks
    const bp_frames *frames; // NULL draws nothing
    bool (*stop)(void);      // as in bp_stretch; once true, it must stay so
    void (*progress)(const char *label, double done);
    void (*before)(const bp_start *start); // these two see each variant's first run
    void (*after)(const bp_world *world);
} bp_harness;

// Fills the variants' rounds and results. If told to stop, it keeps the rounds that were finished. Workloads must come
// in whole suites. Errors: those of the starter and of stepping, and FORMAT if two repeats end in different states. The
// message names the variant.
bp_status bp_harness_measure(const bp_harness *harness, bp_variant *variants, size_t count);

// The same, but it keeps the rounds so far, and adds as many again to each variant that is not `finished`.
bp_status bp_harness_extend(const bp_harness *harness, bp_variant *variants, size_t count);

// The arithmetic of the above: makes each result from its rounds.
void bp_harness_conclude(bp_variant *variants, size_t count);

#endif
