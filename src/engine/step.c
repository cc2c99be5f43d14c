// bp_world_step, the engine's main loop. Start reading at take_step.
//
// A step is divided into substeps. For each, the controller (rules/control.h) chooses a length, and this file turns
// that choice into the parameters that the physics in rules/ reads (rules/substep.h). A back end (backend.h) then runs
// the substep, and adds what happened to the tally: a set of counts, maxima, sums and events. The counts and maxima are
// the substep's outcome, which goes back to the controller. reference.c shows plainly what a substep does.
//
// When ranks (MPI processes) share a world, all of them run this code, and exchange outcomes and failures so that they
// take the same branches. In a single process world->comm is NULL, and the bp_comm_ functions leave their arguments as
// they are.
#include "engine/step.h"

#include "base/mix.h"
#include "engine/balls.h"
#include "engine/device.h"
#include "engine/events.h"
#include "engine/measure/reduce.h"
#include "engine/ranks/ranks.h"
#include "engine/rules/look_ahead.h"
#include "engine/rules/spring.h"
#include "engine/walls/walls.h"

#include <inttypes.h>
#include <stdio.h>

// The longest move in one substep, in position units (state/box.h). A longer one would overflow the arithmetic that
// brings a ball back into the box.
static const double FLIGHT_LIMIT = 0x1p55;

// A step fails if a ball reaches this speed, because the squares of speeds are floats, and must stay finite.
static const double SPEED_LIMIT = 1000 * BP_MAX_SPEED;

// ---- The controller's inputs ----------------------------------------------------------------------------------------

bp_control_inputs bp_step_inputs(const bp_world *world)
{
    bp_radii radii = world->comm ? world->global.radii : bp_balls_radii(world);
    bp_control_inputs inputs = {.physics = &world->physics,
                                .box = &world->box,
                                .balls = (double)bp_world_global_count(world),
                                .smallest_radius = radii.smallest,
                                .largest_radius = radii.largest};
    bp_walls_fill_inputs(world, &inputs);
    return inputs;
}

// Returns the highest squared speed of any ball, and the number of balls whose squared speed is above the argument.
static bp_reduction_result measure_speeds(const bp_world *world, float resting_speed_squared)
{
    return bp_reduce(world, (bp_reduction){.kind = BP_REDUCE_TOP_SPEED, .speed_squared = resting_speed_squared}, NULL);
}

bp_control bp_step_control(const bp_world *world, const bp_control_inputs *inputs)
{
    bp_control control = world->control;
    if (control.top_speed_squared < 0) {
        control.top_speed_squared = (float)fmax(measure_speeds(world, 0).maxima[0], 0);
        float resting = bp_control_resting_speed_squared(&control, inputs);
        bp_control_restart(&control,
                           resting < 0 ? bp_world_global_count(world) : measure_speeds(world, resting).integer_sum);
    }
    return control;
}

// ---- Setting up a substep -------------------------------------------------------------------------------------------

// Gives a column an array of its own, so that the rules can write a value for each ball.
// Returns false when memory runs out.
static bool make_column_writable(bp_world *world, bp_column_id column)
{
    if (world->store.columns[column].mask)
        return true;
    bp_balls_fetch(world);
    bp_balls_changed(world, BP_CHANGED_ORDER);
    return bp_store_make_varying(&world->store, column);
}

