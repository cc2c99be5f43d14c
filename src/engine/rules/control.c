#include "engine/rules/control.h"

#include "base/maths.h"
#include "engine/rules/spring.h"
#include "engine/state/energy_sums.h"
#include "engine/state/limits.h"

static double gravity_of(const bp_physics *physics)
{
    return bp_magnitude((bp_vector){physics->gravity[0], physics->gravity[1]});
}

// ---- The balls that move --------------------------------------------------------------------------------------------

// A ball at under a thirtieth of the top speed counts as resting. Without it, a crowd that drifts a little would hide
// the few balls that are being pushed (a_drifting_crowd_that_is_pushed_stays_shallow).
static const float RESTING_SPEED_SQUARED = 1e-3F;

// Look-ahead and springs need the count, but under gravity no ball stays at rest. Beside a moving wall it keeps the
// other balls from hiding a few that are being jammed (other_balls_do_not_hide_a_jam).
float bp_control_resting_speed_squared(const bp_control *control, const bp_control_facts *facts)
{
    bool weightless = gravity_of(facts->physics) == 0;
    bool counted = bp_physics_is_bedding(facts->physics)
                       ? weightless
                       : facts->wall_speed > 0 || (weightless && facts->balls <= BP_LOOK_AHEAD_BALLS);
    return counted ? RESTING_SPEED_SQUARED * control->top_speed_squared : -1;
}

static double moving_balls(const bp_control *control, const bp_control_facts *facts)
{
    return bp_control_resting_speed_squared(control, facts) < 0 ? facts->balls
                                                                : bp_maths_min((double)control->moving, facts->balls);
}

// ---- The limits -----------------------------------------------------------------------------------------------------

// The fastest ball covers at most half the smallest radius in a substep. Two such balls then close by one radius at
// most, so neither centre can pass the other (the_fastest_ball_covers_half_a_radius_in_a_substep).
static const double MAX_TRAVEL_IN_RADII = 0.5;

// Balls that pass through each other in an empty box may go from one side to the other. A wall can add twice its own
// speed to a ball's.
static double count_for_travel(const bp_control *control, const bp_control_facts *facts)
{
    const bp_physics *physics = facts->physics;
    const bp_box *box = facts->box;
    double travel = MAX_TRAVEL_IN_RADII * facts->smallest_radius;
    if (physics->mode == BP_MODE_NONE && !facts->obstructed) {
        double side = fmin(box->period[0] ? INFINITY : box->side[0], box->period[1] ? INFINITY : box->side[1]);
        travel = fmax(side - 2 * facts->largest_radius, travel);
    }
    double speed = sqrt((double)control->top_speed_squared) + gravity_of(physics) * physics->dt + 2 * facts->wall_speed;
    return bp_control_speed_bound(speed) * physics->dt / travel;
}

// A wall follows a parabola within a substep, which fits a thirty-second of a sine to 1e-4 of its amplitude
// (walls_ask_for_substeps_to_shake_and_to_be_slid_over).
static const double SUBSTEPS_PER_SHAKE = 32;

double bp_control_shake_count(const bp_control_facts *facts)
{
    return SUBSTEPS_PER_SHAKE * facts->physics->dt / facts->shortest_shake;
}

// In radians. A wall is a plane within a substep, so a ball that slides over a peg leaves it with an error of about the
// angle that it turns through in one (a_ball_slides_off_a_peg_where_the_closed_form_says).
static const double MAX_TURN = 0.01;

// Gravity holds a ball on a curve of radius R only while v^2 < g R, so the ball turns at most at the rate sqrt(g / R).
// R is at least the ball's own radius.
static double count_for_turning(const bp_control_facts *facts)
{
    double rate = facts->obstructed ? sqrt(gravity_of(facts->physics) / facts->smallest_radius) : 0;
    return rate * facts->physics->dt / MAX_TURN;
}

