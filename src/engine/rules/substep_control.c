#include "engine/rules/substep_control.h"

#include "engine/state/limits.h"

#include <math.h>

static const double TARGET_DEPTH = 0.005; // the summed depth for each ball, in smaller radii
static const double CAP_FACTOR = 128;     // how far crowding may multiply the count that speed asks for
static const double PINCHED = 8;          // the crowding that one overlap deeper than a radius stands for
static const double TOO_CROWDED = 4;      // above this, the rest of the step is taken at half the length

static const uint64_t PATIENCE = 32; // steps at the cap

// Balls are squeezed if their overlaps sum to this many radii each, or if one is this much deeper than flight explains.
static const double SQUEEZED_ALL = 0.15, SQUEEZED_ONE = 0.25;
static const double LEAST_KICK = 0x1p-20; // of a speed: floats would get a smaller one wrong by 6% or more

static bool is_steered(const bp_physics *physics)
{
    return physics->substeps == 0 && physics->mode != BP_MODE_NONE;
}

// How far a ball may move in one substep. When balls pass through each other in an empty box, that is from one wall to
// the other.
static double free_path(const bp_control_facts *facts)
{
    double half_radius = facts->smallest_radius / 2;
    if (facts->physics->mode != BP_MODE_NONE || facts->obstructed)
        return half_radius;
    const bp_box *box = facts->box;
    double room = fmin(box->period[0] ? INFINITY : box->side[0], box->period[1] ? INFINITY : box->side[1]) -
                  2 * facts->largest_radius;
    return fmax(room, half_radius);
}

// A wall can add twice its own speed to a ball's.
static double need(const bp_control_facts *facts, double speed)
{
    double dt = facts->physics->dt;
    double for_speed = bp_control_speed_bound(speed + 2 * facts->wall_speed) * dt / free_path(facts);
    return facts->balls > 0 ? fmax(1, ceil(fmax(for_speed, BP_SUBSTEPS_PER_SHAKE * dt / facts->shortest_shake))) : 1;
}

bp_control_plan bp_control_begin(const bp_control *control, const bp_control_facts *facts)
{
    const bp_physics *physics = facts->physics;
    double gravity = sqrt(physics->gravity[0] * physics->gravity[0] + physics->gravity[1] * physics->gravity[1]);
    bp_control_plan plan = {.facts = *facts, .for_speed = need(facts, facts->top_speed + gravity * physics->dt)};
    plan.cap = CAP_FACTOR * plan.for_speed;
    if (physics->substeps) {
        plan.cause = BP_SUBSTEPS_FIXED;
        plan.count = physics->substeps;
        if (plan.for_speed > (physics->mode == BP_MODE_NONE ? 1 : 2) * plan.count)
            plan.warnings |= BP_WARNING_COARSE;
    } else if (physics->mode == BP_MODE_NONE) {
        plan.cause = BP_SUBSTEPS_WALLS;
        plan.count = plan.for_speed;
    } else {
        double for_springs =
            bp_physics_is_bedding(physics) ? ceil(sqrt(bp_springs_demand(&control->springs, physics->dt))) : 0;
        double most = fmin(plan.cap, BP_MAX_SUBSTEPS);
        plan.count = fmax(plan.for_speed, fmin(fmax((double)control->substeps_for_overlap, for_springs), most));
        plan.at_cap = plan.count >= most;
        plan.jammed = plan.at_cap && control->steps_at_cap >= PATIENCE;
        plan.cause = plan.count > plan.for_speed ? BP_SUBSTEPS_CROWDING : BP_SUBSTEPS_SPEED;
    }
    if (gravity > 0 && gravity * physics->dt / plan.count < LEAST_KICK * facts->top_speed)
        plan.warnings |= BP_WARNING_GRAVITY;
    plan.left = plan.count;
    return plan;
}

double bp_control_shortest(const bp_control_plan *plan)
{
    return plan->facts.physics->dt / (plan->cause == BP_SUBSTEPS_FIXED ? plan->count : plan->cap);
}

