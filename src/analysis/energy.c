#include "analysis/energy.h"

#include "engine/inspect.h"
#include "engine/state/boundary.h"

#include <math.h>

double bp_energy_total(const bp_world *world)
{
    return bp_world_measure(world, BP_QUANTITY_KINETIC_ENERGY) + bp_world_measure(world, BP_QUANTITY_POTENTIAL_ENERGY);
}

double bp_energy_least(const bp_world *world, double mass)
{
    double width, height, gravity_x, gravity_y;
    bp_world_get_box(world, NULL, NULL, &width, &height);
    bp_world_get_gravity(world, &gravity_x, &gravity_y);
    return -mass * (fmax(gravity_x, 0) * width + fmax(gravity_y, 0) * height);
}

// A wall that has stopped may have done its work within the stretch in question. A lifespan takes balls away, and their
// energy too.
static bool keeps_energy(const bp_world *world, const bp_wall *wall)
{
    double restitution = wall->restitution < 0 ? bp_world_get_wall_restitution(world) : wall->restitution;
    bool moves = wall->vx != 0 || wall->vy != 0 || wall->shake_x != 0 || wall->shake_y != 0;
    return restitution == 1 && !moves && wall->temperature == 0 && bp_world_get_lifespan(world) == 0;
}

// Along a periodic axis balls fall for ever.
bool bp_energy_is_conserved(const bp_world *world)
{
    bp_boundary boundary = bp_world_get_boundary(world);
    double gravity[2];
    bp_world_get_gravity(world, &gravity[0], &gravity[1]);
    for (int axis = 0; axis < 2; axis++)
        if (bp_boundary_is_periodic(boundary, axis) && gravity[axis] != 0)
            return false;
    bp_wall wall;
    for (size_t cursor = 0; bp_inspect_next_wall(world, &cursor, &wall);)
        if (!keeps_energy(world, &wall))
            return false;
    return bp_world_get_restitution(world) == 1;
}