// The summed depth of the impacts that a substep finds, in radii for each moving ball. Rewinding is exact for a lone
// pair, but not for a ball that meets two others in one substep. This depth keeps the pressure of a dense gas to 0.1%
// (validate's pressure).
static const double TARGET_DEPTH = 0.005;

// The demand is a running mean over this many substeps, since a small world has only a few impacts in each
// (one_deep_impact_hardly_shortens_the_substeps).
static const double SMOOTHING_SUBSTEPS = 8;

// Balls with no room would ask for ever more substeps, so overlaps and springs may ask for only this many times the
// count for speed (balls_without_room_get_a_bounded_count).
static const double MOST_CROWDING = 128;

// Both the number of impacts in a substep and their depth grow as its length, so their summed depth falls as the square
// of the count. Shorter substeps would make a spring no shallower.
static double demand_of_overlaps(const bp_control *control, const bp_control_facts *facts,
                                 const bp_substep_choice *choice, const bp_outcome *outcome)
{
    double depth = (double)(outcome->counts[BP_COUNT_DEPTH] - outcome->counts[BP_COUNT_SPRING_DEPTH]) / BP_DEPTH_ONE;
    double target = TARGET_DEPTH * bp_maths_max(moving_balls(control, facts), 1);
    double demand = depth / (target * choice->planned * choice->planned);
    double most = MOST_CROWDING * choice->for_speed;
    return bp_maths_min(control->overlap_demand + (demand - control->overlap_demand) / SMOOTHING_SUBSTEPS, most * most);
}

// While no spring is hardened, the balls can give a part of their dampers for springs this firm, and take a quarter
// fewer substeps (springs_get_the_substeps_that_keep_them_stable). Firmer ones leave a pile less still.
static const double SHALLOW_FIRMNESS = 0.58;

double bp_control_firmest(const bp_control *control)
{
    return control->spring_depth <= BP_SPRING_KNEE ? SHALLOW_FIRMNESS : BP_SPRING_FIRMEST;
}

// A spring's firmness is its stiffness times h^2, and the deepest one is the stiffest.
static double count_for_springs(const bp_control *control, double dt)
{
    double stiffest = control->stiffness * bp_spring_hardening((float)control->spring_depth);
    return dt * sqrt(stiffest / bp_control_firmest(control));
}

// ---- Look-ahead -----------------------------------------------------------------------------------------------------

// Once more than BP_FEW_BALLS move, a shot is looked ahead for this many more substeps: 64 for each ball of a rack of
// 256, after which rounding has decided where they go. It is then a gas (racks_come_out_as_an_exact_solver_has_them,
// a_shot_that_becomes_a_gas_stops_looking_ahead).
static const uint64_t LOOK_AHEAD_BUDGET = 16384;

// A substep ends this share of the speed limit's substep after a touch, so that the pair is sure to overlap and time is
// sure to pass. Touches that are closer than that are resolved in the order of their ages
// (look_ahead_follows_the_balls_that_move).
static const double OVERSHOOT = 1.0 / 256;

// Under gravity a ball that rests now may be falling in the next substep.
static bool few_balls_move(const bp_control *control, const bp_control_facts *facts)
{
    return (gravity_of(facts->physics) == 0 ? moving_balls(control, facts) : facts->balls) <= BP_FEW_BALLS;
}

static bool looks_ahead(const bp_control *control, const bp_control_facts *facts)
{
    return facts->balls > 1 && facts->balls <= BP_LOOK_AHEAD_BALLS &&
           facts->physics->separation == BP_SEPARATION_REWIND && control->spring_depth == 0 &&
           (few_balls_move(control, facts) || control->look_ahead_budget > 0);
}

void bp_control_end_at_touch(bp_substep_choice *choice, double touch)
{
    double overshoot = OVERSHOOT / choice->for_speed;
    double share = bp_maths_max(touch, 0) + overshoot;
    choice->share = share + overshoot < choice->planned ? share : choice->planned; // and leaves no sliver of a step
    choice->timed = touch > overshoot && touch < choice->planned;
}

// ---- Balls that lack room -------------------------------------------------------------------------------------------

