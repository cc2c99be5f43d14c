// A step is cut into substeps, and a substep is: fly, find every overlapping pair, press the springs, and resolve the
// impacts in order. reference.c says that plainly, and the other back ends quickly.
#include "engine/step.h"

#include "base/mix.h"
#include "engine/balls.h"
#include "engine/device.h"
#include "engine/events.h"
#include "engine/measure/reduce.h"
#include "engine/ranks/ranks.h"
#include "engine/rules/spring.h"
#include "engine/substep_setup.h"
#include "engine/walls/walls.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

// In units. Beyond this, a flight would overflow the arithmetic that brings a ball back into the box.
static const double LONGEST_FLIGHT = 0x1p55;
// Squares of speeds are floats, and must stay finite.
static const double FASTEST = 1000 * BP_MAX_SPEED;

static bp_reduced ask_speeds(const bp_world *world, float resting_speed_squared)
{
    return bp_reduce(world, (bp_reduction){.subject = BP_SUBJECT_SPEED, .given = {resting_speed_squared}}, NULL);
}

bp_control bp_step_control(const bp_world *world, const bp_control_facts *facts)
{
    bp_control control = world->control;
    if (control.top_speed_squared < 0) {
        control.top_speed_squared = (float)fmax(ask_speeds(world, 0).maxima[0], 0);
        float resting = bp_control_resting_speed_squared(&control, facts);
        bp_control_restart(&control, resting < 0 ? bp_world_balls(world) : ask_speeds(world, resting).whole);
    }
    return control;
}

bp_control_facts bp_step_facts(const bp_world *world)
{
    bp_radii radii = world->comm ? world->whole.radii : bp_balls_radii(world);
    bp_control_facts facts = {.physics = &world->physics,
                              .box = &world->box,
                              .balls = (double)bp_world_balls(world),
                              .smallest_radius = radii.smallest,
                              .largest_radius = radii.largest};
    bp_walls_report(world, &facts);
    return facts;
}

// Takes the outcome out of the tally, and makes it that of all ranks.
static bp_outcome take_outcome(bp_world *world)
{
    bp_outcome all = world->tally.outcome;
    world->tally.outcome = (bp_outcome){0};
    if (!world->comm)
        return all;
    double maxima[BP_MAXIMA];
    for (int top = 0; top < BP_MAXIMA; top++)
        maxima[top] = all.maxima[top];
    bp_comm_sum(world->comm, all.counts, BP_COUNTS);
    bp_comm_maximum(world->comm, maxima, BP_MAXIMA);
    for (int top = 0; top < BP_MAXIMA; top++)
        all.maxima[top] = (float)maxima[top];
    return all;
}

static bp_status judge(const bp_world *world, const bp_outcome *outcome)
{
    size_t balls = bp_world_balls(world);
    size_t limit = (size_t)bp_contact_limit(balls);
    if (outcome->counts[BP_COUNT_TOO_DEEP] || (uint64_t)outcome->counts[BP_COUNT_FOUND] > limit)
        return bp_error_set(BP_ERROR_LIMIT,
                            "the balls are heaped too deeply on one another: among %zu balls, at most %zu pairs may "
                            "overlap",
                            balls, limit);
    return outcome->counts[BP_COUNT_OUT_OF_MEMORY] ? bp_store_out_of_memory("colliding", balls) : BP_OK;
}

static bp_status refuse_count(const bp_world *world, const bp_control_facts *facts, double count, double top_speed)
{
    char cause[128];
    if (bp_control_shake_count(facts) > BP_MAX_SUBSTEPS)
        (void)snprintf(cause, sizeof cause, "a wall shakes with the period %g", facts->shortest_shake);
    else if (2 * facts->wall_speed > top_speed)
        (void)snprintf(cause, sizeof cause, "a wall has speed %g and the smallest ball has radius %g",
                       facts->wall_speed, facts->smallest_radius);
    else
        (void)snprintf(cause, sizeof cause, "the fastest ball has speed %g and the smallest has radius %g", top_speed,
                       facts->smallest_radius);
    return bp_error_set(BP_ERROR_LIMIT,
                        "a step of dt %g would take %.3g substeps, past the limit of %d: %s, so take a smaller dt",
                        world->physics.dt, count, BP_MAX_SUBSTEPS, cause);
}

