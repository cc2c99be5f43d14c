// The substep controller: see control.h. A "count" is the number of substeps that a whole step would need under one
// limit, and h is the length of a substep. An impact is an instant collision, and a spring is a lasting contact
// (spring.h). docs/physics.md has a table of the limits.
#include "engine/rules/control.h"

#include "base/maths.h"
#include "engine/rules/spring.h"
#include "engine/state/energy_sums.h"
#include "engine/state/limits.h"

static double gravity_of(const bp_physics *physics)
{
    return bp_magnitude((bp_vector){physics->gravity[0], physics->gravity[1]});
}

// ---- Counting the moving balls --------------------------------------------------------------------------------------
//
// Several formulas below use a mean per ball. Where most balls lie still, they would dilute that mean, so only the
// moving balls are counted.

// A ball below about a thirtieth of the top speed counts as resting. With a threshold of 0, a crowd that drifts a
// little would hide the few balls that are pushed (test: a_drifting_crowd_that_is_pushed_stays_shallow).
static const float RESTING_FRACTION_SQUARED = 1e-3F;

// Returns whether resting balls are ignored. That takes two conditions: there is no gravity to set them moving, and
// springs, a moving wall or look-ahead needs the number of moving balls.
static bool ignores_resting_balls(const bp_control_inputs *inputs)
{
    return gravity_of(inputs->physics) == 0 &&
           (bp_physics_has_springs(inputs->physics) || inputs->wall_speed > 0 || inputs->balls <= BP_LOOK_AHEAD_BALLS);
}

// Where a wall moves and there are no springs, the moving balls are counted even under gravity, so that the rest of the
// world cannot hide a few balls that are being jammed (test: other_balls_do_not_hide_a_jam).
float bp_control_resting_speed_squared(const bp_control *control, const bp_control_inputs *inputs)
{
    bool counted =
        ignores_resting_balls(inputs) || (inputs->wall_speed > 0 && !bp_physics_has_springs(inputs->physics));
    return counted ? RESTING_FRACTION_SQUARED * control->top_speed_squared : -1;
}

// Returns the number of moving balls, or of all balls if the moving ones are not counted.
static double moving_balls(const bp_control *control, const bp_control_inputs *inputs)
{
    bool counted = bp_control_resting_speed_squared(control, inputs) >= 0;
    return counted ? bp_maths_min((double)control->moving, inputs->balls) : inputs->balls;
}

// ---- The limits -----------------------------------------------------------------------------------------------------

// The fastest ball may travel at most half the smallest radius in a substep. Two such balls then close by one radius at
// most, so neither centre can pass the other (test: the_fastest_ball_covers_half_a_radius_in_a_substep).
static const double MAX_TRAVEL_IN_RADII = 0.5;

// Returns the count for the fastest ball. Its speed may grow during the step by gravity, and by twice the speed of a
// wall that hits it. If balls do not collide and there are no obstacles, it may cross the whole box in a substep.
static double count_for_travel(const bp_control *control, const bp_control_inputs *inputs)
{
    const bp_physics *physics = inputs->physics;
    const bp_box *box = inputs->box;
    double travel = MAX_TRAVEL_IN_RADII * inputs->smallest_radius;
    if (physics->mode == BP_MODE_NONE && !inputs->has_obstacles) {
        double side = fmin(box->period[0] ? INFINITY : box->side[0], box->period[1] ? INFINITY : box->side[1]);
        travel = fmax(side - 2 * inputs->largest_radius, travel);
    }
    double speed =
        sqrt((double)control->top_speed_squared) + gravity_of(physics) * physics->dt + 2 * inputs->wall_speed;
    return bp_control_speed_bound(speed) * physics->dt / travel;
}

// Each period of a wall's shaking gets at least this many substeps. Within a substep the wall follows a parabola, which
// fits 1/32 of a sine's period to 1e-4 of its amplitude (test: shaking_walls_and_obstacles_need_more_substeps).
static const double SUBSTEPS_PER_SHAKE = 32;