// Sets the part of world->substep that is constant through a step, and prepares the store and the back end. `activity`
// is for the message if memory runs out.
static bp_status prepare(bp_world *world, const char *activity)
{
    const bp_physics *physics = &world->physics;
    const bp_box *box = &world->box;
    world->substep =
        (bp_substep){.box = *box,
                     .gravity = {physics->gravity[0] * box->unit, physics->gravity[1] * box->unit},
                     .restitution = physics->restitution,
                     .wall_restitution = physics->wall_restitution,
                     .nudge = physics->nudge,
                     .seed = physics->seed,
                     .wall_scale = (float)((1 - physics->squash) * box->scale),
                     .colliding = physics->mode != BP_MODE_NONE,
                     .swapping = physics->mode == BP_MODE_SWAP,
                     .rewinding = physics->separation == BP_SEPARATION_REWIND,
                     .has_gravity = physics->gravity[0] != 0 || physics->gravity[1] != 0,
                     .tracks_touches = bp_physics_is_lossy(physics) || world->tracking_touches,
                     .lossy = bp_physics_is_lossy(physics),
                     .has_lifespan = physics->lifespan != 0,
                     .has_springs = bp_physics_has_springs(physics),
                     // A spring that is too deep becomes an impact, but only if the substeps are free to shorten.
                     .max_spring_depth = physics->substeps ? INFINITY : BP_SPRING_MAX_DEPTH,
                     .recording = world->recording,
                     .auditing = world->auditing};
    bool writable = (!world->substep.tracks_touches || make_column_writable(world, BP_COLUMN_TOUCHED)) &&
                    (!world->substep.has_lifespan || make_column_writable(world, BP_COLUMN_BOUNCES));
    bp_status status = writable ? bp_device_prepare(world) : BP_ERROR_MEMORY;
    if (bp_comm_sum_of(world->comm, status == BP_ERROR_MEMORY))
        return bp_store_out_of_memory(activity, world->store.count);
    return status;
}

// Returns an upper bound, in position units, on how far any ball flies along an axis in this fraction of a step: its
// top speed, plus what gravity or a moving wall can add, plus rounding. Among obstacles the bound is at least an eighth
// of the smallest radius, so that a ball inside one can be pushed out.
static double flight_bound(const bp_world *world, const bp_control_inputs *inputs, double fraction)
{
    double h = world->physics.dt * fraction;
    double speed = bp_control_speed_bound(sqrt((double)world->control.top_speed_squared));
    double gravity = fabs(world->physics.gravity[0]) + fabs(world->physics.gravity[1]);
    double flight = (speed + 2 * inputs->wall_speed + 2 * gravity * h) * h;
    return fmax(flight, inputs->has_obstacles ? inputs->smallest_radius / 8 : 0) * world->box.scale * 1.0001 + 8;
}

// Shortens the chosen substep so that it ends just after a ball next touches another ball or a side of the box. Returns
// false when memory runs out.
static bool look_ahead(bp_world *world, bp_substep_choice *choice)
{
    size_t count = bp_world_global_count(world);
    if (bp_comm_sum_of(world->comm, !BP_LIST_RESET(&world->memory, world->look_ahead.bodies, count) ||
                                        !BP_LIST_RESET(&world->memory, world->look_ahead.keys, count)))
        return false;
    bp_body *bodies = world->look_ahead.bodies.items;
    bp_balls_fetch(world);
    for (size_t slot = 0; slot < world->store.count; slot++) {
        bodies[slot] = bp_store_get_body(&world->store, slot);
        for (int axis = 0; axis < 2; axis++)
            bodies[slot].position[axis] = bp_box_wrap_stored(&world->box, axis, bodies[slot].position[axis]);
    }
    if (world->comm)
        bp_ranks_gather(world, bodies);
    double scaled_dt = world->physics.dt * world->box.scale;
    double touch = bp_look_ahead_next_touch(&world->substep, bodies, count, choice->planned * scaled_dt,
                                            world->look_ahead.keys.items);
    bp_control_end_at_touch(choice, touch / scaled_dt);
    return true;
}

