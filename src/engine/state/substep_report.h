// What the substep controller tells a program about its choices.
#ifndef BP_ENGINE_STATE_SUBSTEP_REPORT_H
#define BP_ENGINE_STATE_SUBSTEP_REPORT_H

#include <stdint.h>

typedef enum bp_substep_cause {
    BP_SUBSTEPS_FIXED,    // the caller set the count
    BP_SUBSTEPS_SPEED,    // the fastest ball, against the smallest radius, or the motion of walls
    BP_SUBSTEPS_CROWDING, // the depth of overlaps, or the stiffness of springs
    BP_SUBSTEPS_WALLS     // mode none: the fastest ball, against the box
} bp_substep_cause;

enum { BP_WARNING_BITS = 32 };

// How the next step will be cut into substeps, and what went amiss in those since the world was made or loaded.
typedef struct bp_substep_report {
    double substeps; // as the next step starts; may exceed BP_MAX_SUBSTEPS, and that step is then refused
    bp_substep_cause cause;
    double top_speed, smallest_radius;
    uint64_t speed_substeps;                // substeps beyond one a step that speed called for
    uint64_t crowding_substeps;             // and those that crowding added
    uint64_t warned_steps[BP_WARNING_BITS]; // the steps that had each bp_warning, by the place of its bit
} bp_substep_report;

#endif
