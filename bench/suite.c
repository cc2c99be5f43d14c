#include "bench/suite.h"

#include <math.h>

const bp_workload bp_suite_table[] = {
    {.name = "gas"},
    {.name = "dense", .max_cost = 3},
    {.name = "mixed", .max_cost = 1.6},
    {.name = "periodic", .scene = "gas", .settings = "boundary=periodic", .max_cost = 1.15},
    {.name = "swap", .scene = "gas", .settings = "mode=swap", .max_cost = 1.15},

    {.name = "corner", .max_cost = 3, .min_speedup = 1.5},
    {.name = "clusters", .max_cost = 3},
    {.name = "two-balls", .fixed_count = true},
    {.name = "giant", .max_cost = 1.7},
    {.name = "power-law", .max_cost = 2},
    {.name = "floor", .min_speedup = 1.5},
    {.name = "wide", .fixed_count = true, .min_speedup = 1.5},
    {.name = "tall", .fixed_count = true, .min_speedup = 1.5},
    // Every ball of these two is in contact, so a run of the usual length would take seconds.
    {.name = "jammed", .settings = "steps=5", .fixed_count = true},
    {.name = "pile", .settings = "warmup=300 steps=10", .fixed_count = true, .max_step_cost = 100},

    {.name = "bullet"},
    {.name = "far"},
    {.name = "tiny-radii"},
    {.name = "huge-radii"},
    {.name = "pinch", .fixed_count = true},
    {.name = "heap"},
    {.name = "one-ball", .scene = "gas", .settings = "balls=1", .fixed_count = true},

    {.name = "radii-1+4", .scene = "gas", .settings = "radius=1+4 steps=50", .max_cost = 1.6},
    {.name = "radii-1+10", .scene = "gas", .settings = "radius=1+10 steps=50", .max_cost = 1.6},
    {.name = "radii-1:10", .scene = "gas", .settings = "radius=1:10 steps=50", .max_cost = 1.6},
    {.name = "radii-1:100", .scene = "gas", .settings = "radius=1:100 steps=50", .max_cost = 1.6},

    // These bounds guard what the engine does today, with room for other processors. They are not what it should cost.
    {.name = "hourglass", .settings = "warmup=400 steps=20", .fixed_count = true, .max_step_cost = 350},
    // A strip of the pit, as deep as the whole, since settling all of it for each repeat would take minutes.
    {.name = "pit", .settings = "balls=2500 warmup=240 steps=10", .fixed_count = true, .max_step_cost = 400},
};

const size_t bp_suite_count = sizeof bp_suite_table / sizeof *bp_suite_table;