// Balls are cramped when their overlaps ask for this many times the count for speed. A crystal at a packing of 0.9 asks
// for 15 (only_cramped_balls_that_a_wall_heats_are_jammed).
static const double CRAMPED = 32;

// Cramped balls are jammed once a wall has multiplied their energy by this. Their energy grows as the inverse square of
// their free room, so half of that has then gone (only_cramped_balls_that_a_wall_heats_are_jammed).
static const double JAM_HEATING = 4;

// Elastic balls that start overlapping under gravity may lack the energy to part. So cramped balls are parted at any
// cost until this many steps, since the caller last changed them, have ended with room. The demand for substeps needs
// a few to build up (a_bad_start_under_gravity_parts).
static const uint64_t PARTING_STEPS = 8;

void bp_control_allow_parting(bp_control *control)
{
    control->parting_steps = PARTING_STEPS;
}

// Only then is a pass over the balls spent on looking for a jam.
static bool may_be_jammed(const bp_control_facts *facts, const bp_substep_choice *last)
{
    return facts->wall_speed > 0 && last->for_overlaps >= CRAMPED;
}

// One small or fast ball anywhere sets the count for speed. So here the balls that hold the energy stand in for it, at
// twice their speed, which is about the top speed of a gas. What one hit by a wall can give each ball is no sign of a
// jam.
static bool is_jammed(bp_control *control, const bp_control_facts *facts, const bp_substep_choice *last,
                      const double *sums)
{
    double energy = sums[BP_ENERGY_KINETIC];
    double for_speed = 2 * sums[BP_ENERGY_RADII_PER_TIME] / energy * facts->physics->dt / MAX_TRAVEL_IN_RADII;
    if (!(last->for_overlaps >= CRAMPED * for_speed)) {
        control->jam_energy = 0;
        return false;
    }
    double one_hit =
        2 * sums[BP_ENERGY_MASS] * facts->wall_speed * facts->wall_speed + facts->balls * facts->wall_temperature;
    if (control->jam_energy == 0)
        control->jam_energy = JAM_HEATING * (energy + sums[BP_ENERGY_POTENTIAL] + one_hit);
    bool jammed = energy > control->jam_energy;
    control->jam_energy = bp_maths_max(energy, control->jam_energy); // so that the wall can be taken back
    return jammed;
}

// ---- Springs --------------------------------------------------------------------------------------------------------

// The stiffness is this many times the energy of a ball over its mass and the square of its radius, which leaves the
// bottom of a pile 3% of a radius deep (the tests of piles.c). It follows the energy rather than the depth, because to
// stiffen a loaded spring adds energy, and a pile so steered never settles.
static const double STIFFNESS_PER_ENERGY = 240;

// The energy takes a pass over the balls, which would add a quarter to the time of every substep. But the stiffness
// must keep up with it (a_pushed_crowd_stays_shallow).
static const uint64_t ENERGY_INTERVAL = 16;

// The stiffness grows at most by this factor in one interval, so that loaded springs have time to grow shallower. Or a
// fast ball that is thrown in anywhere would make every pile jump (a_fast_ball_behind_a_wall_does_not_throw_a_pile).
static const double MOST_STIFFENING = 2;

// Springs that one substep a step keeps stable cost nothing, so none starts softer. But a shorter dt does not stiffen
// those that are loaded (a_shorter_step_gives_a_pile_no_energy).
static double stiffness_for(const bp_control *control, const bp_control_facts *facts, const double *sums)
{
    double kinetic = sums[BP_ENERGY_KINETIC] / bp_maths_max(moving_balls(control, facts), 1);
    double energy = kinetic + sums[BP_ENERGY_POTENTIAL] / facts->balls;
    double stiffness = STIFFNESS_PER_ENERGY * energy * sums[BP_ENERGY_INVERSE_MASS] / sums[BP_ENERGY_RADIUS_SQUARED];
    double least = BP_SPRING_FIRMEST / (facts->physics->dt * facts->physics->dt);
    if (control->stiffness == 0)
        return bp_maths_max(stiffness, least);
    return bp_maths_clamp(stiffness, bp_maths_min(least, control->stiffness), MOST_STIFFENING * control->stiffness);
}

