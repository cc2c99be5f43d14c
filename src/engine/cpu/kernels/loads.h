// What bp_spring_apply does, for a run of slots.
#ifndef BP_ENGINE_CPU_KERNELS_LOADS_H
#define BP_ENGINE_CPU_KERNELS_LOADS_H

#include "engine/cpu/kernels/batch.h"
#include "engine/cpu/kernels/walls.h"

// BP_PAIRS balls, as the vectors want them.
typedef struct loaded_balls {
    float parts[BP_LOAD_PARTS][BP_PAIRS];
    uint32_t pressed[BP_PAIRS]; // flags
    uint32_t touched[BP_PAIRS]; // renewed
} loaded_balls;

static inline void read_loads(const bp_world *world, size_t first, loaded_balls *balls)
{
    const bp_impulse *loads = world->cpu->grid.loads + first;
    _Alignas(64) float parts[BP_PAIRS][BP_LOAD_PARTS];
    for (size_t i = 0; i < BP_PAIRS; i++)
        for (size_t part = 0; part < BP_LOAD_PARTS; part++)
            parts[i][part] = (float)(int64_t)loads[i].parts[part];
    for (size_t i = 0; i < BP_PAIRS; i++)
        for (size_t part = 0; part < BP_LOAD_PARTS; part++)
            balls->parts[part][i] = parts[i][part];

    const uint8_t *pressed = world->cpu->grid.pressed + first;
    for (size_t i = 0; i < BP_PAIRS; i++)
        balls->pressed[i] = -(uint32_t)pressed[i];

    const bp_word *vx = bp_store_velocities(&world->store, 0) + first;
    const bp_word *vy = bp_store_velocities(&world->store, 1) + first;
    const bp_word *touched = world->store.columns[BP_COLUMN_TOUCHED].values + first;
    const uint32_t stamp = world->substep.stamp;
    const float hop_squared = world->substep.hop_squared;
    INDEPENDENT
    for (size_t i = 0; i < BP_PAIRS; i++)
        balls->touched[i] =
            bp_touch_renew(stamp, hop_squared, touched[i].bits, vx[i].real * vx[i].real + vy[i].real * vy[i].real);
}

static inline void store_where(wide_int mask, bp_word *words, wide_int lanes)
{
    wide_store(words, wide_choose(mask, lanes, wide_load(words)));
}

static uint64_t move_pressed(const bp_world *world, int level, uint32_t first, bp_worker *worker)
{
    const bp_grid *grid = &world->cpu->grid;
    const bp_store *store = &world->store;
    _Alignas(64) loaded_balls balls;
    read_loads(world, first, &balls);

    const bp_substep *substep = &world->substep;
    const wide_walls walls = wide_walls_of(&substep->box);
    const bp_column radii = store->columns[BP_COLUMN_RADIUS];
    const uint32_t allowance = (uint32_t)grid->least_allowance;
    const int shift = grid->levels[level].shift;
    const float kick_scale = bp_spring_kick_scale(substep);
    bp_word *xs = bp_store_positions(store, 0) + first;
    bp_word *ys = bp_store_positions(store, 1) + first;
    bp_word *vxs = bp_store_velocities(store, 0) + first;
    bp_word *vys = bp_store_velocities(store, 1) + first;
    bp_word *touched = store->columns[BP_COLUMN_TOUCHED].values + first;
    const bp_word *anchors = grid->anchors + first;
    const bp_word *rooms = substep->lines.cells[0] ? grid->rooms + first : NULL;
    wide_int top = {0}; // floats that are not negative are in the same order as their bits
    wide_int farthest = {0};
    uint64_t left = 0;
    for (int i = 0; i < BP_PAIRS; i += LANES) {
        wide_float kick_x = wide_load_float(balls.parts[BP_KICK_X] + i);
        wide_float kick_y = wide_load_float(balls.parts[BP_KICK_Y] + i);
        wide_int across = wide_round(BP_SPRING_SHIFT(kick_x, wide_load_float(balls.parts[BP_SHIFT_X] + i)));
        wide_int up = wide_round(BP_SPRING_SHIFT(kick_y, wide_load_float(balls.parts[BP_SHIFT_Y] + i)));
        wide_int x = wide_load(xs + i) + across;
        wide_int y = wide_load(ys + i) + up;
        wide_float vx = wide_load_float(vxs + i) + kick_x * kick_scale;
        wide_float vy = wide_load_float(vys + i) + kick_y * kick_scale;
        wide_int point = wide_point(x, y, shift);
        wide_int clearance = radii.mask ? wide_clearance(substep, wide_load_float(radii.values + first + i))
                                        : wide_splat((uint32_t)bp_walls_clearance(substep, radii.values->real));
        // Points wrap, so they cannot measure a long shift.
        wide_int blocked = wide_blocked(&walls, x, y, clearance) |
                           wide_outside(across + allowance, wide_splat(0), wide_splat(2 * allowance)) |
                           wide_outside(up + allowance, wide_splat(0), wide_splat(2 * allowance));
        if (rooms)
            blocked |= wide_out_of_room(point, wide_load(rooms + i));
        wide_int moved = wide_load(balls.pressed + i) & ((blocked >> 31) - 1);
        left |= (uint64_t)wide_signs(wide_load(balls.pressed + i) & blocked) << i;
        top = wide_max(top, wide_float_bits(vx * vx + vy * vy) & moved);
        farthest = wide_point_farthest(farthest, wide_point_subtract(point, wide_load(anchors + i)) & moved);
        store_where(moved, xs + i, x);
        store_where(moved, ys + i, y);
        store_where(moved, vxs + i, wide_float_bits(vx));
        store_where(moved, vys + i, wide_float_bits(vy));
        store_where(moved, touched + i, wide_load(balls.touched + i));
    }
    bp_tally_raise(&worker->tally.outcome.maxima[BP_MAXIMUM_RESOLVED], (bp_word){wide_most(top)}.real);
    worker->drift[level] = higher(worker->drift[level], wide_point_most(farthest));
    return left;
}

#endif
