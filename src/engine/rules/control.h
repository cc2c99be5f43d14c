// The substep controller, which decides how a step of length dt is divided into substeps. It also sets the stiffness of
// the springs that model lasting contacts (spring.h), turns look-ahead (ending each substep at the next touch,
// look_ahead.h) on and off, and detects balls that a moving wall has jammed.
//
// Several things limit the length of a substep: the speed of balls and walls, the depth of overlaps, and the stiffness
// of springs. Each limit is expressed as a "count": the number of substeps, not always whole, that a step would need
// under it. Before each substep the controller takes the highest count, and divides the rest of the step evenly.
//
// The controller never sees a world, so it can be tested alone. For each substep, step.c calls bp_control_next, runs
// the substep, and passes its outcome to bp_control_update. Lengths and times are in world units, unless stated.
// "The caller" is the user of the library.
#ifndef BP_ENGINE_RULES_CONTROL_H
#define BP_ENGINE_RULES_CONTROL_H

#include "engine/rules/physics.h"
#include "engine/rules/tally_interface.h"
#include "engine/state/box.h"
#include "engine/state/substep_report.h"

// While no more balls than this move, look-ahead is cheap, and may go on indefinitely. A game of pool has at most 22.
enum { BP_FEW_BALLS = 32 };

// A world of more balls than this has no look-ahead, which reads every ball in every substep.
enum { BP_LOOK_AHEAD_BALLS = 1000 };

// The state that the controller carries from substep to substep. A checkpoint saves it.
typedef struct bp_control {
    // The square of the highest speed in the last substep, which no ball now exceeds. It is negative from when the
    // caller changes the balls until the next step measures it.
    float top_speed_squared;
    uint32_t walls_jumped;        // 1 if an obstacle may have been put on a ball since the last substep
    uint64_t moving;              // the number of balls that do not count as resting
    uint64_t look_ahead_budget;   // the substeps of look-ahead that are left once many balls move
    double overlap_demand;        // the running mean of the square of the count for overlaps
    uint64_t depenetration_steps; // the steps left in which `depenetrating` (below) may be set
    double jam_energy;            // the kinetic energy above which overpacked balls are jammed; 0 until it is set
    double spring_depth;          // the last substep's deepest spring, in radii of its smaller ball; 0 if none
    double stiffness;             // of the springs, per unit of mass, in 1 / time^2; 0 while there are none
    double mass;                  // of all balls together
    double shift_fraction;        // the fraction of a spring's force that changes position but not velocity
    uint64_t energy_age;          // substeps since bp_control_update_energy
} bp_control;

// What the controller needs to know about the world. It is constant through a step.
typedef struct bp_control_inputs {
    const bp_physics *physics;
    const bp_box *box;
    double balls; // their number
    double smallest_radius, largest_radius;
    bool has_obstacles;
    double wall_speed;       // the highest of any wall
    double shake_period;     // the shortest of any wall; infinite if none shakes
    double wall_temperature; // the highest of any wall
} bp_control_inputs;

// The progress of the step under way. It starts as BP_STEP_START.
typedef struct bp_step_progress {
    double left;                   // the fraction of the step that is still to come
    double taken;                  // substeps so far
    double speed_count, all_count; // the substeps that the limits on speed alone, and all limits, would have taken
    uint32_t warnings;             // bits of bp_warning
} bp_step_progress;

#define BP_STEP_START ((bp_step_progress){.left = 1})

// The controller's decision for one substep.
typedef struct bp_substep_choice {
    double fraction;        // the substep's length, as a fraction of the step
    double planned;         // the fraction that the limits allow, before look-ahead shortens it
    double speed_count;     // the count for the motion of balls and walls; at least 1
    double overlap_count;   // the count for overlaps
    double all_count;       // the count for all limits together
    bp_substep_cause cause; // which limit decided
    bool looking_ahead;     // step.c must predict the next touch, and call bp_control_end_at_touch
    bool ends_at_touch;     // look-ahead found a touch inside the substep, and not at its very start
    bool overpacked;        // the count for overlaps is far above that for speed: the balls have too little space
    bool depenetrating;     // the caller left the balls overpacked, so they are pushed apart even if that adds energy
} bp_substep_choice;

// Returns an upper bound on a speed that was measured by its square in floats. That square underflows to 0 for speeds
// below about 4e-23.
static inline double bp_control_speed_bound(double speed)
{
    return sqrt(speed * speed + FLT_TRUE_MIN);
}

// Returns the square of the speed up to which a ball counts as resting, or -1 if moving balls are not counted.
float bp_control_resting_speed_squared(const bp_control *control, const bp_control_inputs *inputs);

// Call after the caller has changed the balls and top_speed_squared has been measured again. `moving` is the number of
// balls that now move.
void bp_control_restart(bp_control *control, uint64_t moving);

// Call after any change by the caller that may leave balls overlapping.
void bp_control_allow_depenetration(bp_control *control);

// Returns the count for shaking walls.
double bp_control_shake_count(const bp_control_inputs *inputs);

// Returns the highest gain (stiffness times the square of the substep's length) that a spring may have in the next
// substep.
double bp_control_max_spring_gain(const bp_control *control);

// Chooses the next substep.
bp_substep_choice bp_control_next(const bp_control *control, const bp_control_inputs *inputs,
                                  const bp_step_progress *step);

// Shortens a substep so that it ends just after the next touch. `touch` is the time to that, as a fraction of the step.
void bp_control_end_at_touch(bp_substep_choice *choice, double touch);

// Advances the step's progress over a substep that has been taken, and updates the state from its outcome.
void bp_control_update(bp_control *control, const bp_control_inputs *inputs, const bp_substep_choice *choice,
                       const bp_outcome *outcome, bp_step_progress *step);

// Returns whether bp_control_update_energy must be called before the next substep. `last` is the substep just taken.
bool bp_control_needs_energy(const bp_control *control, const bp_control_inputs *inputs, const bp_substep_choice *last);

// Updates the springs' stiffness from sums over all balls, which are indexed by bp_energy_sum. Returns false if the
// balls are jammed, and the step must stop.
bool bp_control_update_energy(bp_control *control, const bp_control_inputs *inputs, const bp_substep_choice *last,
                              const double *sums);

// Updates shift_fraction after a substep of length h that had springs. `released` is the energy that the springs gave
// out in it, and `stored` is twice the energy that they hold, both times h^2. `drop` is g h^2. Lengths here are in
// position units.
void bp_control_update_shift_fraction(bp_control *control, double released, double stored, double drop);

// Adds a finished step to the counts in a report. `fixed` says that the caller set the number of substeps.
void bp_control_add_to_report(const bp_step_progress *step, bool fixed, bp_substep_report *report);

#endif
