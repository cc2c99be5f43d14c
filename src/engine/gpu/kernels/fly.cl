// Flight. It also measures how far the balls have drifted since they were sorted, whatever moved them, and the search
// looks that much farther. So no pair is missed however seldom the host chooses to sort.
#include "engine/gpu/kernels/tally.cl"
#include "engine/rules/flight.h"

// Most balls meet nothing. They are moved without reading the fields that only a wall would need, and without writing
// a velocity that has not changed.
static bool fly_clear(const scope *all, uint slot, bp_body *body, bp_tally *tally)
{
    const bp_substep *substep = &all->frame.substep;
    int clearance = bp_walls_clearance(substep, body->radius);
    bool clear = true;
    UNROLLED
    for (int axis = 0; axis < 2; axis++) {
        long position = body->position[axis] + bp_flight_along(substep, body, axis);
        clear &= bp_walls_is_clear(&substep->box, axis, clearance, position);
        body->position[axis] = (int)position;
    }
    if (!clear)
        return false;
    UNROLLED
    for (int axis = 0; axis < 2; axis++) {
        all->columns[BP_FIELD_X + axis].values[slot].fixed = body->position[axis];
        if (substep->falling)
            all->columns[BP_FIELD_VX + axis].values[slot].real = body->velocity[axis];
    }
    bp_tally_top(tally, BP_TOP_FLOWN, bp_body_speed_squared(body));
    return true;
}

KERNEL(fly, bp_gpu_tally)
{
    const bp_substep *substep = &all->frame.substep;
    bp_tally tally = open_tally(all, group);
    FOR_EACH (slot, all->frame.count) {
        bp_gpu_point anchor = {{0, 0}};
        if (all->frame.anchored)
            anchor = all->anchors[slot];
        bp_body body = {.radius = radius_of(all, slot)};
        UNROLLED
        for (int axis = 0; axis < 2; axis++) {
            body.position[axis] = position_of(all, slot, axis);
            body.velocity[axis] = all->columns[BP_FIELD_VX + axis].values[slot].real;
        }
        if (!fly_clear(all, slot, &body, &tally)) {
            body = bp_columns_get_body(all->columns, slot);
            bp_flight_move(substep, &body, &tally);
            bp_columns_put_body(all->columns, slot, &body);
        }
        UNROLLED
        for (int axis = 0; axis < 2; axis++)
            tally.drift =
                max(tally.drift, abs(bp_box_shortest(&substep->box, axis, body.position[axis] - anchor.at[axis])));
    }
    tally.drift = all->frame.anchored ? tally.drift : 0;
    close_tally(&tally);
}
