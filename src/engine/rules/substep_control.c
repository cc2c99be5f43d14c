#include "engine/rules/substep_control.h"

#include "engine/state/limits.h"

#include <math.h>

static const double TARGET_DEPTH = 0.005; // the summed depth for each ball, in smaller radii
static const double CAP_FACTOR = 128;     // how far crowding may multiply the count that speed asks for
static const double PINCHED = 8;          // the crowding that one overlap deeper than a radius stands for
static const double TOO_CROWDED = 4;      // above this, the rest of the step is taken at half the length

static bool is_steered(const bp_physics *physics)
{
    return physics->substeps == 0 && physics->mode != BP_MODE_NONE;
}

// How far a ball may move in one substep. When balls pass through each other, that is from one wall to the other.
static double free_path(const bp_control_facts *facts)
{
    double half_radius = facts->smallest_radius / 2;
    if (facts->physics->mode != BP_MODE_NONE)
        return half_radius;
    const bp_box *box = facts->box;
    double room = fmin(box->period[0] ? INFINITY : box->side[0], box->period[1] ? INFINITY : box->side[1]) -
                  2 * facts->largest_radius;
    return fmax(room, half_radius);
}

static double need(const bp_control_facts *facts, double speed)
{
    return facts->balls > 0 ? fmax(1, ceil(bp_control_speed_bound(speed) * facts->physics->dt / free_path(facts))) : 1;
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
        plan.coarse = plan.for_speed > (physics->mode == BP_MODE_NONE ? 1 : 2) * plan.count;
    } else if (physics->mode == BP_MODE_NONE) {
        plan.cause = BP_SUBSTEPS_WALLS;
        plan.count = plan.for_speed;
    } else {
        plan.count = fmax(plan.for_speed, fmin((double)control->substeps_for_overlap, fmin(plan.cap, BP_MAX_SUBSTEPS)));
        plan.cause = plan.count > plan.for_speed ? BP_SUBSTEPS_CROWDING : BP_SUBSTEPS_SPEED;
    }
    plan.left = plan.count;
    return plan;
}

void bp_control_advance(bp_control_plan *plan, const bp_outcome *outcome)
{
    const bp_control_facts *facts = &plan->facts;
    plan->left--;
    plan->taken++;
    if (!is_steered(facts->physics) || outcome->counts[BP_COUNT_OVERLAPS] == 0)
        return;
    double crowding = (double)outcome->counts[BP_COUNT_DEPTH] / BP_DEPTH_ONE / (TARGET_DEPTH * facts->balls);
    if (outcome->tops[BP_TOP_DEPTH] > 1)
        crowding = fmax(crowding, PINCHED);
    plan->work += crowding * plan->count;

    double speed = sqrt((double)outcome->tops[BP_TOP_RESOLVED]);
    plan->cap = fmax(plan->cap, CAP_FACTOR * need(facts, speed));
    bool too_fast = speed * facts->physics->dt / plan->count > facts->smallest_radius;
    bool too_deep = crowding > TOO_CROWDED && 2 * plan->count <= plan->cap;
    if (plan->left > 0 && (too_fast || too_deep) && 2 * plan->count <= BP_MAX_SUBSTEPS) {
        plan->count *= 2;
        plan->left *= 2;
        plan->for_speed += too_fast ? plan->left / 2 : 0;
    }
}

void bp_control_end(bp_control *control, const bp_control_plan *plan, bp_substep_report *report)
{
    report->coarse_steps += plan->coarse;
    if (plan->cause == BP_SUBSTEPS_FIXED)
        return;
    double for_speed = fmin(plan->for_speed, plan->taken);
    report->speed_substeps += (uint64_t)(for_speed - 1);
    report->crowding_substeps += (uint64_t)(plan->taken - for_speed);
    if (!is_steered(plan->facts.physics))
        return;

    report->capped_steps += plan->work > plan->cap * plan->cap;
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
