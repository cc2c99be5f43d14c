#include "viewer/trail.h"

#include "engine/inspect.h"
#include "engine/measure/gather.h"

#include <math.h>

#define SPACING 0.1 // radii

bp_status bp_trail_follow(bp_trail *trail, bp_world *world)
{
    if (trail->id == BP_NO_BALL)
        return BP_OK;
    double unit = bp_inspect_unit(world);
    bp_body old = trail->ball.body;
    bool was_found = trail->found;
    bp_gather_filter wanted = BP_GATHER_ALL;
    wanted.id = trail->id;
    size_t found = 0;
    bp_status status = bp_gather(world, wanted, &trail->ball, 1, &found);
    trail->found = found == 1;

    const int32_t *now = trail->ball.body.position;
    bp_point place = {old.position[0] * unit, old.position[1] * unit};
    const bp_point *last = &trail->points[(trail->count - 1) % BP_TRAIL_LENGTH];
    if (was_found && (now[0] != old.position[0] || now[1] != old.position[1]) &&
        (trail->count == 0 || hypot(place.x - last->x, place.y - last->y) > SPACING * old.radius))
        trail->points[trail->count++ % BP_TRAIL_LENGTH] = place;
    return status;
}
