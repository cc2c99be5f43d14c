// Measures a world's energy, and lists the settings and walls that keep it from being conserved.
#include "analysis/energy.h"

#include "analysis/census.h"
#include "engine/inspect.h"

#include <math.h>

double bp_energy_total(const bp_world *world)
{
    return bp_world_measure(world, BP_QUANTITY_KINETIC_ENERGY) + bp_world_measure(world, BP_QUANTITY_POTENTIAL_ENERGY);
}

double bp_energy_minimum(const bp_world *world, double mass)
{
    double width, height, gravity_x, gravity_y;
    bp_world_get_box(world, NULL, NULL, &width, &height);
    bp_world_get_gravity(world, &gravity_x, &gravity_y);
    // Potential energy is 0 at the box's lower left corner, and is lower elsewhere only if gravity pulls right or up.
    return -mass * (fmax(gravity_x, 0) * width + fmax(gravity_y, 0) * height);
}

bool bp_energy_is_conserved(const bp_world *world)
{
    // Along a periodic axis, gravity accelerates the balls without end.
    double gravity[2];
    bp_world_get_gravity(world, &gravity[0], &gravity[1]);
    for (int axis = 0; axis < 2; axis++)
        if (bp_inspect_is_periodic(world, axis) && gravity[axis] != 0)
            return false;
    // Walls change the energy if they are inelastic or hot, or if a lifespan is set, which removes a ball after a
    // number of bounces off walls. A negative restitution means that the wall uses the world's.
    bp_wall wall;
    for (size_t cursor = 0; bp_inspect_next_wall(world, &cursor, &wall);) {
        double restitution = wall.restitution < 0 ? bp_world_get_wall_restitution(world) : wall.restitution;
        if (restitution != 1 || wall.temperature != 0 || bp_world_get_lifespan(world) != 0)
            return false;
    }
    // A wall that has stopped moving still counts, because it may have done work during the time being measured.
    return bp_world_get_restitution(world) == 1 && !bp_census_has_moving_walls(world);
}
