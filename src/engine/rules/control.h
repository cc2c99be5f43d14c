// The controller cuts a step into substeps. Before each one it takes the strictest of a few limits, and divides the
// time that is left evenly. It never sees a world: it is told facts before a substep, and the outcome after it.
//
// A limit is given as a count: the number of substeps that a whole step would need under it.
#ifndef BP_ENGINE_RULES_CONTROL_H
#define BP_ENGINE_RULES_CONTROL_H

#include "engine/rules/effects.h"
#include "engine/rules/physics.h"
#include "engine/state/box.h"
#include "engine/state/substep_report.h"

#include <float.h>
#include <math.h>

// While no more balls than this move, look-ahead is cheap, and has no budget to keep to. A game of pool has 22 at most.
enum { BP_FEW_BALLS = 32 };

// A world of more balls has no look-ahead, which reads every ball in every substep.
enum { BP_LOOK_AHEAD_BALLS = 1000 };

// What the controller carries from one step to the next. It is part of the saved state.
typedef struct bp_control {
    // The square of a speed that no ball exceeds: the highest that the last substep saw. Negative once the caller has
    // changed the balls, until the next step measures it.
    float top_speed_squared;
    uint32_t walls_jumped;      // 1 if an obstacle may have been put on a ball since the last substep
    uint64_t moving;            // balls that do not count as resting
    uint64_t look_ahead_budget; // substeps
    double overlap_demand;      // the running mean of the squared count that would keep overlaps at their target
    uint64_t parting_steps;     // for how many more a bad start may be parted
    double jam_energy;          // the kinetic energy above which cramped balls are jammed; 0 until it is measured
    double spring_depth;        // of the last substep's deepest spring, over the smaller radius; 0 if it had none
    double stiffness;           // of the springs, in the caller's time to the power of -2
    double mass;                // of all balls
    double ease;                // the share of their force that they hold back in the next substep
    uint64_t energy_age;        // substeps since bp_control_weigh
} bp_control;

// What the controller needs to know of the world. It stays the same through a step.
typedef struct bp_control_facts {
    const bp_physics *physics;
    const bp_box *box;
    double balls;
    double smallest_radius, largest_radius;
    bool obstructed;                   // there are obstacles
    double wall_speed, shortest_shake; // the greatest speed and the least period of any
    double wall_temperature;           // the highest
} bp_control_facts;

// The step under way. It starts as BP_STEP_START.
typedef struct bp_step_progress {
    double left;                  // the share of it that is still to come
    double taken;                 // substeps so far,
    double for_speed, for_limits; // and how many the speed limit alone, and all limits, would have taken
    uint32_t warnings;            // of bp_warning
} bp_step_progress;

#define BP_STEP_START ((bp_step_progress){.left = 1})

// The next substep.
typedef struct bp_substep_choice {
    double share;        // of a step that it lasts
    double planned;      // the share that the limits allow, which is more if look-ahead has cut it short
    double for_speed;    // the count that the speed limit alone asks for,
    double for_overlaps; // that of the overlaps,
    double for_limits;   // and that of all limits
    bp_substep_cause cause;
    bool looking_ahead; // call bp_control_end_at_touch
    bool timed;   // it ends just after a touch that is not at its start, so the balls do not yet rest on each other
    bool cramped; // overlaps ask for far more substeps than speed does: the balls lack room
    bool parting; // they do so after a bad start, and may rise on energy that they do not have
} bp_substep_choice;

// Speeds are measured by their squares, in floats, which lose any below about 4e-23. This adds what may have been lost.
static inline double bp_control_speed_bound(double speed)
{
    return sqrt(speed * speed + FLT_TRUE_MIN);
}

// The square of the speed up to which a ball counts as resting. It is negative where the moving balls are not counted.
float bp_control_resting_speed_squared(const bp_control *control, const bp_control_facts *facts);

// After the caller has changed the balls, and their top speed has been measured: takes in how many of them move.
void bp_control_restart(bp_control *control, uint64_t moving);

// After the caller has changed something that may leave balls overlapping.
void bp_control_allow_parting(bp_control *control);

// The count that the shaking of walls asks for.
double bp_control_shake_count(const bp_control_facts *facts);

// The most of its depth that a spring which is not hardened may undo in a substep.
double bp_control_firmest(const bp_control *control);

bp_substep_choice bp_control_next(const bp_control *control, const bp_control_facts *facts,
                                  const bp_step_progress *step);

// Shortens a substep so that it ends just after the next touch, which is this share of a step away.
void bp_control_end_at_touch(bp_substep_choice *choice, double touch);

void bp_control_observe(bp_control *control, const bp_control_facts *facts, const bp_substep_choice *choice,
                        const bp_outcome *outcome, bp_step_progress *step);

// Whether bp_control_weigh must be called before the next substep.
bool bp_control_needs_energy(const bp_control *control, const bp_control_facts *facts, const bp_substep_choice *last);

// Takes in the sums of BP_SUBJECT_ENERGY. False if the balls are jammed, and the step must stop.
bool bp_control_weigh(bp_control *control, const bp_control_facts *facts, const bp_substep_choice *last,
                      const double *sums);

// After a substep with springs, given its two sums for them, and g h^2, all in units.
void bp_control_ease(bp_control *control, double power, double energy, double drop);

// Adds a whole step to the counts in a report.
void bp_control_report(const bp_step_progress *step, bool fixed, bp_substep_report *report);

#endif