double bp_control_shake_count(const bp_control_inputs *inputs)
{
    return SUBSTEPS_PER_SHAKE * inputs->physics->dt / inputs->shake_period;
}

// The angle, in radians, by which a ball that slides on a curve may turn in a substep. A wall is a plane within a
// substep, so the ball leaves the curve with an error of about this angle
// (test: a_ball_slides_off_a_peg_where_the_closed_form_says).
static const double MAX_TURN = 0.01;

// Returns the count for sliding over obstacles. Gravity holds a ball on a curve of radius R only while v^2 < g R, so
// the ball turns at the rate sqrt(g / R) at most. R is at least the ball's own radius.
static double count_for_turning(const bp_control_inputs *inputs)
{
    double rate = inputs->has_obstacles ? sqrt(gravity_of(inputs->physics) / inputs->smallest_radius) : 0;
    return rate * inputs->physics->dt / MAX_TURN;
}

// The target for the summed depth of a substep's impacts, in radii per moving ball. Rewinding a collision to its touch
// (collision.h) is exact for an isolated pair, but not for a ball that hits two others in one substep. This depth keeps
// the pressure of a dense gas right to 0.1%, as `ballpit validate` checks.
static const double TARGET_DEPTH = 0.005;

// The count for overlaps is averaged over about this many substeps, since a small world has only a few impacts in each
// (test: one_deep_impact_hardly_shortens_the_substeps).
static const double SMOOTHING_SUBSTEPS = 8;

// Balls that cannot separate would need ever more substeps. So the counts for overlaps and springs are limited to this
// many times the count for speed (test: overpacked_balls_get_a_bounded_count).
static const double MAX_CROWDING_FACTOR = 128;

// Returns the new overlap_demand, the running mean of the square of the count for overlaps. Both the number of impacts
// in a substep and their depth are proportional to h, so their summed depth goes as h^2. If a fraction f of a step gave
// the depth d, the count that gives the target is therefore sqrt(d / target) / f. Springs are left out, because shorter
// substeps would make them no shallower.
static double next_overlap_demand(const bp_control *control, const bp_control_inputs *inputs,
                                  const bp_substep_choice *choice, const bp_outcome *outcome)
{
    double depth = (double)(outcome->counts[BP_COUNT_DEPTH] - outcome->counts[BP_COUNT_SPRING_DEPTH]) / BP_DEPTH_ONE;
    double target = TARGET_DEPTH * bp_maths_max(moving_balls(control, inputs), 1);
    double demand = depth / (target * choice->planned * choice->planned);
    double max_count = MAX_CROWDING_FACTOR * choice->speed_count;
    return bp_maths_min(control->overlap_demand + (demand - control->overlap_demand) / SMOOTHING_SUBSTEPS,
                        max_count * max_count);
}

// While no spring is deep enough to harden (spring.h), the gain, which is stiffness times h^2, may be this high. That
// weakens the damping, but saves a quarter of the substeps (test: springs_get_the_substeps_that_keep_them_stable). A
// higher gain would leave a pile less still.
static const double MAX_SHALLOW_GAIN = 0.58;

double bp_control_max_spring_gain(const bp_control *control)
{
    return control->spring_depth <= BP_SPRING_HARDENING_DEPTH ? MAX_SHALLOW_GAIN : BP_SPRING_MAX_HARDENED_GAIN;
}

// Returns the count that keeps the gain within its limit for the deepest spring, which is also the stiffest.
static double count_for_springs(const bp_control *control, double dt)
{
    double stiffest = control->stiffness * bp_spring_hardening((float)control->spring_depth);
    return dt * sqrt(stiffest / bp_control_max_spring_gain(control));
}

// ---- Look-ahead -----------------------------------------------------------------------------------------------------