// Refuses a substep that is past what the engine can do. Only the first tells of the whole step: a pinched ball may ask
// for any count for a moment.
static bp_status check_choice(const bp_world *world, const bp_control_facts *facts, const bp_step_progress *step,
                              const bp_substep_choice *choice)
{
    double top_speed = sqrt((double)world->control.top_speed_squared);
    double count = step->taken > 0 ? step->taken + 1 : rint(1 / choice->planned);
    if (!(count <= BP_MAX_SUBSTEPS))
        return refuse_count(world, facts, step->taken + step->left / choice->planned, top_speed);
    double speed =
        top_speed + fmax(fabs(world->physics.gravity[0]), fabs(world->physics.gravity[1])) * world->physics.dt;
    if (!(speed < FASTEST))
        return bp_error_set(BP_ERROR_LIMIT, "a ball reaches speed %g, past the limit of %g", speed, FASTEST);
    if (!(bp_substep_setup_flight(world, facts, choice->planned) < LONGEST_FLIGHT))
        return bp_error_set(
            BP_ERROR_LIMIT,
            "a ball of speed %g would cross the box millions of times in one substep: take a smaller dt", speed);
    double travel = facts->wall_speed * world->physics.dt * choice->planned * world->box.scale;
    if (travel > fmin(bp_box_shortest_period(&world->box), 0x1p40))
        return bp_error_set(BP_ERROR_LIMIT, "a wall of speed %g would cross the box in one substep: take a smaller dt",
                            facts->wall_speed);
    return BP_OK;
}

static bool keep_field(bp_world *world, bp_column_id field, bool kept)
{
    if (!kept || world->store.columns[field].mask)
        return true;
    bp_balls_fetch(world);
    bp_balls_changed(world, BP_CHANGED_ORDER);
    return bp_store_vary(&world->store, field);
}

static bp_status prepare(bp_world *world, const char *purpose)
{
    bp_substep_setup_step(world);
    bp_status status = keep_field(world, BP_COLUMN_TOUCHED, world->substep.touching) &&
                               keep_field(world, BP_COLUMN_BOUNCES, world->substep.has_lifespan)
                           ? bp_device_prepare(world)
                           : BP_ERROR_MEMORY;
    if (bp_comm_total(world->comm, status == BP_ERROR_MEMORY))
        return bp_store_out_of_memory(purpose, world->store.count);
    return status;
}

// Exact within a step, and rounded once at its end, so the totals are the same however the work was shared.
static double take_sum(bp_world *world, bp_sum sum)
{
    double total = bp_comm_exact_total(world->comm, &world->tally.sums[sum]);
    world->tally.sums[sum] = (bp_exact_sum){0};
    return total;
}

static bp_status finish(bp_world *world, bp_status status)
{
    bp_status finished = world->backend->finish ? world->backend->finish(world) : BP_OK;
    bool booked = bp_walls_book(world);
    bp_walls_close_accounts(world);
    world->history.virial += take_sum(world, BP_SUM_VIRIAL) * world->box.unit;
    for (bp_sum sum = BP_SUM_IMPULSE; sum <= BP_SUM_ANGULAR_ERROR && world->auditing; sum++)
        world->audit[sum] += take_sum(world, sum);
    if ((!bp_events_collect(world) || !booked) && status == BP_OK && finished == BP_OK)
        return bp_store_out_of_memory("recording the collisions of", world->store.count);
    return finished != BP_OK ? finished : status;
}

// Removes the balls that have used up their lifespan, and returns how many.
static size_t retire_expired(bp_world *world)
{
    bp_reduced expired =
        bp_reduce(world, (bp_reduction){.subject = BP_SUBJECT_EXPIRED, .given = {world->physics.lifespan}}, NULL);
    size_t count = (size_t)expired.whole;
    if (!count)
        return 0;
    if (world->backend->retire && world->backend->retire(world, count)) {
        world->store.count -= count;
        world->radii = (bp_radii){.smallest = (float)-expired.maxima[0], .largest = (float)expired.maxima[1]};
        return count;
    }
    bp_balls_fetch(world);
    size_t before = world->store.count;
    for (size_t slot = before; slot-- > 0;)
        if (bp_column_get(&world->store.columns[BP_COLUMN_BOUNCES], slot).bits >= world->physics.lifespan)
            bp_balls_take_out(world, slot);
    return before - world->store.count;
}

