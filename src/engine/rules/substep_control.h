// Cuts a step into substeps: enough that no ball moves more than half the smallest radius, and that overlaps stay
// shallow. In a gas the summed depth of the overlaps grows as h^2, so `work` estimates the square of the count that
// would keep it at its target; `load` is its running mean and `substeps_for_overlap` the count that follows from that.
#ifndef BP_ENGINE_RULES_SUBSTEP_CONTROL_H
#define BP_ENGINE_RULES_SUBSTEP_CONTROL_H

#include "engine/rules/effects.h"
#include "engine/rules/physics.h"
#include "engine/rules/spring_control.h"
#include "engine/state/box.h"

#include <float.h>
#include <math.h>

typedef enum bp_substep_cause {
    BP_SUBSTEPS_FIXED,    // the caller set the count
    BP_SUBSTEPS_SPEED,    // the fastest ball, against the smallest radius
    BP_SUBSTEPS_CROWDING, // the depth of overlaps, or the stiffness of springs
    BP_SUBSTEPS_WALLS     // mode none: the fastest ball, against the box
} bp_substep_cause;

enum { BP_WARNING_BITS = 32, BP_SUBSTEPS_PER_SHAKE = 32 };

// How the next step will be cut into substeps, and what went amiss in those since the world was made or loaded.
typedef struct bp_substep_report {
    double substeps; // as the next step starts; may exceed BP_MAX_SUBSTEPS, and that step is then refused
    bp_substep_cause cause;
    double top_speed, smallest_radius;
    uint64_t speed_substeps;                // substeps beyond one a step that speed called for
    uint64_t crowding_substeps;             // and those that crowding added
    uint64_t warned_steps[BP_WARNING_BITS]; // the steps that had each bp_warning, by the place of its bit
} bp_substep_report;

// What the controller carries from step to step. It is part of the saved state.
typedef struct bp_control {
    double load;
    uint64_t substeps_for_overlap;
    uint64_t steps_at_cap; // in a row
    bp_springs springs;
    // The square of a speed that no ball exceeds: the highest that the last substep saw. Negative once the caller has
    // changed the balls, until the next step measures it.
    float top_speed_squared;
} bp_control;

// What the controller needs to know of the world.
typedef struct bp_control_facts {
    const bp_physics *physics;
    const bp_box *box;
    double balls;
    double smallest_radius, largest_radius;
    double top_speed;
    bool obstructed;                   // there are obstacles
    double wall_speed, shortest_shake; // the greatest speed and the least period of any
} bp_control_facts;

// One step in the making. Counts are whole numbers, in doubles because speed can ask for any number of them.
typedef struct bp_control_plan {
    bp_control_facts facts;
    bp_substep_cause cause;
    double count; // each substep lasts dt / count
    double left;  // how many are still to come
    double taken;
    double for_speed; // the count that speed alone asks for
    double cap, work;
    bool at_cap;       // the step began at the cap,
    bool jammed;       // as have so many before it that the balls must lack the energy to make room
    uint32_t warnings; // of bp_warning
} bp_control_plan;

// Speeds are measured by their squares, in floats, which lose any below about 4e-23. This adds what may have been lost.
static inline double bp_control_speed_bound(double speed)
{
    return sqrt(speed * speed + FLT_TRUE_MIN);
}

bp_control_plan bp_control_begin(const bp_control *control, const bp_control_facts *facts);

// The least time that a substep of this step can be made to last.
double bp_control_shortest(const bp_control_plan *plan);

// After each substep: may halve those that are left.
void bp_control_advance(const bp_control *control, bp_control_plan *plan, const bp_outcome *outcome);

// After the last one: updates the controller, and the counts in the report.
void bp_control_end(bp_control *control, const bp_control_plan *plan, bp_substep_report *report);

#endif