// Once a shot, as in pool, has set more than BP_FEW_BALLS balls moving, look-ahead (look_ahead.h) goes on for this many
// substeps: 64 for each ball of a rack of 256. By then the motion is chaotic enough that rounding errors decide it, and
// single touches no longer matter
// (tests: racks_match_an_event_driven_solver, a_shot_that_becomes_a_gas_stops_looking_ahead).
static const uint64_t LOOK_AHEAD_BUDGET = 16384;

// A substep ends this long after a touch, as a fraction of the substep length that the count for speed gives, so that
// the pair is sure to overlap and time is sure to advance. Touches that are closer together share a substep, and are
// resolved oldest first (test: look_ahead_follows_the_balls_that_move).
static const double OVERSHOOT = 1.0 / 256;

static bool few_balls_move(const bp_control *control, const bp_control_inputs *inputs)
{
    return (ignores_resting_balls(inputs) ? moving_balls(control, inputs) : inputs->balls) <= BP_FEW_BALLS;
}

static bool looks_ahead(const bp_control *control, const bp_control_inputs *inputs)
{
    return inputs->balls > 1 && inputs->balls <= BP_LOOK_AHEAD_BALLS &&
           inputs->physics->separation == BP_SEPARATION_REWIND && control->spring_depth == 0 &&
           (few_balls_move(control, inputs) || control->look_ahead_budget > 0);
}

void bp_control_end_at_touch(bp_substep_choice *choice, double touch)
{
    double overshoot = OVERSHOOT / choice->speed_count;
    double fraction = bp_maths_max(touch, 0) + overshoot;
    // A substep that would be only just shorter than planned is left whole, so that no tiny remainder is left over.
    choice->fraction = fraction + overshoot < choice->planned ? fraction : choice->planned;
    choice->ends_at_touch = touch > overshoot && touch < choice->planned;
}

// ---- Jams and bad starts --------------------------------------------------------------------------------------------

// Balls are overpacked when the count for overlaps is this many times the count for speed. For comparison, a crystal at
// an area fraction of 0.9 reaches a factor of 15 (test: only_overpacked_balls_that_a_wall_heats_are_jammed).
static const double OVERPACKED_FACTOR = 32;

// Overpacked balls count as jammed once their energy has grown by this factor. Without this test, elastic balls that a
// wall squeezes would speed up without limit, and the step would never end. Their energy goes as the inverse square of
// their free space, so half of that space has then gone (test: only_overpacked_balls_that_a_wall_heats_are_jammed).
static const double JAM_HEATING = 4;

// Elastic balls that start overlapping under gravity may lack the energy to rise clear of each other. So after a change
// by the caller, overpacked balls are pushed apart even if that adds energy. This is called depenetration, and lasts
// until this many steps have ended with the balls not overpacked. It cannot end at once, because the count for overlaps
// needs a few steps to build up (test: a_bad_start_under_gravity_separates).
static const uint64_t DEPENETRATION_STEPS = 8;

void bp_control_allow_depenetration(bp_control *control)
{
    control->depenetration_steps = DEPENETRATION_STEPS;
}

// A cheap necessary condition for a jam. The full test needs a pass over the balls.
static bool may_be_jammed(const bp_control_inputs *inputs, const bp_substep_choice *last)
{
    return inputs->wall_speed > 0 && last->overlap_count >= OVERPACKED_FACTOR;
}

