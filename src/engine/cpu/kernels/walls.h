// Whether the way is clear for a vector of balls: bp_walls_is_clear for the box, and the rooms of cpu/rooms.h for
// lines.
#ifndef BP_ENGINE_CPU_KERNELS_WALLS_H
#define BP_ENGINE_CPU_KERNELS_WALLS_H

#include "engine/cpu/kernels.h"
#include "engine/cpu/simd/wide.h"
#include "engine/rules/walls.h"

// The box's side of the test, worked out once.
typedef struct wide_walls {
    uint32_t leeway[2], far[2], solid[2];
} wide_walls;

static inline wide_walls wide_walls_of(const bp_box *box)
{
    wide_walls walls;
    for (int axis = 0; axis < 2; axis++) {
        walls.leeway[axis] = (uint32_t)bp_box_leeway(box, axis);
        walls.far[axis] = (uint32_t)box->size[axis] + 2 * walls.leeway[axis];
        walls.solid[axis] = box->period[axis] ? 0 : UINT32_MAX;
    }
    return walls;
}

static inline wide_int wide_clearance(const bp_substep *substep, wide_float radius)
{
    return wide_round(radius * substep->wall_scale);
}

// A sign bit for each lane whose place is not clear.
static inline wide_int wide_blocked(const wide_walls *walls, wide_int x, wide_int y, wide_int clearance)
{
    wide_int across = clearance & walls->solid[0];
    wide_int up = clearance & walls->solid[1];
    return wide_outside(x + walls->leeway[0], across, walls->far[0] - across) |
           wide_outside(y + walls->leeway[1], up, walls->far[1] - up);
}

// A sign bit for each lane whose point is not inside its room. The square of the farthest difference is 2^31.
static inline wide_int wide_out_of_room(wide_int point, wide_int anchor, wide_int room)
{
    wide_int squared = wide_point_square(wide_point_subtract(point, anchor));
    return squared | (room - 1 - squared);
}

// Floats are enough here, given a margin for their rounding.
static void narrow_rooms(const bp_world *world, const bp_level *level, bp_span slots, bp_vector from, bp_vector along,
                         double margin)
{
    const bp_word *x = bp_store_positions(&world->store, 0);
    const bp_word *y = bp_store_positions(&world->store, 1);
    bp_word *rooms = world->cpu->grid.rooms;
    const double points = 1.0 / (1 << level->shift);
    const int32_t origin[2] = {x[slots.first].fixed, y[slots.first].fixed};
    const float start[2] = {(float)(from.x - origin[0]), (float)(from.y - origin[1])};
    const float run[2] = {(float)along.x, (float)along.y};
    const float inverse = bp_dot(along, along) > 1 ? (float)(1 / bp_dot(along, along)) : 0;
    const double rounding = 2 + 0x1p-20 * (fabsf(start[0]) + fabsf(start[1]) + fabsf(run[0]) + fabsf(run[1]));
    const float taken =
        (float)((margin + rounding + level->balls.largest * world->substep.wall_scale) * points * (1 + 0x1p-20)) +
        BP_ROOM_SLACK;
    INDEPENDENT
    for (size_t slot = slots.first; slot < slots.last; slot++) {
        float dx = (float)(x[slot].fixed - origin[0]) - start[0];
        float dy = (float)(y[slot].fixed - origin[1]) - start[1];
        float share = (dx * run[0] + dy * run[1]) * inverse;
        share = share > 0 ? (share < 1 ? share : 1) : 0;
        dx -= share * run[0];
        dy -= share * run[1];
        float room = sqrtf(dx * dx + dy * dy) * (float)points - taken;
        room = room > 0 ? (room < 0x1p15F ? room : 0x1p15F) : 0;
        int32_t squared = (int32_t)(room * room);
        rooms[slot].fixed = squared < rooms[slot].fixed ? squared : rooms[slot].fixed;
    }
}

#endif
