// A report on the choices of the substep controller (rules/control.h), from which the programs explain why a run needs
// as many substeps as it does, and what it was warned of. bp_inspect_substeps returns it.
#ifndef BP_ENGINE_STATE_SUBSTEP_REPORT_H
#define BP_ENGINE_STATE_SUBSTEP_REPORT_H

#include <stdint.h>

// The limit that decides the number of substeps.
typedef enum bp_substep_cause {
    BP_SUBSTEPS_FIXED,    // the caller set the number
    BP_SUBSTEPS_SPEED,    // the fastest ball's speed against the smallest radius, or the motion of walls
    BP_SUBSTEPS_CROWDING, // the depth of overlaps, or the stiffness of springs
    BP_SUBSTEPS_WALLS     // balls do not collide (mode none), so only their bounces off walls set a limit
} bp_substep_cause;

enum { BP_WARNING_BITS = 32 };

typedef struct bp_substep_report {
    // The next step, as it would start.
    double substeps; // may exceed BP_MAX_SUBSTEPS, in which case the step will be refused
    bp_substep_cause cause;
    double top_speed, smallest_radius;

    // Totals since the world was created or loaded.
    uint64_t speed_substeps;                // the substeps, beyond one per step, that speed needed
    uint64_t crowding_substeps;             // the further substeps that crowding needed
    uint64_t warned_steps[BP_WARNING_BITS]; // the steps that had each bp_warning, indexed by the position of its bit
} bp_substep_report;

#endif