// Returns whether the balls are jammed, and maintains jam_energy, which is set when they first become overpacked.
static bool detect_jam(bp_control *control, const bp_control_inputs *inputs, const bp_substep_choice *last,
                       const double *sums)
{
    // One small or fast ball anywhere could raise the usual count for speed, and hide a jam. So this count uses the
    // mean of speed / radius, weighted by kinetic energy. Twice that mean is about the top speed of a gas.
    double energy = sums[BP_ENERGY_KINETIC];
    double speed_count = 2 * sums[BP_ENERGY_WEIGHTED_SPEED] / energy * inputs->physics->dt / MAX_TRAVEL_IN_RADII;
    if (!(last->overlap_count >= OVERPACKED_FACTOR * speed_count)) {
        control->jam_energy = 0;
        return false;
    }
    // The threshold allows for what balls can gain without a jam: their potential energy, and one bounce each, which
    // gives twice the speed of a moving wall or the kT of a hot one.
    double one_bounce =
        2 * sums[BP_ENERGY_MASS] * inputs->wall_speed * inputs->wall_speed + inputs->balls * inputs->wall_temperature;
    if (control->jam_energy == 0)
        control->jam_energy = JAM_HEATING * (energy + sums[BP_ENERGY_POTENTIAL] + one_bounce);
    bool jammed = energy > control->jam_energy;
    // After a jam only further heating stops a step, so the run can go on if the caller pulls the wall back.
    control->jam_energy = bp_maths_max(energy, control->jam_energy);
    return jammed;
}

// ---- Springs --------------------------------------------------------------------------------------------------------

// The stiffness is this many times E / (m r^2), where E is the mean energy of a ball, kinetic and potential, m its mass
// and r its radius. The bottom of a pile of any height then overlaps by about 3% of a radius (tests/engine/piles.c).
// Setting the stiffness from the measured depth would not work: stiffening a compressed spring adds energy, and a pile
// that is controlled that way never settles.
static const double STIFFNESS_PER_ENERGY = 240;

// The energy is measured once in this many substeps. Measuring it in every substep would make them a quarter slower.
// The interval cannot be much longer, because the stiffness must keep up with the energy
// (test: a_pushed_crowd_stays_shallow).
static const uint64_t ENERGY_INTERVAL = 16;

// The stiffness grows by at most this factor per measurement, so that compressed springs have time to expand. Otherwise
// a fast ball added anywhere would make every pile jump (test: a_fast_ball_behind_a_wall_does_not_throw_a_pile).
static const double MAX_STIFFENING = 2;

// Returns the new stiffness. New springs are at least as stiff as they can be with one substep per step, since that
// needs no extra substeps. A shorter dt does not stiffen existing springs
// (test: a_shorter_step_gives_a_pile_no_energy).
static double next_stiffness(const bp_control *control, const bp_control_inputs *inputs, const double *sums)
{
    double kinetic = sums[BP_ENERGY_KINETIC] / bp_maths_max(moving_balls(control, inputs), 1);
    double energy = kinetic + sums[BP_ENERGY_POTENTIAL] / inputs->balls;
    double stiffness = STIFFNESS_PER_ENERGY * energy * sums[BP_ENERGY_INVERSE_MASS] / sums[BP_ENERGY_RADIUS_SQUARED];
    double minimum = BP_SPRING_MAX_HARDENED_GAIN / (inputs->physics->dt * inputs->physics->dt);
    if (control->stiffness == 0)
        return bp_maths_max(stiffness, minimum);
    return bp_maths_clamp(stiffness, bp_maths_min(minimum, control->stiffness), MAX_STIFFENING * control->stiffness);
}

// Dampers between neighbours cannot stop a whole column or crowd from springing back. So while the springs as a whole
// expand, a fraction of their force moves the balls without speeding them up. That "shift fraction" is 1 if they would
// lose all their compression within this many substeps, and proportionally less if they expand more slowly
// (tests: an_inelastic_column_does_not_rebound, inelastic_balls_stay_with_a_wall_that_pushes_them).
static const double RELEASE_SUBSTEPS = 2000;

// Under gravity, a pile of mass M whose springs store the energy E oscillates at about omega = g sqrt(M / (2 E)). The
// time that this many radians of that oscillation take is used in place of RELEASE_SUBSTEPS, if it is shorter. A value
// of 2 would be critical damping. With 1 a deep pile keeps ringing, and with 4 a low one keeps rising and sinking
// (tests: a_pile_two_hundred_deep_is_still, stacks_of_any_height_come_to_rest).
static const double RELEASE_RADIANS = 3;

