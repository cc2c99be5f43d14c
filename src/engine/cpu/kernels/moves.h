// Shifting a batch of balls: what bp_walls_move does for those whose way is clear, and bp_cpu_store notes of them.
#ifndef BP_ENGINE_CPU_KERNELS_MOVES_H
#define BP_ENGINE_CPU_KERNELS_MOVES_H

#include "engine/cpu/kernels/batch.h"
#include "engine/cpu/kernels/walls.h"

// Rounds to the nearest, as llrint does. A shift that is too large, or NaN, becomes one that leaves any box.
static inline int32_t round_shift(double shift)
{
    return (int32_t)((fabs(shift) < 0x1p30 ? shift : INT32_MAX) + 0x1.8p52 - 0x1.8p52);
}

// Moves a vector of balls, and returns a sign bit for each whose new place is not clear.
static inline wide_int move_balls(const bp_substep *substep, batch_balls *balls, int i, wide_float vx, wide_float vy)
{
    wide_int x = wide_load(balls->x + i) + wide_load(balls->shift_x + i);
    wide_int y = wide_load(balls->y + i) + wide_load(balls->shift_y + i);
    wide_store(balls->x + i, x);
    wide_store(balls->y + i, y);
    wide_store_float(balls->vx + i, vx);
    wide_store_float(balls->vy + i, vy);
    wide_walls walls = wide_walls_of(&substep->box);
    return wide_blocked(&walls, x, y, wide_clearance(substep, wide_load_float(balls->radius + i)));
}

// All ones in each lane whose slot is of the level.
static inline wide_int in_level(const bp_level *level, wide_int slot)
{
    return -(((slot - level->slots.last) & ~(slot - level->slots.first)) >> 31);
}

// Leaves to the rules each ball that has left its room.
static void keep_to_rooms(const bp_grid *grid, int count, const batch_balls *balls, uint32_t *handled)
{
    uint32_t rooms[BP_PAIRS];
    gather((bp_column){grid->rooms, SIZE_MAX}, balls->slot, count, rooms);
    const uint32_t allowance = (uint32_t)grid->least_allowance;
    for (int i = 0; i < count; i += LANES) {
        wide_int x = wide_load(balls->x + i);
        wide_int y = wide_load(balls->y + i);
        wide_int across = wide_load(balls->shift_x + i);
        wide_int up = wide_load(balls->shift_y + i);
        wide_int room = wide_load(rooms + i);
        // Points wrap, so a long shift may seem to end in the room.
        wide_int out = wide_outside(across + allowance, wide_splat(0), wide_splat(2 * allowance)) |
                       wide_outside(up + allowance, wide_splat(0), wide_splat(2 * allowance));
        for (const bp_level *level = grid->levels; level < grid->levels + grid->level_count; level++)
            out |= in_level(level, wide_load(balls->slot + i)) & wide_out_of_room(wide_point(x, y, level->shift), room);
        wide_store(handled + i, wide_load(handled + i) & ((out >> 31) - 1));
    }
}

// Floats that are not negative are in the same order as their bits.
static void note_balls(const bp_grid *grid, const uint32_t *handled, int count, const batch_balls *balls,
                       bp_worker *worker)
{
    const uint32_t allowance = (uint32_t)grid->least_allowance;
    wide_int top = {0};
    wide_int shift = {0};
    for (int i = 0; i < count; i += LANES) {
        wide_float vx = wide_load_float(balls->vx + i);
        wide_float vy = wide_load_float(balls->vy + i);
        top = wide_max(top, wide_float_bits(vx * vx + vy * vy) & wide_load(handled + i));
        wide_int either =
            wide_max(wide_load(balls->shift_x + i) + allowance, wide_load(balls->shift_y + i) + allowance);
        shift = wide_max(shift, either & wide_load(handled + i));
    }
    bp_tally_raise(&worker->tally.outcome.maxima[BP_MAXIMUM_RESOLVED], (bp_word){wide_most(top)}.real);
    worker->jumped |= wide_most(shift) > 2 * allowance;

    for (int number = 0; number < grid->level_count; number++) {
        const bp_level *level = &grid->levels[number];
        wide_int farthest = {0};
        for (int i = 0; i < count; i += LANES) {
            wide_int point = wide_point(wide_load(balls->x + i), wide_load(balls->y + i), level->shift);
            wide_int drift = wide_point_subtract(point, wide_load(balls->anchor + i));
            farthest = wide_point_farthest(farthest, drift & in_level(level, wide_load(balls->slot + i)) &
                                                         wide_load(handled + i));
        }
        worker->drift[number] = higher(worker->drift[number], wide_point_most(farthest));
    }
}

#endif
