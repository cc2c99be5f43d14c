// Flight. Most balls meet nothing, and `fly` moves those with few registers and no more traffic than it must have. It
// lists the rest for `meet_walls`, in a column that is spare between sorts.
//
// Both measure how far the balls have drifted since they were sorted, whatever moved them, and the search looks that
// much farther. So no pair is missed however seldom the host chooses to sort.
#include "engine/gpu/kernels/tally.cl"
#include "engine/rules/flight.h"

static bp_gpu_point anchor_of(const scope *all, uint slot)
{
    return all->frame.anchored ? all->anchors[slot] : (bp_gpu_point){{0, 0}};
}

// A jump by a period counts too, so that a search away from the edges can subtract positions as they are stored.
static void note_drift(const scope *all, const bp_body *body, bp_gpu_point anchor, bp_tally *tally)
{
    uint drift = max(abs(body->position[0] - anchor.at[0]), abs(body->position[1] - anchor.at[1]));
    tally->drift = all->frame.anchored ? max(tally->drift, drift) : 0;
}

// Whether any segment is listed in the cells that a move passes through.
static bool nears_lines(const bp_substep *substep, const bp_body *body, long x, long y, int clearance)
{
    bp_vector low = {min((long)body->position[0], x) - clearance, min((long)body->position[1], y) - clearance};
    bp_vector high = {max((long)body->position[0], x) + clearance, max((long)body->position[1], y) + clearance};
    bp_lines_search search = bp_lines_begin(&substep->lines, &substep->box, low, high);
    return bp_lines_next(&substep->lines, &substep->box, &search);
}

// Does what bp_walls_move does if the way is clear. False, with the body as it was, if it may not be.
static bool move_freely(const bp_substep *substep, bp_body *body, long across, long up)
{
    int clearance = bp_walls_clearance(substep, body->radius);
    long x = body->position[0] + across;
    long y = body->position[1] + up;
    bool clear = bp_walls_is_clear(&substep->box, 0, clearance, x) && bp_walls_is_clear(&substep->box, 1, clearance, y);
    if (clear && substep->lines.cells[0])
        clear = max(abs(across), abs(up)) <= substep->longest_flight && !nears_lines(substep, body, x, y, clearance);
    if (clear) {
        body->position[0] = (int)x;
        body->position[1] = (int)y;
    }
    return clear;
}

KERNEL(fly, bp_gpu_tally)
{
    const bp_column *columns = all->columns;
    bp_tally tally = open_tally(all, group);
    FOR_EACH (slot, all->frame.count) {
        bp_gpu_point anchor = anchor_of(all, slot);
        bp_body body = {{position_of(all, slot, 0), position_of(all, slot, 1)},
                        {columns[BP_COLUMN_VX].values[slot].real, columns[BP_COLUMN_VY].values[slot].real},
                        .radius = radius_of(all, slot)};
        long across = bp_flight_along(all->substep, &body, 0);
        long up = bp_flight_along(all->substep, &body, 1);
        if (!move_freely(all->substep, &body, across, up)) {
            all->spares[BP_COLUMN_X][atomic_inc(&all->report->blocked)].bits = slot;
            continue;
        }
        columns[BP_COLUMN_X].values[slot].fixed = body.position[0];
        columns[BP_COLUMN_Y].values[slot].fixed = body.position[1];
        if (all->substep->falling) {
            columns[BP_COLUMN_VX].values[slot].real = body.velocity[0];
            columns[BP_COLUMN_VY].values[slot].real = body.velocity[1];
        }
        bp_flight_note(all->substep, &body, &tally);
        note_drift(all, &body, anchor, &tally);
    }
    close_tally(&tally);
}

KERNEL(meet_walls, bp_gpu_tally)
{
    bp_tally tally = open_tally(all, group);
    uint count = all->report->blocked;
    FOR_EACH (place, count) {
        uint slot = all->spares[BP_COLUMN_X][place].bits;
        bp_body body = bp_columns_get_body(all->columns, slot);
        bp_flight_move(all->substep, &body, &tally);
        bp_columns_put_body(all->columns, slot, &body);
        note_drift(all, &body, anchor_of(all, slot), &tally);
    }
    close_tally(&tally);
}