// In one substep the shift fraction keeps at least this much of its value. If the full force came back at once, it
// would throw off the top of a pile that is still compressed (test: an_inelastic_column_does_not_rebound).
static const double SHIFT_FRACTION_DECAY = 0.98;

// Energy goes as the square of compression, so released / stored is the fraction of the compression lost per substep.
// Springs that store no energy yet start with a shift fraction of 1.
void bp_control_update_shift_fraction(bp_control *control, double released, double stored, double drop)
{
    double substeps = bp_maths_min(RELEASE_RADIANS * sqrt(stored / control->mass) / drop, RELEASE_SUBSTEPS);
    double fraction = stored > 0 ? bp_maths_min(substeps * released / stored, 1) : 1;
    control->shift_fraction = bp_maths_max(fraction, SHIFT_FRACTION_DECAY * control->shift_fraction);
}

bool bp_control_needs_energy(const bp_control *control, const bp_control_inputs *inputs, const bp_substep_choice *last)
{
    bool springs = control->spring_depth > 0;
    return (springs && control->stiffness == 0) ||
           ((springs || may_be_jammed(inputs, last)) && control->energy_age >= ENERGY_INTERVAL);
}

bool bp_control_update_energy(bp_control *control, const bp_control_inputs *inputs, const bp_substep_choice *last,
                              const double *sums)
{
    control->energy_age = 0;
    control->mass = sums[BP_ENERGY_MASS];
    if (control->spring_depth > 0)
        control->stiffness = next_stiffness(control, inputs, sums);
    return !(may_be_jammed(inputs, last) && detect_jam(control, inputs, last, sums));
}

// ---- The step -------------------------------------------------------------------------------------------------------

void bp_control_restart(bp_control *control, uint64_t moving)
{
    if (moving > control->moving + BP_FEW_BALLS) // the caller has set too many balls moving for look-ahead
        control->look_ahead_budget = 0;
    control->moving = moving;
    control->jam_energy = 0;
    bp_control_allow_depenetration(control);
}

bp_substep_choice bp_control_next(const bp_control *control, const bp_control_inputs *inputs,
                                  const bp_step_progress *step)
{
    const bp_physics *physics = inputs->physics;
    double count =
        inputs->balls > 0 ? bp_maths_max(count_for_travel(control, inputs), bp_control_shake_count(inputs)) : 0;
    bp_substep_choice choice = {.speed_count = bp_maths_max(count, 1), .cause = BP_SUBSTEPS_FIXED};
    if (physics->substeps) {
        choice.fraction = choice.planned = step->taken + 1 < physics->substeps ? 1.0 / physics->substeps : step->left;
        return choice;
    }
    count = choice.speed_count = bp_maths_max(choice.speed_count, inputs->balls > 0 ? count_for_turning(inputs) : 0);
    choice.cause = BP_SUBSTEPS_NO_COLLISIONS;
    if (physics->mode != BP_MODE_NONE) {
        choice.overlap_count = sqrt(control->overlap_demand);
        double crowding_count =
            bp_maths_min(bp_maths_max(choice.overlap_count, count_for_springs(control, physics->dt)),
                         bp_maths_min(MAX_CROWDING_FACTOR * count, BP_MAX_SUBSTEPS));
        choice.cause = ceil(crowding_count) > ceil(count) ? BP_SUBSTEPS_CROWDING : BP_SUBSTEPS_SPEED;
        choice.overpacked = choice.overlap_count >= OVERPACKED_FACTOR * count;
        choice.depenetrating = choice.overpacked && control->depenetration_steps;
        choice.looking_ahead = looks_ahead(control, inputs);
        count = bp_maths_max(count, crowding_count);
    }
    choice.all_count = count;
    // The epsilon keeps rounding from adding a substep when the count is a whole number.
    choice.fraction = choice.planned = step->left / ceil(step->left * count * (1 - FLT_EPSILON));
    return choice;
}

