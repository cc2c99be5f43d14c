// Flight: the first part of a substep, in which every ball moves under its velocity and gravity (rules/flight.h).
//
// The code for bouncing off walls needs so many registers that a GPU can run few work items (threads) of any kernel
// that contains it. Flight is therefore two kernels. `fly` moves the balls whose path is certainly clear, which is
// nearly all, and lists the slots (storage indices) of the others. `fly_at_walls` moves those, and bounces them off
// walls. The list is kept in the sort's scratch array for x, which is free between sorts.
//
// Both kernels also measure the drift: the farthest that any ball now is, along either axis, from where it was at the
// last sort. The search for contacts looks that much farther, so it misses no pair however seldom the host sorts.
// Lengths are in position units (state/box.h).
#include "engine/gpu/kernels/tally.cl"
#include "engine/rules/flight.h"

static bp_gpu_point sorted_position(const kernel_args *args, uint slot)
{
    return args->params.sorted ? args->sorted_at[slot] : (bp_gpu_point){{0, 0}};
}

// Raises the tally's drift to cover one ball. The difference is not wrapped, so a ball that was moved by a whole period
// counts as having drifted that far. A search away from the periodic edges can then subtract positions as they are
// stored.
static void update_drift(const kernel_args *args, const bp_body *body, bp_gpu_point sorted_at, bp_tally *tally)
{
    uint drift = max(abs(body->position[0] - sorted_at.at[0]), abs(body->position[1] - sorted_at.at[1]));
    tally->drift = args->params.sorted ? max(tally->drift, drift) : 0;
}

// Returns whether the obstacles' grid lists any segment near the bounding box of a ball's move to (x, y).
static bool is_near_obstacle(const bp_substep *substep, const bp_body *body, long x, long y, int wall_radius)
{
    bp_vector low = {min((long)body->position[0], x) - wall_radius, min((long)body->position[1], y) - wall_radius};
    bp_vector high = {max((long)body->position[0], x) + wall_radius, max((long)body->position[1], y) + wall_radius};
    bp_lines_search search = bp_lines_begin(&substep->lines, &substep->box, low, high);
    return bp_lines_next(&substep->lines, &substep->box, &search);
}

// Moves a ball by (dx, dy), as bp_move_ball would, if it certainly meets no wall. Otherwise this returns false and
// leaves the ball unchanged.
static bool move_if_clear(const bp_substep *substep, bp_body *body, long dx, long dy)
{
    int wall_radius = bp_move_wall_radius(substep, body->radius);
    long x = body->position[0] + dx;
    long y = body->position[1] + dy;
    bool clear = bp_move_is_in_bounds(&substep->box, 0, wall_radius, x) &&
                 bp_move_is_in_bounds(&substep->box, 1, wall_radius, y);
    if (clear && bp_substep_has_obstacles(substep))
        clear = max(abs(dx), abs(dy)) <= substep->max_flight && !is_near_obstacle(substep, body, x, y, wall_radius);
    if (clear) {
        body->position[0] = (int)x;
        body->position[1] = (int)y;
    }
    return clear;
}

// This kernel touches every ball, so it loads and stores only the columns that it must.
KERNEL(fly, bp_gpu_tally)
{
    const bp_column *columns = args->columns;
    bp_tally tally = begin_tally(args, shared);
    FOR_EACH (slot, args->params.ball_count) {
        bp_gpu_point sorted_at = sorted_position(args, slot);
        bp_body body = {{position_of(args, slot, 0), position_of(args, slot, 1)},
                        {columns[BP_COLUMN_VX].values[slot].real, columns[BP_COLUMN_VY].values[slot].real},
                        .radius = radius_of(args, slot)};
        long dx = bp_flight_along(args->substep, &body, 0);
        long dy = bp_flight_along(args->substep, &body, 1);
        if (!move_if_clear(args->substep, &body, dx, dy)) {
            args->scratch[BP_COLUMN_X][atomic_inc(&args->counters->deferred_flights)].bits = slot;
            continue;
        }
        columns[BP_COLUMN_X].values[slot].fixed = body.position[0];
        columns[BP_COLUMN_Y].values[slot].fixed = body.position[1];
        if (args->substep->has_gravity) { // Only gravity changes a velocity in free flight.
            columns[BP_COLUMN_VX].values[slot].real = body.velocity[0];
            columns[BP_COLUMN_VY].values[slot].real = body.velocity[1];
        }
        bp_flight_tally(args->substep, &body, &tally);
        update_drift(args, &body, sorted_at, &tally);
    }
    end_tally(&tally);
}

KERNEL(fly_at_walls, bp_gpu_tally)
{
    bp_tally tally = begin_tally(args, shared);
    uint count = args->counters->deferred_flights;
    FOR_EACH (index, count) {
        uint slot = args->scratch[BP_COLUMN_X][index].bits;
        bp_body body = bp_columns_get_body(args->columns, slot);
        bp_flight_move(args->substep, &body, &tally);
        bp_columns_put_body(args->columns, slot, &body);
        update_drift(args, &body, sorted_position(args, slot), &tally);
    }
    end_tally(&tally);
}
