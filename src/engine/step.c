// A step is cut into substeps, and a substep is: fly, find every overlapping pair, resolve them in hash order.
// broadphase/all_pairs.c says that plainly, and broadphase/grid.c quickly.
#include "engine/step.h"

#include "base/mix.h"
#include "engine/balls.h"
#include "engine/cpu/kernels.h"
#include "engine/events.h"
#include "engine/reference.h"

#include <math.h>

// In units. Beyond this, a flight would overflow the arithmetic that brings a ball back into the box.
static const double LONGEST_FLIGHT = 0x1p55;
// Squares of speeds are floats, and must stay finite.
static const double FASTEST = 1000 * BP_MAX_SPEED;

int bp_step_thread_count(const bp_world *world)
{
    return world->broadphase == BP_BROADPHASE_ALL_PAIRS ? 1 : bp_threads_advise(&world->threads, world->store.count);
}

static float top_speed_squared(const bp_world *world)
{
    if (world->control.top_speed_squared >= 0)
        return world->control.top_speed_squared;
    float top = 0;
    for (size_t slot = 0; slot < world->store.count; slot++)
        bp_tally_raise(&top, bp_store_speed_squared(&world->store, slot));
    return (float)bp_comm_most(world->ranks.comm, top);
}

bp_control_facts bp_step_facts(const bp_world *world)
{
    const bp_ranks *ranks = &world->ranks;
    bp_radii radii = bp_balls_radii(world);
    return (bp_control_facts){.physics = &world->physics,
                              .box = &world->box,
                              .balls = (double)bp_world_count(world),
                              .smallest_radius = ranks->comm ? ranks->smallest_radius : radii.smallest,
                              .largest_radius = ranks->comm ? ranks->largest_radius : radii.largest,
                              .top_speed = sqrt((double)top_speed_squared(world))};
}

// What stays the same through a step.
static void begin_substeps(bp_world *world)
{
    const bp_physics *physics = &world->physics;
    world->substep = (bp_substep){.box = world->box,
                                  .physics = *physics,
                                  .store = &world->store,
                                  .falling = physics->gravity[0] != 0 || physics->gravity[1] != 0,
                                  .touching = bp_physics_is_lossy(physics) || world->tracking_touches,
                                  .recording = world->recording,
                                  .auditing = world->auditing,
                                  .usual = physics->separation == BP_SEPARATION_REWIND && physics->nudge == 0 &&
                                           !world->recording && !world->auditing,
                                  .wall_scale = (float)((1 - physics->squash) * world->box.scale)};
}

static void begin_substep(bp_world *world, const bp_control_plan *plan)
{
    bp_substep *substep = &world->substep;
    uint64_t number = ++world->history.totals[BP_TOTAL_SUBSTEPS];
    double h = world->physics.dt / plan->count;
    substep->salt = bp_mix(number);
    substep->stamp = (uint32_t)number;
    substep->span = h * world->box.scale;
    substep->end = bp_world_time(world) + (plan->count - plan->left + 1) * h;
    substep->stride = (float)substep->span;
    // Multiples of the golden ratio spread evenly, so the rounding that they decide averages out quickly.
    substep->dither = ((float)((uint32_t)number * 0x9e3779b9U >> 9) + 0.5F) * 0x1p-23F - 0.5F;
    for (int axis = 0; axis < 2; axis++) {
        substep->kick[axis] = (float)(world->physics.gravity[axis] * h);
        substep->half_kick[axis] = substep->kick[axis] / 2;
    }
}

// A bound on how far any ball moves along an axis in a substep, in units, with room for a bounce and for rounding.
static double farthest_flight(const bp_world *world, double speed, double h)
{
    double pull = fmax(fabs(world->physics.gravity[0]), fabs(world->physics.gravity[1]));
    return (bp_control_speed_bound(speed) + 2 * pull * h) * h * world->box.scale * 1.0001 + 4;
}

static void fly_only(void *context, int thread)
{
    bp_world *world = context;
    world->kernels->fly(&world->substep, bp_world_share(world, thread), &world->workers[thread].tally);
}

static void drain_sums(bp_world *world, bp_tally *tally)
{
    bp_exact_sum_drain(&world->step_virial, &tally->virial);
    for (int i = 0; i < BP_AUDIT_COUNT && world->auditing; i++)
        bp_exact_sum_drain(&world->step_audit[i], &tally->audit[i]);
}