// A step gets a warning if it ends with an overlap that is this much deeper than recent flight explains, measured in
// radii of the pair's smaller ball. The balls then no longer behave as hard discs. The piles of tests/engine/piles.c
// must stay below this depth.
static const double WARNING_DEPTH = 0.25;

// Returns the bp_warning bits of one substep. A fixed count is too coarse once the fastest ball travels twice as far as
// the controller would allow, which is where collisions begin to be missed. In BP_MODE_NONE there is no such margin.
static uint32_t warnings_of(const bp_control_inputs *inputs, const bp_substep_choice *choice, const bp_outcome *outcome,
                            bool ends_step)
{
    const bp_physics *physics = inputs->physics;
    double flight_in_radii = sqrt((double)outcome->maxima[BP_MAXIMUM_FLIGHT_SPEED_SQUARED]) * physics->dt *
                             choice->planned / inputs->smallest_radius;
    bool deep = ends_step && outcome->maxima[BP_MAXIMUM_DEPTH] > WARNING_DEPTH + BP_REWIND_SUBSTEPS * flight_in_radii;
    bool coarse =
        physics->substeps && choice->speed_count > (physics->mode == BP_MODE_NONE ? 1 : 2) * physics->substeps;
    return (deep ? BP_WARNING_OVERLAP : 0U) | (coarse ? BP_WARNING_COARSE : 0U) |
           (outcome->counts[BP_COUNT_CRUSHED] ? BP_WARNING_CRUSHED : 0U);
}

void bp_control_update(bp_control *control, const bp_control_inputs *inputs, const bp_substep_choice *choice,
                       const bp_outcome *outcome, bp_step_progress *step)
{
    step->left -= choice->fraction;
    step->taken++;
    step->speed_count += choice->fraction * ceil(choice->speed_count);
    step->all_count += choice->fraction * ceil(choice->all_count);
    step->warnings |= warnings_of(inputs, choice, outcome, step->left == 0);

    bool counted = bp_control_resting_speed_squared(control, inputs) >= 0;
    if (few_balls_move(control, inputs))
        control->look_ahead_budget = LOOK_AHEAD_BUDGET;
    else if (control->look_ahead_budget > 0)
        control->look_ahead_budget = ignores_resting_balls(inputs) ? control->look_ahead_budget - 1 : 0;
    control->moving = counted ? (uint64_t)outcome->counts[BP_COUNT_MOVING] : (uint64_t)inputs->balls;
    control->top_speed_squared =
        fmaxf(outcome->maxima[BP_MAXIMUM_FLIGHT_SPEED_SQUARED], outcome->maxima[BP_MAXIMUM_CONTACT_SPEED_SQUARED]);
    control->walls_jumped = 0;
    control->overlap_demand = inputs->physics->substeps ? 0 : next_overlap_demand(control, inputs, choice, outcome);
    if (step->left == 0) {
        // This counts down by one, but not below 0, after each step that ends with the balls not overpacked.
        control->depenetration_steps -= control->depenetration_steps && !choice->overpacked;
        control->jam_energy = may_be_jammed(inputs, choice) ? control->jam_energy : 0;
    }
    control->spring_depth = outcome->maxima[BP_MAXIMUM_SPRING_DEPTH];
    control->stiffness = control->spring_depth > 0 ? control->stiffness : 0;
    control->energy_age++;
}

void bp_control_add_to_report(const bp_step_progress *step, bool fixed, bp_substep_report *report)
{
    for (uint32_t warnings = step->warnings; warnings; warnings &= warnings - 1) // visit each bit that is set
        report->warned_steps[__builtin_ctz(warnings)]++;
    if (fixed)
        return;
    double all_count = bp_maths_min(rint(step->all_count), step->taken);
    double speed_count = bp_maths_clamp(rint(step->speed_count), 1, all_count);
    report->speed_substeps += (uint64_t)(speed_count - 1);
    report->crowding_substeps += (uint64_t)(all_count - speed_count);
}