static void retire(bp_world *world)
{
    int64_t retired = bp_comm_total(world->comm, (int64_t)retire_expired(world));
    world->history.totals[BP_TOTAL_RETIRED] += (uint64_t)retired;
    if (retired && world->comm)
        bp_ranks_count(world);
}

static void note_outcome(bp_world *world, const bp_outcome *outcome)
{
    uint64_t *totals = world->history.totals;
    totals[BP_TOTAL_COLLISIONS] += (uint64_t)outcome->counts[BP_COUNT_COLLISIONS];
    totals[BP_TOTAL_WALL_COLLISIONS] += (uint64_t)outcome->counts[BP_COUNT_WALL_COLLISIONS];
    totals[BP_TOTAL_CROWDED_COLLISIONS] += (uint64_t)outcome->counts[BP_COUNT_CROWDED_COLLISIONS];
    for (int count = 0; count < BP_COUNTS; count++)
        world->trace = bp_mix(world->trace + (uint64_t)outcome->counts[count]);
    for (int top = 0; top < BP_MAXIMA; top++)
        world->trace = bp_mix(world->trace + (bp_word){.real = outcome->maxima[top]}.bits);
}

// Gives the controller the sums over all balls that it asks for. False if it finds them jammed.
static bool weigh(bp_world *world, const bp_control_facts *facts, const bp_substep_choice *choice,
                  const bp_outcome *outcome)
{
    bool going = true;
    if (bp_control_needs_energy(&world->control, facts, choice) && facts->balls > 0) {
        bp_reduction question = {.subject = BP_SUBJECT_ENERGY, .given = {facts->obstructed}};
        bp_reduced energy = bp_reduce(world, question, NULL);
        going = bp_control_weigh(&world->control, facts, choice, energy.sums);
    }
    if (outcome->counts[BP_COUNT_SPRINGS]) {
        world->history.virial +=
            take_sum(world, BP_SUM_SPRING_VIRIAL) * BP_SPRING_SUM_UNIT / world->substep.span * world->box.unit;
        double power = take_sum(world, BP_SUM_SPRING_INTAKE) * BP_SPRING_SUM_UNIT * -2;
        double energy = take_sum(world, BP_SUM_SPRING_ENERGY) * BP_SPRING_SUM_UNIT;
        double drop = bp_magnitude((bp_vector){world->substep.kick[0], world->substep.kick[1]}) * world->substep.span;
        bp_control_ease(&world->control, power, energy, drop);
    }
    return going;
}

static bp_status take_substep(bp_world *world, const bp_control_facts *facts, bp_substep_choice choice,
                              bp_step_progress *step)
{
    if (bp_comm_total(world->comm, !bp_substep_setup_next(world, facts, step, &choice)))
        return bp_store_out_of_memory("setting up a substep for", world->store.count);
    bp_status status = world->backend->substep(world, bp_substep_setup_flight(world, facts, choice.share));
    bp_tally_count(&world->tally, BP_COUNT_OUT_OF_MEMORY, !bp_walls_book(world));
    bp_outcome outcome = take_outcome(world);
    if (status != BP_OK)
        return status;
    note_outcome(world, &outcome);
    bp_control_observe(&world->control, facts, &choice, &outcome, step);
    bool going = weigh(world, facts, &choice, &outcome);
    status = judge(world, &outcome);
    return status == BP_OK && !going ? BP_ERROR_JAMMED : status;
}

