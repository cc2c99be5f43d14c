#include "viewer/properties.h"

#include "engine/build.h"

#include <math.h>

bp_status bp_properties_set_ball(bp_world *world, uint64_t id, bp_property property, double value)
{
    bp_ball ball;
    bp_status status = bp_world_read(world, &id, 1, &ball);
    if (status != BP_OK)
        return status;
    double *const members[] = {&ball.x, &ball.y, &ball.vx, &ball.vy, &ball.radius, &ball.mass};
    *members[property] = value;
    if (property == BP_PROPERTY_RADIUS) { // a ball that grows moves clear of the box's sides
        bp_point corner;
        bp_world_get_box(world, &corner.x, &corner.y, NULL, NULL);
        bp_point place = bp_tools_place_for(world, (bp_point){ball.x - corner.x, ball.y - corner.y}, ball.radius);
        ball.x = place.x;
        ball.y = place.y;
    }
    status = bp_build_check_ball(world, &ball);
    return status == BP_OK ? bp_world_write(world, &ball, 1) : status;
}

bp_status bp_properties_set_velocity(bp_world *world, uint64_t id, bp_point velocity)
{
    bp_ball ball;
    bp_status status = bp_world_read(world, &id, 1, &ball);
    velocity = bp_tools_limit(world, velocity, 1);
    ball.vx = velocity.x;
    ball.vy = velocity.y;
    return status == BP_OK ? bp_world_write(world, &ball, 1) : status;
}

bp_status bp_properties_set_wall(bp_world *world, uint32_t id, bp_property property, double value, double usual_period)
{
    bp_wall wall;
    bp_status status = bp_world_read_wall(world, id, &wall);
    if (status != BP_OK)
        return status;
    double *const members[] = {&wall.vx,           &wall.vy,          &wall.shake_x,    &wall.shake_y,
                               &wall.shake_period, &wall.restitution, &wall.temperature};
    *members[property - BP_PROPERTY_WALL_VX] = value;
    if ((property == BP_PROPERTY_SHAKE_X || property == BP_PROPERTY_SHAKE_Y) && wall.shake_period == 0)
        wall.shake_period = usual_period;
    if (property < BP_PROPERTY_WALL_RESTITUTION && wall.until <= bp_world_measure(world, BP_QUANTITY_TIME))
        wall.until = INFINITY; // its time was up, and it would not move
    return bp_world_write_wall(world, &wall);
}