// Applies look-ahead to the choice, sets the rest of world->substep, and moves the walls.
// Returns false when memory runs out.
static bool set_up_substep(bp_world *world, const bp_control_inputs *inputs, const bp_step_progress *step,
                           bp_substep_choice *choice)
{
    bp_substep *substep = &world->substep;
    const bp_physics *physics = &world->physics;
    const bp_control *control = &world->control;
    if (choice->looking_ahead && !look_ahead(world, choice))
        return false;
    uint64_t number = ++world->history.totals[BP_TOTAL_SUBSTEPS];
    double h = physics->dt * choice->fraction;
    double start = bp_world_time(world) + (1 - step->left) * physics->dt;
    substep->salt = bp_mix(number);
    substep->stamp = (uint32_t)number;
    substep->duration = h * world->box.scale;
    substep->max_rewind = BP_REWIND_SUBSTEPS * choice->planned * physics->dt * world->box.scale;
    substep->end_time = bp_world_time(world) + (1 - (step->left - choice->fraction)) * physics->dt;
    substep->spring_gain = (float)fmin(control->stiffness * h * h, bp_control_max_spring_gain(control));
    substep->resting_speed_squared = bp_control_resting_speed_squared(control, inputs);
    substep->shift_fraction = (float)control->shift_fraction;
    // Every impact is deeper than -1, so none in such a substep can start a spring (see bp_touch_delay_bedding).
    substep->max_bedding_depth = choice->ends_at_touch ? -1 : BP_SPRING_HARDENING_DEPTH;
    substep->depenetrating = choice->depenetrating;
    substep->float_duration = (float)substep->duration;
    // The dither (rules/flight.h) is the fractional part of the substep's number times the golden ratio, less 1/2.
    // Those values are spread evenly, so they average out quickly.
    substep->dither = ((float)((uint32_t)number * 0x9e3779b9U >> 9) + 0.5F) * 0x1p-23F - 0.5F;
    for (int axis = 0; axis < 2; axis++) {
        substep->kick[axis] = (float)(physics->gravity[axis] * h);
        substep->half_kick[axis] = substep->kick[axis] / 2;
        substep->kick_dither[axis] = physics->gravity[axis] != 0 ? substep->dither * FLT_EPSILON : 0;
    }
    bp_vector kick = {substep->kick[0], substep->kick[1]};
    substep->hop_speed_squared = (float)bp_maths_min(BP_BEDDED_STREAK * BP_BEDDED_STREAK * bp_dot(kick, kick), FLT_MAX);
    // Only obstacles and hot walls can take a ball past flight_bound, so the bound is enforced only if there are some.
    // After an obstacle has jumped, the back ends sort the balls anew, so a ball may go as far as it must to get out of
    // that obstacle.
    bool bounded = (inputs->has_obstacles || inputs->wall_temperature > 0) && !control->walls_jumped;
    substep->max_flight = bounded ? flight_bound(world, inputs, choice->fraction) - 2 : INFINITY;
    return bp_walls_begin_substep(world, start, inputs->smallest_radius);
}

// ---- Errors ---------------------------------------------------------------------------------------------------------

static bp_status too_many_substeps(const bp_world *world, const bp_control_inputs *inputs, double count,
                                   double top_speed)
{
    char cause[128];
    if (bp_control_shake_count(inputs) > BP_MAX_SUBSTEPS)
        (void)snprintf(cause, sizeof cause, "a wall shakes with the period %g", inputs->shake_period);
    else if (2 * inputs->wall_speed > top_speed)
        (void)snprintf(cause, sizeof cause, "a wall has speed %g and the smallest ball has radius %g",
                       inputs->wall_speed, inputs->smallest_radius);
    else
        (void)snprintf(cause, sizeof cause, "the fastest ball has speed %g and the smallest has radius %g", top_speed,
                       inputs->smallest_radius);
    return bp_error_set(BP_ERROR_LIMIT,
                        "a step of dt %g would take %.3g substeps, past the limit of %d: %s, so take a smaller dt",
                        world->physics.dt, count, BP_MAX_SUBSTEPS, cause);
}

// Returns BP_ERROR_LIMIT if a chosen substep is beyond what the engine can do. The number of substeps is predicted only
// from a step's first substep. After that the substeps taken are counted instead, since a ball that is pinched between
// others may briefly need very short ones.
static bp_status check_choice(const bp_world *world, const bp_control_inputs *inputs, const bp_step_progress *step,
                              const bp_substep_choice *choice)
{
    double top_speed = sqrt((double)world->control.top_speed_squared);
    double count = step->taken > 0 ? step->taken + 1 : rint(1 / choice->planned);
    if (!(count <= BP_MAX_SUBSTEPS))
        return too_many_substeps(world, inputs, step->taken + step->left / choice->planned, top_speed);
    double speed =
        top_speed + fmax(fabs(world->physics.gravity[0]), fabs(world->physics.gravity[1])) * world->physics.dt;
    if (!(speed < SPEED_LIMIT))
        return bp_error_set(BP_ERROR_LIMIT, "a ball reaches speed %g, past the limit of %g", speed, SPEED_LIMIT);
    if (!(flight_bound(world, inputs, choice->planned) < FLIGHT_LIMIT))
        return bp_error_set(
            BP_ERROR_LIMIT,
            "a ball of speed %g would cross the box millions of times in one substep: take a smaller dt", speed);
    double travel = inputs->wall_speed * world->physics.dt * choice->planned * world->box.scale;
    if (travel > fmin(bp_box_shortest_period(&world->box), 0x1p40))
        return bp_error_set(BP_ERROR_LIMIT, "a wall of speed %g would cross the box in one substep: take a smaller dt",
                            inputs->wall_speed);
    return BP_OK;
}

