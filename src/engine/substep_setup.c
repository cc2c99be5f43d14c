#include "engine/substep_setup.h"

#include "base/mix.h"
#include "engine/balls.h"
#include "engine/ranks/ranks.h"
#include "engine/rules/look_ahead.h"
#include "engine/rules/spring.h"
#include "engine/walls/walls.h"

void bp_substep_setup_step(bp_world *world)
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
                     .lossy = bp_physics_is_lossy(physics),
                     .has_lifespan = physics->lifespan != 0,
                     .bedding = bp_physics_is_bedding(physics),
                     // Impacts can take over from a spring that is too deep only if the substeps may shorten.
                     .deepest_spring = physics->substeps ? INFINITY : BP_SPRING_DEEPEST,
                     .recording = world->recording,
                     .auditing = world->auditing};
}

// The bound is the top speed, plus what a bounce can add by gravity or off a moving wall, plus rounding. Among
// obstacles it is at least r/8, so that a ball that was put inside one comes out of it.
double bp_substep_setup_flight(const bp_world *world, const bp_control_facts *facts, double share)
{
    double h = world->physics.dt * share;
    double speed = bp_control_speed_bound(sqrt((double)world->control.top_speed_squared));
    double pull = fabs(world->physics.gravity[0]) + fabs(world->physics.gravity[1]);
    double flight = (speed + 2 * facts->wall_speed + 2 * pull * h) * h;
    return fmax(flight, facts->obstructed ? facts->smallest_radius / 8 : 0) * world->box.scale * 1.0001 + 8;
}

// False when memory runs out.
static bool look_ahead(bp_world *world, bp_substep_choice *choice)
{
    size_t count = bp_world_balls(world);
    if (bp_comm_total(world->comm, !BP_LIST_RESET(&world->memory, world->look_ahead.bodies, count) ||
                                       !BP_LIST_RESET(&world->memory, world->look_ahead.order, count)))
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
    double step = world->physics.dt * world->box.scale;
    double touch =
        bp_look_ahead_next_touch(&world->substep, bodies, count, choice->planned * step, world->look_ahead.order.items);
    bp_control_end_at_touch(choice, touch / step);
    return true;
}

bool bp_substep_setup_next(bp_world *world, const bp_control_facts *facts, const bp_step_progress *step,
                           bp_substep_choice *choice)
{
    bp_substep *substep = &world->substep;
    const bp_physics *physics = &world->physics;
    const bp_control *control = &world->control;
    if (choice->looking_ahead && !look_ahead(world, choice))
        return false;
    uint64_t number = ++world->history.totals[BP_TOTAL_SUBSTEPS];
    double h = physics->dt * choice->share;
    double start = bp_world_time(world) + (1 - step->left) * physics->dt;
    substep->salt = bp_mix(number);
    substep->stamp = (uint32_t)number;
    substep->span = h * world->box.scale;
    substep->longest_rewind = BP_REWIND_SUBSTEPS * choice->planned * physics->dt * world->box.scale;
    substep->end = bp_world_time(world) + (1 - (step->left - choice->share)) * physics->dt;
    substep->stiffness = (float)fmin(control->stiffness * h * h, bp_control_firmest(control));
    substep->resting_speed_squared = bp_control_resting_speed_squared(control, facts);
    substep->ease = (float)control->ease;
    substep->delaying_depth = choice->timed ? -1 : BP_SPRING_KNEE;
    substep->parting = choice->parting;
    substep->stride = (float)substep->span;
    // Multiples of the golden ratio spread evenly, so the rounding that they decide averages out quickly.
    substep->dither = ((float)((uint32_t)number * 0x9e3779b9U >> 9) + 0.5F) * 0x1p-23F - 0.5F;
    for (int axis = 0; axis < 2; axis++) {
        substep->kick[axis] = (float)(physics->gravity[axis] * h);
        substep->half_kick[axis] = substep->kick[axis] / 2;
        substep->kick_dither[axis] = physics->gravity[axis] != 0 ? substep->dither * FLT_EPSILON : 0;
    }
    bp_vector kick = {substep->kick[0], substep->kick[1]};
    substep->hop_squared = bp_touch_hop_squared(bp_dot(kick, kick));
    bool placed = bp_walls_begin_substep(world, start, facts->smallest_radius);
    // The back ends sort the balls after a wall has jumped, so no bound need then keep a ball from getting out of it.
    bool bounded = (facts->obstructed || facts->wall_temperature > 0) && !control->walls_jumped;
    substep->longest_flight = bounded ? bp_substep_setup_flight(world, facts, choice->share) - 2 : INFINITY;
    return placed;
}