static bp_outcome collect_outcomes(bp_world *world)
{
    bp_outcome all = {0};
    double tops[BP_OUTCOME_TOPS] = {0};
    for (int thread = 0; thread < world->threads.size; thread++) {
        bp_outcome *part = &world->workers[thread].tally.outcome;
        for (int count = 0; count < BP_OUTCOME_COUNTS; count++)
            all.counts[count] += part->counts[count];
        for (int top = 0; top < BP_OUTCOME_TOPS; top++)
            tops[top] = part->tops[top] > tops[top] ? part->tops[top] : tops[top];
        if (part->collisions)
            drain_sums(world, &world->workers[thread].tally);
        *part = (bp_outcome){0};
    }
    if (bp_grid_has_failed(&world->grid)) {
        all.out_of_memory += atomic_exchange(&world->grid.out_of_memory, false);
        all.too_deep += atomic_exchange(&world->grid.too_deep, false);
    }
    bp_comm_sum(world->ranks.comm, all.counts, BP_OUTCOME_COUNTS);
    bp_comm_maximum(world->ranks.comm, tops, BP_OUTCOME_TOPS);
    for (int top = 0; top < BP_OUTCOME_TOPS; top++)
        all.tops[top] = (float)tops[top];
    return all;
}

static bp_outcome take_substep(bp_world *world, double flight)
{
    if (world->broadphase == BP_BROADPHASE_ALL_PAIRS) {
        bp_threads_run(&world->threads, BP_PHASE_FIND, bp_all_pairs_substep, world);
    } else if (bp_world_count(world) < 2 || (world->physics.mode == BP_MODE_NONE && !world->substep.surveying)) {
        bp_grid_forget(&world->grid);
        if (!world->substep.surveying)
            bp_threads_run(&world->threads, BP_PHASE_FLY, fly_only, world);
    } else {
        bp_grid_substep(world, flight);
    }
    return collect_outcomes(world);
}

static bp_status judge(const bp_world *world, const bp_outcome *outcome)
{
    size_t balls = bp_world_count(world);
    size_t limit = bp_contact_limit(balls);
    if (outcome->too_deep || (size_t)outcome->found > limit)
        return bp_error_set(BP_ERROR_LIMIT,
                            "the balls are heaped too deeply on one another: among %zu balls, at most %zu pairs may "
                            "overlap",
                            balls, limit);
    return outcome->out_of_memory ? bp_memory_refuse("colliding", balls) : BP_OK;
}

static bp_status check_speed(const bp_world *world, double speed, double h)
{
    if (!(speed < FASTEST))
        return bp_error_set(BP_ERROR_LIMIT, "a ball reaches speed %g, past the limit of %g", speed, FASTEST);
    if (!(farthest_flight(world, speed, h) < LONGEST_FLIGHT))
        return bp_error_set(
            BP_ERROR_LIMIT,
            "a ball of speed %g would cross the box millions of times in one substep: take a smaller dt", speed);
    return BP_OK;
}

static bp_status check_pace(const bp_world *world, const bp_control_plan *plan)
{
    const bp_control_facts *facts = &plan->facts;
    if (plan->count > BP_MAX_SUBSTEPS)
        return bp_error_set(
            BP_ERROR_LIMIT,
            "a step of dt %g would take %.3g substeps, past the limit of %d: the fastest ball has speed "
            "%g and the smallest has radius %g, so take a smaller dt",
            world->physics.dt, plan->count, BP_MAX_SUBSTEPS, facts->top_speed, facts->smallest_radius);
    double pull = fmax(fabs(world->physics.gravity[0]), fabs(world->physics.gravity[1]));
    return check_speed(world, facts->top_speed + pull * world->physics.dt, world->physics.dt / plan->count);
}

static bool form_threads(bp_world *world)
{
    bp_threads_review(&world->threads);
    return bp_world_resize_threads(world, bp_step_thread_count(world));
}

static bool prepare(bp_world *world)
{
    begin_substeps(world);
    return form_threads(world) && (!world->substep.touching || bp_store_vary(&world->store, BP_FIELD_TOUCHED)) &&
           (!world->physics.lifespan || bp_store_vary(&world->store, BP_FIELD_BOUNCES));
}

// Exact within a step, and rounded once at its end, so the totals are the same however the work was shared.
static void round_sums(bp_world *world)
{
    const bp_comm *comm = world->ranks.comm;
    world->history.virial += bp_comm_exact_total(comm, &world->step_virial) * world->box.unit;
    world->step_virial = (bp_exact_sum){0};
    for (int i = 0; i < BP_AUDIT_COUNT && world->auditing; i++) {
        world->audit[i] += bp_comm_exact_total(comm, &world->step_audit[i]);
        world->step_audit[i] = (bp_exact_sum){0};
    }
}