// Returns an error if a substep or a search for overlaps found too many contacts, or ran out of memory.
static bp_status check_outcome(const bp_world *world, const bp_outcome *outcome)
{
    size_t balls = bp_world_global_count(world);
    size_t limit = (size_t)bp_contact_limit(balls);
    if (outcome->counts[BP_COUNT_TOO_MANY_CONTACTS] || (uint64_t)outcome->counts[BP_COUNT_CONTACTS] > limit)
        return bp_error_set(BP_ERROR_LIMIT,
                            "the balls are heaped too deeply on one another: among %zu balls, at most %zu pairs may "
                            "overlap",
                            balls, limit);
    return outcome->counts[BP_COUNT_OUT_OF_MEMORY] ? bp_store_out_of_memory("colliding", balls) : BP_OK;
}

// Sets the message of BP_ERROR_JAMMED, which names the moving wall that did most work in the step. Call after
// bp_walls_end_step.
static bp_status jam_error(const bp_world *world)
{
    if (world->walls.max_work == 0)
        return bp_error_set(BP_ERROR_JAMMED, "at time %g the balls have no room, and gain energy without limit",
                            bp_world_time(world));
    const bp_wall *wall = &world->walls.walls.items[world->walls.max_work_wall].settings;
    char name[sizeof wall->name + 32];
    if (wall->name[0])
        (void)snprintf(name, sizeof name, "'%s'", wall->name);
    else
        (void)snprintf(name, sizeof name, "with id %" PRIu32, wall->id);
    return bp_error_set(BP_ERROR_JAMMED,
                        "at time %g the wall %s has jammed the balls, and would heat them without limit: make it "
                        "stop sooner (its 'until'), or give the balls a restitution below 1",
                        bp_world_time(world), name);
}

// ---- A substep ------------------------------------------------------------------------------------------------------

// Returns the counts and maxima in the world's tally, combined over all ranks, and clears them.
static bp_outcome take_outcome(bp_world *world)
{
    bp_outcome outcome = world->tally.outcome;
    world->tally.outcome = (bp_outcome){0};
    if (!world->comm)
        return outcome;
    double maxima[BP_MAXIMA];
    for (int i = 0; i < BP_MAXIMA; i++)
        maxima[i] = outcome.maxima[i];
    bp_comm_sum(world->comm, outcome.counts, BP_COUNTS);
    bp_comm_maximum(world->comm, maxima, BP_MAXIMA);
    for (int i = 0; i < BP_MAXIMA; i++)
        outcome.maxima[i] = (float)maxima[i];
    return outcome;
}

// Returns one sum of the world's tally, over all ranks, and clears it. The sum is exact until it is rounded here, so it
// does not depend on how the work was shared.
static double take_sum(bp_world *world, bp_sum sum)
{
    double total = bp_comm_exact_sum(world->comm, &world->tally.sums[sum]);
    world->tally.sums[sum] = (bp_exact_sum){0};
    return total;
}

// Adds a substep's collisions to the world's totals, and its outcome to the hash by which tests compare back ends.
static void add_to_history(bp_world *world, const bp_outcome *outcome)
{
    uint64_t *totals = world->history.totals;
    totals[BP_TOTAL_COLLISIONS] += (uint64_t)outcome->counts[BP_COUNT_COLLISIONS];
    totals[BP_TOTAL_WALL_COLLISIONS] += (uint64_t)outcome->counts[BP_COUNT_WALL_COLLISIONS];
    totals[BP_TOTAL_CROWDED_COLLISIONS] += (uint64_t)outcome->counts[BP_COUNT_CROWDED_COLLISIONS];
    for (int i = 0; i < BP_COUNTS; i++)
        world->trace = bp_mix(world->trace + (uint64_t)outcome->counts[i]);
    for (int i = 0; i < BP_MAXIMA; i++)
        world->trace = bp_mix(world->trace + (bp_word){.real = outcome->maxima[i]}.bits);
}