// Dampers between neighbours cannot stop a whole column or crowd from springing back. So springs that give out their
// energy, all together, in fewer than this many substeps lose all their force, and slower ones a share of it
// (a_dead_column_does_not_rebound, dead_balls_keep_to_a_plough).
static const double RELEASE_SUBSTEPS = 2000;

// The share of that loss which is left after a substep. Force that came back at once would throw off the top of a pile
// that is still compressed (a_dead_column_does_not_rebound).
static const double EASE_DECAY = 0.98;

// Under gravity a pile swings at about omega = g sqrt(mass / energy), and this many radians of that swing stand in
// place of RELEASE_SUBSTEPS. Two would damp it critically. With one a deep pile rings on, and with four a low one keeps
// breathing (a_pile_two_hundred_deep_is_still, stacks_of_any_height_come_to_rest).
static const double RELEASE_RADIANS = 3;

// Springs that hold no energy yet start with no force.
void bp_control_ease(bp_control *control, double power, double energy, double drop)
{
    double substeps = bp_maths_min(RELEASE_RADIANS * sqrt(energy / control->mass) / drop, RELEASE_SUBSTEPS);
    double ease = energy > 0 ? bp_maths_min(substeps * power / energy, 1) : 1;
    control->ease = bp_maths_max(ease, EASE_DECAY * control->ease);
}

bool bp_control_needs_energy(const bp_control *control, const bp_control_facts *facts, const bp_substep_choice *last)
{
    bool springs = control->spring_depth > 0;
    return (springs && control->stiffness == 0) ||
           ((springs || may_be_jammed(facts, last)) && control->energy_age >= ENERGY_INTERVAL);
}

bool bp_control_weigh(bp_control *control, const bp_control_facts *facts, const bp_substep_choice *last,
                      const double *sums)
{
    control->energy_age = 0;
    control->mass = sums[BP_ENERGY_MASS];
    if (control->spring_depth > 0)
        control->stiffness = stiffness_for(control, facts, sums);
    return !(may_be_jammed(facts, last) && is_jammed(control, facts, last, sums));
}

// ---- The step -------------------------------------------------------------------------------------------------------

void bp_control_restart(bp_control *control, uint64_t moving)
{
    if (moving > control->moving + BP_FEW_BALLS) // the caller has made a gas of the shot
        control->look_ahead_budget = 0;
    control->moving = moving;
    control->jam_energy = 0;
    bp_control_allow_parting(control);
}

bp_substep_choice bp_control_next(const bp_control *control, const bp_control_facts *facts,
                                  const bp_step_progress *step)
{
    const bp_physics *physics = facts->physics;
    double count = facts->balls > 0 ? bp_maths_max(count_for_travel(control, facts), bp_control_shake_count(facts)) : 0;
    bp_substep_choice choice = {.for_speed = bp_maths_max(count, 1), .cause = BP_SUBSTEPS_FIXED};
    if (physics->substeps) {
        choice.share = choice.planned = step->taken + 1 < physics->substeps ? 1.0 / physics->substeps : step->left;
        return choice;
    }
    count = choice.for_speed = bp_maths_max(choice.for_speed, facts->balls > 0 ? count_for_turning(facts) : 0);
    choice.cause = BP_SUBSTEPS_WALLS;
    if (physics->mode != BP_MODE_NONE) {
        choice.for_overlaps = sqrt(control->overlap_demand);
        double for_crowding = bp_maths_min(bp_maths_max(choice.for_overlaps, count_for_springs(control, physics->dt)),
                                           bp_maths_min(MOST_CROWDING * count, BP_MAX_SUBSTEPS));
        choice.cause = ceil(for_crowding) > ceil(count) ? BP_SUBSTEPS_CROWDING : BP_SUBSTEPS_SPEED;
        choice.cramped = choice.for_overlaps >= CRAMPED * count;
        choice.parting = choice.cramped && control->parting_steps;
        choice.looking_ahead = looks_ahead(control, facts);
        count = bp_maths_max(count, for_crowding);
    }
    choice.for_limits = count;
    // Rounding must not add a substep where the count is a whole number.
    choice.share = choice.planned = step->left / ceil(step->left * count * (1 - FLT_EPSILON));
    return choice;
}