static void retire(bp_world *world)
{
    int64_t retired = bp_comm_total(world->ranks.comm, (int64_t)bp_balls_retire(world));
    world->history.totals[BP_TOTAL_RETIRED] += (uint64_t)retired;
    if (retired && world->ranks.comm)
        bp_ranks_count(world);
}

static bp_status take_step(bp_world *world)
{
    uint64_t *totals = world->history.totals;
    world->radii = bp_balls_radii(world);
    bp_control_facts facts = bp_step_facts(world);
    bp_control_plan plan = bp_control_begin(&world->control, &facts);
    bp_status status = check_pace(world, &plan);
    if (status != BP_OK)
        return status;
    if (bp_comm_total(world->ranks.comm, !prepare(world)))
        return bp_memory_refuse("preparing to step", world->store.count);

    world->last_thread_count = world->threads.size;
    for (double speed = facts.top_speed; plan.left > 0 && status == BP_OK;) {
        begin_substep(world, &plan);
        bp_outcome outcome = take_substep(world, farthest_flight(world, speed, world->physics.dt / plan.count));
        totals[BP_TOTAL_COLLISIONS] += (uint64_t)outcome.collisions;
        totals[BP_TOTAL_WALL_COLLISIONS] += (uint64_t)outcome.wall_collisions;
        totals[BP_TOTAL_CROWDED_COLLISIONS] += (uint64_t)outcome.crowded_collisions;
        world->control.top_speed_squared = fmaxf(outcome.top_flown, outcome.top_resolved);
        speed = sqrt((double)world->control.top_speed_squared);
        bp_control_advance(&plan, &outcome);
        bp_threads_note_contacts(&world->threads, outcome.found, bp_world_count(world));
        status = judge(world, &outcome);
        if (status == BP_OK && plan.left > 0) // a nudge or a pinch may have made a ball far faster
            status = check_speed(world, speed, world->physics.dt / plan.count);
    }
    round_sums(world);
    if (!bp_events_collect(world) && status == BP_OK)
        status = bp_memory_refuse("recording the collisions of", world->store.count);
    if (status != BP_OK) {
        world->history.epoch_time = world->substep.end;
        world->history.epoch_steps = totals[BP_TOTAL_STEPS];
        return status;
    }
    bp_control_end(&world->control, &plan, &world->substep_report);
    totals[BP_TOTAL_STEPS]++;
    if (world->physics.lifespan)
        retire(world);
    return BP_OK;
}

bp_status bp_world_step(bp_world *world, uint64_t steps)
{
    if (!world)
        return bp_error_set(BP_ERROR_ARGUMENT, "the world is NULL");
    bp_threads *threads = &world->threads;
    double unaccounted = -bp_threads_clock(threads);
    for (int phase = 0; phase < BP_PHASE_COUNT; phase++)
        unaccounted += threads->seconds[phase];

    bp_status status = BP_OK;
    for (uint64_t step = 0; step < steps && status == BP_OK; step++)
        status = take_step(world);

    for (int phase = 0; phase < BP_PHASE_COUNT; phase++)
        unaccounted -= threads->seconds[phase];
    if (threads->timed)
        threads->seconds[BP_PHASE_SERIAL] += unaccounted + bp_threads_clock(threads);
    return status;
}

// A substep in which nothing moves.
bp_status bp_world_measure_overlap(bp_world *world, double threshold, uint64_t *pairs, double *mean, double *deepest)
{
    if (!world)
        return bp_error_set(BP_ERROR_ARGUMENT, "the world is NULL");
    if (!(threshold >= 0))
        return bp_error_set(BP_ERROR_ARGUMENT, "threshold %g must be 0 or more", threshold);
    if (bp_comm_total(world->ranks.comm, !form_threads(world)))
        return bp_memory_refuse("surveying", world->store.count);
    world->radii = bp_balls_radii(world);
    begin_substeps(world);
    world->substep.surveying = true;
    world->substep.survey_threshold = threshold;
    bool timed = world->threads.timed;
    world->threads.timed = false;
    bp_outcome outcome = take_substep(world, 0);
    world->threads.timed = timed;
    bp_status status = judge(world, &outcome);
    if (status != BP_OK)
        return status;
    if (pairs)
        *pairs = (uint64_t)outcome.overlaps;
    if (mean)
        *mean = outcome.overlaps ? (double)outcome.depth / BP_DEPTH_ONE / (double)outcome.overlaps : 0;
    if (deepest)
        *deepest = outcome.deepest;
    return BP_OK;
}