// Once the walls' accounts are closed: names the moving wall that has done the most work in this step.
static bp_status refuse_jam(const bp_world *world)
{
    if (world->walls.most_work == 0)
        return bp_error_set(BP_ERROR_JAMMED, "at time %g the balls have no room, and gain energy without limit",
                            bp_world_time(world));
    const bp_wall *most = &world->walls.walls.items[world->walls.most_working].settings;
    char name[sizeof most->name + 32];
    if (most->name[0])
        (void)snprintf(name, sizeof name, "'%s'", most->name);
    else
        (void)snprintf(name, sizeof name, "with id %" PRIu32, most->id);
    return bp_error_set(BP_ERROR_JAMMED,
                        "at time %g the wall %s has jammed the balls, and would heat them without limit: make it "
                        "stop sooner (its 'until'), or give the balls a restitution below 1",
                        bp_world_time(world), name);
}

static bp_status take_step(bp_world *world)
{
    world->radii = bp_balls_radii(world);
    bp_control_facts facts = bp_step_facts(world);
    world->control = bp_step_control(world, &facts);
    bp_step_progress step = BP_STEP_START;
    bp_substep_choice choice = bp_control_next(&world->control, &facts, &step);
    bp_status status = check_choice(world, &facts, &step, &choice);
    if (status != BP_OK || (status = prepare(world, "preparing to step")) != BP_OK)
        return status;

    while ((status = take_substep(world, &facts, choice, &step)) == BP_OK && step.left > 0) {
        if (world->between_substeps)
            world->between_substeps();
        choice = bp_control_next(&world->control, &facts, &step);
        if ((status = check_choice(world, &facts, &step, &choice)) != BP_OK)
            break;
    }
    if ((status = finish(world, status)) != BP_OK) {
        world->history.epoch_time = bp_world_time(world) + (1 - step.left) * world->physics.dt;
        world->history.epoch_steps = world->history.totals[BP_TOTAL_STEPS];
        return status == BP_ERROR_JAMMED ? refuse_jam(world) : status;
    }
    world->warnings |= step.warnings;
    bp_control_report(&step, world->physics.substeps, &world->substep_report);
    world->history.totals[BP_TOTAL_STEPS]++;
    if (world->physics.lifespan)
        retire(world);
    return BP_OK;
}

bp_status bp_world_step(bp_world *world, uint64_t steps)
{
    if (!world)
        return bp_error_set(BP_ERROR_ARGUMENT, "the world is NULL");
    bp_clock *clock = &world->clock;
    double unaccounted = -bp_clock_read(clock);
    for (int phase = 0; phase < BP_PHASE_COUNT; phase++)
        unaccounted += clock->seconds[phase];

    world->warnings = 0;
    bp_status status = BP_OK;
    for (uint64_t step = 0; step < steps && status == BP_OK; step++)
        status = take_step(world);

    for (int phase = 0; phase < BP_PHASE_COUNT; phase++)
        unaccounted -= clock->seconds[phase];
    if (clock->running)
        clock->seconds[BP_PHASE_SERIAL] += unaccounted + bp_clock_read(clock);
    bp_status lost = bp_balls_report(world);
    return lost != BP_OK ? lost : status;
}

// A list is made on the host, where it is wanted. That reorders the store, which a device does not mind.
static bp_status list_overlaps(bp_world *world)
{
    bp_status status = bp_balls_open(world);
    if (status == BP_OK && world->host->prepare(world) != BP_OK)
        return bp_store_out_of_memory("surveying", world->store.count);
    world->substep.listing = true;
    return status == BP_OK ? world->host->survey(world) : status;
}

bp_status bp_step_survey(bp_world *world, double threshold, bool listing, bp_outcome *outcome)
{
    if (!world)
        return bp_error_set(BP_ERROR_ARGUMENT, "the world is NULL");
    if (!(threshold >= 0))
        return bp_error_set(BP_ERROR_ARGUMENT, "threshold %g must be 0 or more", threshold);
    world->radii = bp_balls_radii(world);
    bp_status status = prepare(world, "surveying");
    if (status != BP_OK)
        return status;
    world->substep.least_depth = threshold;
    bp_clock clock = world->clock;
    status = listing ? list_overlaps(world) : world->backend->survey(world);
    world->clock = clock;
    *outcome = take_outcome(world);
    return status == BP_OK ? judge(world, outcome) : status;
}