static bool is_squeezed(const bp_control_plan *plan, const bp_outcome *outcome)
{
    const bp_control_facts *facts = &plan->facts;
    double flight = sqrt((double)outcome->tops[BP_TOP_FLOWN]) * facts->physics->dt / plan->count;
    return (double)outcome->counts[BP_COUNT_DEPTH] >
               SQUEEZED_ALL * BP_DEPTH_ONE * facts->balls + 8 * flight / facts->smallest_radius * BP_DEPTH_ONE ||
           outcome->tops[BP_TOP_DEPTH] > SQUEEZED_ONE + 8 * flight / facts->smallest_radius;
}

void bp_control_advance(const bp_control *control, bp_control_plan *plan, const bp_outcome *outcome)
{
    const bp_control_facts *facts = &plan->facts;
    plan->left--;
    plan->taken++;
    if (plan->left == 0 && is_squeezed(plan, outcome))
        plan->warnings |= BP_WARNING_OVERLAP;
    if (outcome->counts[BP_COUNT_CRUSHED])
        plan->warnings |= BP_WARNING_CRUSHED;
    if (!is_steered(facts->physics))
        return;
    // Shorter substeps would make a spring no shallower.
    double crowding = (double)(outcome->counts[BP_COUNT_DEPTH] - outcome->counts[BP_COUNT_SPRING_DEPTH]) /
                      BP_DEPTH_ONE / (TARGET_DEPTH * facts->balls);
    if (outcome->tops[BP_TOP_DEPTH] > 1)
        crowding = fmax(crowding, PINCHED);
    plan->work += crowding * plan->count;

    double speed = sqrt((double)fmaxf(outcome->tops[BP_TOP_FLOWN], outcome->tops[BP_TOP_RESOLVED]));
    plan->cap = fmax(plan->cap, CAP_FACTOR * need(facts, speed));
    bool too_stiff = bp_springs_demand(&control->springs, facts->physics->dt) > 2 * plan->count * plan->count;
    bool too_deep = (crowding > TOO_CROWDED || too_stiff) && 2 * plan->count <= plan->cap;
    for (; plan->left > 0 && 2 * plan->count <= BP_MAX_SUBSTEPS; too_deep = false) {
        bool too_fast = speed * facts->physics->dt / plan->count > facts->smallest_radius;
        if (!too_fast && !too_deep)
            break;
        plan->for_speed += too_fast ? plan->left : 0;
        plan->count *= 2;
        plan->left *= 2;
    }
    if (plan->left == 0 && plan->work > plan->cap * plan->cap)
        plan->warnings |= BP_WARNING_OVERLAP;
}

void bp_control_end(bp_control *control, const bp_control_plan *plan, bp_substep_report *report)
{
    for (uint32_t warnings = plan->warnings; warnings; warnings &= warnings - 1)
        report->warned_steps[__builtin_ctz(warnings)]++;
    if (plan->cause == BP_SUBSTEPS_FIXED)
        return;
    double for_speed = fmin(plan->for_speed, plan->taken);
    report->speed_substeps += (uint64_t)(for_speed - 1);
    report->crowding_substeps += (uint64_t)(plan->taken - for_speed);
    if (!is_steered(plan->facts.physics))
        return;

    control->steps_at_cap = plan->at_cap ? control->steps_at_cap + !plan->jammed : 0;
    double work = fmin(plan->work, 2 * plan->cap * plan->cap);
    if (work > 2 * fmax(control->load, 1))
        control->load = work; // a crush is met at once,
    else if (work < control->load / 16)
        control->load /= 2; // and forgotten soon after it is over
    else
        control->load += (work - control->load) / 8;

    // The gap between the two tests keeps the count from flickering.
    double count = fmin((double)control->substeps_for_overlap, plan->cap);
    if (control->load > count * count)
        count = fmin(plan->cap, ceil(sqrt(control->load)));
    else if (control->load < 0.7 * (count - 1) * (count - 1))
        count = fmax(1, ceil(sqrt(control->load / 0.7)));
    control->substeps_for_overlap = (uint64_t)fmin(count, BP_MAX_SUBSTEPS);
}
