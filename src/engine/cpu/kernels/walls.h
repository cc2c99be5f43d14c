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

// A sign bit for each lane whose point is not inside its room, or was not before. The square of the farthest difference
// is 2^31.
static inline wide_int wide_out_of_room(wide_int point, wide_int room)
{
    wide_int squared = wide_point_square(wide_point_subtract(point, room));
    return squared | ((wide_splat(1) << (room & BP_ROOM_SIZE)) - 2 - squared) | room * (0x80000000U / BP_ROOM_LEFT);
}

#endif