// Measures the balls' energy for the controller, if it needs that now. Returns false if it finds the balls jammed.
static bool update_energy(bp_world *world, const bp_control_inputs *inputs, const bp_substep_choice *choice)
{
    if (!bp_control_needs_energy(&world->control, inputs, choice) || inputs->balls == 0)
        return true;
    bp_reduction_result energy =
        bp_reduce(world, (bp_reduction){.kind = BP_REDUCE_ENERGY_SUMS, .has_obstacles = inputs->has_obstacles}, NULL);
    return bp_control_update_energy(&world->control, inputs, choice, energy.sums);
}

// Takes the springs' three sums from the tally: the virial for the pressure, and the others for the controller.
static void take_spring_sums(bp_world *world)
{
    const bp_substep *substep = &world->substep;
    world->history.virial +=
        take_sum(world, BP_SUM_SPRING_VIRIAL) * BP_SPRING_SUM_UNIT / substep->duration * world->box.unit;
    double released = take_sum(world, BP_SUM_SPRING_WORK) * BP_SPRING_SUM_UNIT * -2; // the sum is for half a substep
    double stored = take_sum(world, BP_SUM_SPRING_ENERGY) * BP_SPRING_SUM_UNIT;
    double drop = bp_magnitude((bp_vector){substep->kick[0], substep->kick[1]}) * substep->duration;
    bp_control_update_shift_fraction(&world->control, released, stored, drop);
}

// Runs one substep, and advances `step`. BP_ERROR_JAMMED is returned without a message, which take_step adds.
static bp_status take_substep(bp_world *world, const bp_control_inputs *inputs, bp_substep_choice choice,
                              bp_step_progress *step)
{
    if (bp_comm_sum_of(world->comm, !set_up_substep(world, inputs, step, &choice)))
        return bp_store_out_of_memory("setting up a substep for", world->store.count);
    bp_status status = world->backend->substep(world, flight_bound(world, inputs, choice.fraction));
    bp_tally_count(&world->tally, BP_COUNT_OUT_OF_MEMORY, !bp_walls_collect_impulses(world));
    bp_outcome outcome = take_outcome(world);
    if (status != BP_OK)
        return status;
    add_to_history(world, &outcome);
    bp_control_update(&world->control, inputs, &choice, &outcome, step);
    bool jammed = !update_energy(world, inputs, &choice);
    if (outcome.counts[BP_COUNT_SPRINGS])
        take_spring_sums(world);
    status = check_outcome(world, &outcome);
    return status == BP_OK && jammed ? BP_ERROR_JAMMED : status;
}

// ---- A step ---------------------------------------------------------------------------------------------------------

// Collects the sums, events and wall totals of a step, even if its substeps failed with `status`. Returns the status of
// the whole step.
static bp_status finish_step(bp_world *world, bp_status status)
{
    bp_walls_end_step(world);
    world->history.virial += take_sum(world, BP_SUM_VIRIAL) * world->box.unit;
    // The audit's sums (instrument.h) are consecutive in bp_sum.
    for (bp_sum sum = BP_SUM_IMPULSE; sum <= BP_SUM_ANGULAR_ERROR && world->auditing; sum++)
        world->audit[sum] += take_sum(world, sum);
    if (!bp_events_collect(world) && status == BP_OK)
        return bp_store_out_of_memory("recording the collisions of", world->store.count);
    return status;
}

// Removes this process's balls that have bounced off walls as many times as the lifespan allows, and returns their
// number. The back end removes them itself if it can, which saves fetching all the balls from a device.
static size_t remove_expired(bp_world *world)
{
    bp_reduction_result expired =
        bp_reduce(world, (bp_reduction){.kind = BP_REDUCE_EXPIRED, .lifespan = world->physics.lifespan}, NULL);
    size_t count = (size_t)expired.integer_sum;
    if (!count)
        return 0;
    if (world->backend->remove_expired && world->backend->remove_expired(world, count)) {
        world->store.count -= count;
        // The maxima are -radius and radius, over the balls that remain.
        world->radii = (bp_radii){.smallest = (float)-expired.maxima[0], .largest = (float)expired.maxima[1]};
        return count;
    }
    bp_balls_fetch(world);
    size_t before = world->store.count;
    for (size_t slot = before; slot-- > 0;)
        if (bp_column_get(&world->store.columns[BP_COLUMN_BOUNCES], slot).bits >= world->physics.lifespan)
            bp_balls_remove_slot(world, slot);
    return before - world->store.count;
}