// In smaller radii, beyond what flight explains: a pair that is so deep when a step ends is no pair of hard discs
// (the tests of piles.c, which must get no warning).
static const double SQUEEZED_DEPTH = 0.25;

// With a fixed count, twice the travel that the speed limit allows is where collisions begin to be missed.
static uint32_t warnings_of(const bp_control_facts *facts, const bp_substep_choice *choice, const bp_outcome *outcome,
                            bool last)
{
    const bp_physics *physics = facts->physics;
    double flight =
        sqrt((double)outcome->maxima[BP_MAXIMUM_FLOWN]) * physics->dt * choice->planned / facts->smallest_radius;
    bool squeezed = last && outcome->maxima[BP_MAXIMUM_DEPTH] > SQUEEZED_DEPTH + BP_REWIND_SUBSTEPS * flight;
    bool coarse = physics->substeps && choice->for_speed > (physics->mode == BP_MODE_NONE ? 1 : 2) * physics->substeps;
    return (squeezed ? BP_WARNING_OVERLAP : 0U) | (coarse ? BP_WARNING_COARSE : 0U) |
           (outcome->counts[BP_COUNT_CRUSHED] ? BP_WARNING_CRUSHED : 0U);
}

void bp_control_observe(bp_control *control, const bp_control_facts *facts, const bp_substep_choice *choice,
                        const bp_outcome *outcome, bp_step_progress *step)
{
    step->left -= choice->share;
    step->taken++;
    step->for_speed += choice->share * ceil(choice->for_speed);
    step->for_limits += choice->share * ceil(choice->for_limits);
    step->warnings |= warnings_of(facts, choice, outcome, step->left == 0);

    bool counted = bp_control_resting_speed_squared(control, facts) >= 0;
    if (few_balls_move(control, facts))
        control->look_ahead_budget = LOOK_AHEAD_BUDGET;
    else if (control->look_ahead_budget > 0)
        control->look_ahead_budget = counted && gravity_of(facts->physics) == 0 ? control->look_ahead_budget - 1 : 0;
    control->moving = counted ? (uint64_t)outcome->counts[BP_COUNT_MOVING] : (uint64_t)facts->balls;
    control->top_speed_squared = fmaxf(outcome->maxima[BP_MAXIMUM_FLOWN], outcome->maxima[BP_MAXIMUM_RESOLVED]);
    control->walls_jumped = 0;
    control->overlap_demand = facts->physics->substeps ? 0 : demand_of_overlaps(control, facts, choice, outcome);
    if (step->left == 0) {
        control->parting_steps -= control->parting_steps && !choice->cramped;
        control->jam_energy = may_be_jammed(facts, choice) ? control->jam_energy : 0;
    }
    control->spring_depth = outcome->maxima[BP_MAXIMUM_SPRING_DEPTH];
    control->stiffness = control->spring_depth > 0 ? control->stiffness : 0;
    control->energy_age++;
}

void bp_control_report(const bp_step_progress *step, bool fixed, bp_substep_report *report)
{
    for (uint32_t warnings = step->warnings; warnings; warnings &= warnings - 1)
        report->warned_steps[__builtin_ctz(warnings)]++;
    if (fixed)
        return;
    double for_limits = bp_maths_min(rint(step->for_limits), step->taken);
    double for_speed = bp_maths_clamp(rint(step->for_speed), 1, for_limits);
    report->speed_substeps += (uint64_t)(for_speed - 1);
    report->crowding_substeps += (uint64_t)(for_limits - for_speed);
}
