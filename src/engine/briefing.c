#include "engine/briefing.h"

#include "base/mix.h"
#include "engine/balls.h"
#include "engine/ranks/ranks.h"
#include "engine/rules/foresight.h"
#include "engine/rules/spring.h"
#include "engine/walls/walls.h"

static const double MEMORY = 8;  // planned substeps
static const double TICKS = 256; // the places at which a substep as long as speed allows may be cut

void bp_briefing_begin_step(bp_world *world)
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
                     .falling = physics->gravity[0] != 0 || physics->gravity[1] != 0,
                     .touching = bp_physics_is_lossy(physics) || world->tracking_touches,
                     .mortal = physics->lifespan != 0,
                     .bedding = bp_physics_is_bedding(physics),
                     // Impacts can take over from a spring that is too deep only if the substeps may shorten.
                     .deepest_spring = physics->substeps ? INFINITY : BP_SPRING_DEEPEST,
                     .recording = world->recording,
                     .auditing = world->auditing};
}

static size_t gather_few(bp_world *world, bp_body bodies[BP_FEW_BALLS])
{
    bp_balls_fetch(world);
    for (size_t slot = 0; slot < world->store.count; slot++) {
        bodies[slot] = bp_store_get_body(&world->store, slot);
        for (int axis = 0; axis < 2; axis++)
            bodies[slot].position[axis] = bp_box_wrap(&world->box, axis, bodies[slot].position[axis]);
    }
    if (world->comm)
        bp_ranks_gather(world, bodies);
    return bp_world_balls(world);
}

// Among a few balls, a substep ends at the first tick after the next touch.
static double next_cut(bp_world *world, const bp_control_plan *plan, double from, double speed)
{
    const bp_substep *substep = &world->substep;
    const bp_control_facts *facts = &plan->facts;
    if (facts->balls < 2 || facts->balls > BP_FEW_BALLS || !substep->colliding || !substep->rewinding ||
        plan->cause == BP_SUBSTEPS_FIXED || world->control.springs.depth > 0)
        return 1;
    // Ticks follow the present top speed, since a pinched ball can gain any amount of it within one planned substep.
    double needed =
        fmin(fmax(plan->for_speed, speed * world->physics.dt / (facts->smallest_radius / 2)), BP_MAX_SUBSTEPS);
    double ticks = 1;
    while (ticks * plan->count < TICKS * needed)
        ticks *= 2;
    bp_body bodies[BP_FEW_BALLS];
    size_t count = gather_few(world, bodies);
    double span = world->physics.dt / plan->count * world->box.scale;
    double touch = bp_foresight_next_touch(substep, bodies, count, span) / span * ticks;
    // The quarter tick makes sure that rounding leaves the pair overlapping.
    return fmin(1, from + fmin(fmax(ceil(touch + 0.25), 1), 2 * TICKS) / ticks);
}

// It has room for a bounce and for rounding. Walls that could add more are held to it, so among obstacles it also
// leaves room for a ball to get out of one.
double bp_briefing_flight(const bp_world *world, const bp_control_plan *plan, double speed)
{
    const bp_control_facts *facts = &plan->facts;
    double h = world->physics.dt / plan->count;
    double pull = fabs(world->physics.gravity[0]) + fabs(world->physics.gravity[1]);
    double flight = (bp_control_speed_bound(speed) + 2 * facts->wall_speed + 2 * pull * h) * h;
    return fmax(flight, facts->obstructed ? facts->smallest_radius / 8 : 0) * world->box.scale * 1.0001 + 8;
}

bool bp_briefing_begin_substep(bp_world *world, const bp_control_plan *plan, double speed, double *done)
{
    bp_substep *substep = &world->substep;
    const bp_physics *physics = &world->physics;
    double from = *done;
    double to = *done = next_cut(world, plan, from, speed);
    uint64_t number = ++world->history.totals[BP_TOTAL_SUBSTEPS];
    double planned = physics->dt / plan->count;
    double h = planned * (to - from);
    substep->salt = bp_mix(number);
    substep->stamp = (uint32_t)number;
    substep->span = h * world->box.scale;
    substep->memory = MEMORY * planned * world->box.scale;
    substep->end = bp_world_time(world) + (plan->count - plan->left + to) * planned;
    substep->stiffness = world->control.springs.stiffness * h * h;
    substep->ease = world->control.springs.ease;
    substep->thrifty = substep->falling && substep->rewinding && !bp_physics_is_lossy(physics) && !plan->jammed;
    substep->stride = (float)substep->span;
    // Multiples of the golden ratio spread evenly, so the rounding that they decide averages out quickly.
    substep->dither = ((float)((uint32_t)number * 0x9e3779b9U >> 9) + 0.5F) * 0x1p-23F - 0.5F;
    double hop_squared = 0;
    for (int axis = 0; axis < 2; axis++) {
        substep->kick[axis] = (float)(physics->gravity[axis] * h);
        substep->half_kick[axis] = substep->kick[axis] / 2;
        hop_squared += (BP_TOUCH_HOP * (double)substep->kick[axis]) * (BP_TOUCH_HOP * (double)substep->kick[axis]);
    }
    substep->hop_squared = (float)fmin(hop_squared, FLT_MAX);
    bool shown = bp_walls_begin_substep(world, bp_world_time(world) + (plan->count - plan->left + from) * planned,
                                        plan->facts.smallest_radius);
    substep->longest_flight =
        plan->facts.obstructed || world->walls.hot ? bp_briefing_flight(world, plan, speed) - 2 : INFINITY;
    return shown;
}
