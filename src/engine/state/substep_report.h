// A report on how the substep controller (rules/control.h) divides steps into substeps, and on the warnings that steps
// have raised. It is used to tell the user why a run needs so many substeps. bp_inspect_substeps returns it.
#ifndef BP_ENGINE_STATE_SUBSTEP_REPORT_H
#define BP_ENGINE_STATE_SUBSTEP_REPORT_H

#include <stdint.h>

// The limit that decides the number of substeps. BP_SUBSTEPS_NO_COLLISIONS does not mean that walls move: it replaces
// BP_SUBSTEPS_SPEED whenever balls do not collide with each other.
typedef enum bp_substep_cause {
    BP_SUBSTEPS_FIXED,    // the caller set the number, with bp_world_set_substeps
    BP_SUBSTEPS_SPEED,    // the speed of balls or walls relative to the smallest radius, shaking, or sliding on curves
    BP_SUBSTEPS_CROWDING, // the depth of overlaps, or the stiffness of lasting contacts (rules/spring.h)
    BP_SUBSTEPS_NO_COLLISIONS // the mode is BP_MODE_NONE, so balls pass through each other and only hit walls
} bp_substep_cause;

enum { BP_WARNING_BITS = 32 };

typedef struct bp_substep_report {
    // A prediction for the next step, from the present state. The controller may change the number during the step.
    double substeps; // a whole number that may be too large for an integer; past BP_MAX_SUBSTEPS the step is refused
    bp_substep_cause cause;
    double top_speed, smallest_radius; // of any ball, in world units

    // Totals over the steps completed since the world was created or loaded. The first two leave out steps with a fixed
    // number of substeps, and the extra substeps of look-ahead (rules/look_ahead.h).
    uint64_t speed_substeps;                // substeps added by BP_SUBSTEPS_SPEED or _WALLS, over one per step
    uint64_t crowding_substeps;             // substeps added by BP_SUBSTEPS_CROWDING, on top of those
    uint64_t warned_steps[BP_WARNING_BITS]; // the steps that had each bp_warning, indexed by the position of its bit
} bp_substep_report;

#endif