static bp_status take_step(bp_world *world)
{
    world->radii = bp_balls_radii(world);
    bp_control_inputs inputs = bp_step_inputs(world);
    world->control = bp_step_control(world, &inputs);
    bp_step_progress step = BP_STEP_START;
    bp_substep_choice choice = bp_control_next(&world->control, &inputs, &step);
    bp_status status = check_choice(world, &inputs, &step, &choice);
    if (status != BP_OK || (status = prepare(world, "preparing to step")) != BP_OK)
        return status;

    while ((status = take_substep(world, &inputs, choice, &step)) == BP_OK && step.left > 0) {
        if (world->between_substeps)
            world->between_substeps();
        choice = bp_control_next(&world->control, &inputs, &step);
        if ((status = check_choice(world, &inputs, &step, &choice)) != BP_OK)
            break;
    }
    if ((status = finish_step(world, status)) != BP_OK) {
        // The step is not counted, but the world's time advances by the part of it that was taken.
        world->history.epoch_time = bp_world_time(world) + (1 - step.left) * world->physics.dt;
        world->history.epoch_steps = world->history.totals[BP_TOTAL_STEPS];
        return status == BP_ERROR_JAMMED ? jam_error(world) : status;
    }
    world->warnings |= step.warnings;
    bp_control_add_to_report(&step, world->physics.substeps, &world->substep_report);
    world->history.totals[BP_TOTAL_STEPS]++;
    int64_t removed = world->physics.lifespan ? bp_comm_sum_of(world->comm, (int64_t)remove_expired(world)) : 0;
    world->history.totals[BP_TOTAL_RETIRED] += (uint64_t)removed;
    if (removed && world->comm)
        bp_ranks_update_global(world);
    return BP_OK;
}

bp_status bp_world_step(bp_world *world, uint64_t steps)
{
    if (!world)
        return bp_error_set(BP_ERROR_ARGUMENT, "the world is NULL");
    // Any time in this call that the back end does not assign to a phase is added to the serial phase.
    bp_phase_timer *timer = &world->timer;
    double unassigned = -bp_phase_timer_now(timer);
    for (int phase = 0; phase < BP_PHASE_COUNT; phase++)
        unassigned += timer->seconds[phase];

    world->warnings = 0;
    bp_status status = BP_OK;
    for (uint64_t step = 0; step < steps && status == BP_OK; step++)
        status = take_step(world);

    for (int phase = 0; phase < BP_PHASE_COUNT; phase++)
        unassigned -= timer->seconds[phase];
    if (timer->enabled)
        timer->seconds[BP_PHASE_SERIAL] += unassigned + bp_phase_timer_now(timer);
    bp_status device_status = bp_balls_check_device(world);
    return device_status != BP_OK ? device_status : status;
}

// ---- Finding overlaps without stepping ------------------------------------------------------------------------------

// A search that lists its pairs always runs on the host (the CPU), where the list is needed. It may reorder the store,
// which does not affect a device's copy of the balls.
static bp_status list_overlaps(bp_world *world)
{
    bp_status status = bp_balls_fetch_and_check(world);
    if (status == BP_OK && world->host->prepare(world) != BP_OK)
        return bp_store_out_of_memory("finding the overlaps of", world->store.count);
    world->substep.lists_overlaps = true;
    return status == BP_OK ? world->host->find_overlaps(world) : status;
}

bp_status bp_step_find_overlaps(bp_world *world, double threshold, bool list, bp_outcome *outcome)
{
    if (!world)
        return bp_error_set(BP_ERROR_ARGUMENT, "the world is NULL");
    if (!(threshold >= 0))
        return bp_error_set(BP_ERROR_ARGUMENT, "threshold %g must be 0 or more", threshold);
    world->radii = bp_balls_radii(world);
    bp_status status = prepare(world, "finding the overlaps of");
    if (status != BP_OK)
        return status;
    world->substep.depth_threshold = threshold;
    bp_phase_timer timer = world->timer; // this search does not count in the time of the steps
    status = list ? list_overlaps(world) : world->backend->find_overlaps(world);
    world->timer = timer;
    *outcome = take_outcome(world);
    return status == BP_OK ? check_outcome(world, outcome) : status;
}
