// What rules/spring.h defines, in vectors: bp_spring_press for a batch of pairs, and bp_spring_apply for a run of
// slots.
#ifndef BP_ENGINE_CPU_KERNELS_SPRINGS_H
#define BP_ENGINE_CPU_KERNELS_SPRINGS_H

#include "engine/cpu/kernels/moves.h"
#include "engine/cpu/loads.h"

// The touches must have been renewed.
static void flag_springs(const bp_substep *substep, int count, batch *pairs)
{
    const bp_substep rules = *substep;
    INDEPENDENT
    for (int i = 0; i < count; i++)
        pairs->spring[i] =
            pairs->overlapping[i] & flag(bp_spring_holds(&rules, gap_of(&rules.box, pairs, i), pairs->depth[i],
                                                         pairs->first.touched[i], pairs->second.touched[i]));
}

// What a batch of springs does to their first balls, or to their second.
typedef struct batch_loads {
    double move_x[BP_PAIRS], move_y[BP_PAIRS], shift_x[BP_PAIRS], shift_y[BP_PAIRS];
} batch_loads;

static inline void set_load(batch_loads *loads, int i, uint32_t spring, bp_vector move, bp_vector shift)
{
    loads->move_x[i] = rint(spring ? move.x : 0);
    loads->move_y[i] = rint(spring ? move.y : 0);
    loads->shift_x[i] = spring ? shift.x : 0;
    loads->shift_y[i] = spring ? shift.y : 0;
}

static void add_loads(const bp_grid *grid, int count, const uint32_t *slots, const uint32_t *flags,
                      const batch_loads *more)
{
    bp_load *loads = grid->loads;
    bool *pressed = grid->pressed;
    for (int i = 0; i < count; i++) {
        size_t slot = slots[i];
        bp_load_add(&loads[slot], bp_load_of_whole((bp_vector){more->move_x[i], more->move_y[i]},
                                                   (bp_vector){more->shift_x[i], more->shift_y[i]}));
        if (flags[i])
            pressed[slot] = true;
    }
}

// Loads the springs, and returns a bit for each.
static uint64_t press(const bp_world *world, int count, batch *pairs, bp_worker *worker)
{
    renew_touches(&world->substep, count, &pairs->first);
    renew_touches(&world->substep, count, &pairs->second);
    flag_springs(&world->substep, count, pairs);
    uint64_t which = collect_flags(pairs->spring, count);
    if (!which)
        return 0;

    const bp_substep rules = world->substep;
    _Alignas(64) batch_loads loads[2];
    _Alignas(64) double power[BP_PAIRS];
    _Alignas(64) double energy[BP_PAIRS];
    INDEPENDENT
    for (int i = 0; i < count; i++) {
        bp_spring spring = bp_spring_work_out(&rules, gap_of(&rules.box, pairs, i), relative_velocity(pairs, i),
                                              (bp_vector){pairs->first.radius[i], pairs->second.radius[i]},
                                              (bp_vector){pairs->first.mass[i], pairs->second.mass[i]});
        set_load(&loads[0], i, pairs->spring[i], spring.moves.first, spring.shifts.first);
        set_load(&loads[1], i, pairs->spring[i], spring.moves.second, spring.shifts.second);
        pairs->virial[i] = spring.virial;
        power[i] = spring.power;
        energy[i] = spring.energy;
    }

    add_loads(&world->cpu->grid, count, pairs->first.slot, pairs->spring, &loads[0]);
    add_loads(&world->cpu->grid, count, pairs->second.slot, pairs->spring, &loads[1]);
    worker->pressing = true;

    bp_tally *tally = &worker->tally;
    tally->outcome.counts[BP_COUNT_SPRINGS] += __builtin_popcountll(which);
    note_depths(pairs, pairs->spring, count, &tally->outcome.counts[BP_COUNT_SPRING_DEPTH],
                &tally->outcome.tops[BP_TOP_SPRING_DEPTH]);
    sum_flagged(tally, BP_SUM_VIRIAL, pairs->virial, pairs->spring, count);
    sum_flagged(tally, BP_SUM_SPRING_POWER, power, pairs->spring, count);
    sum_flagged(tally, BP_SUM_SPRING_ENERGY, energy, pairs->spring, count);
    return which;
}

static inline void copy_in(const bp_column *column, uint32_t first, int count, void *values)
{
    if (column->mask)
        memcpy(values, column->values + first, (size_t)count * sizeof(bp_word));
    else
        gather(*column, NULL, count, values);
}

static inline void copy_out(const bp_column *column, uint32_t first, int count, const uint32_t *flags,
                            const void *values)
{
    bp_word *words = column->values + first;
    for (int i = 0; i < count; i += LANES)
        wide_store(words + i,
                   wide_choose(wide_load(flags + i), wide_load((const bp_word *)values + i), wide_load(words + i)));
}

static uint64_t move_pressed(const bp_world *world, uint32_t first, bp_worker *worker)
{
    enum { COUNT = BP_PAIRS };
    const bp_substep *substep = &world->substep;
    const bp_grid *grid = &world->cpu->grid;
    const bp_column *columns = world->store.columns;
    _Alignas(64) batch_balls balls;
    _Alignas(64) uint32_t handled[COUNT];
    for (int i = 0; i < COUNT; i++) {
        balls.slot[i] = first + (uint32_t)i;
        handled[i] = flag(grid->pressed[first + (size_t)i]);
    }
    uint64_t pressed = collect_flags(handled, COUNT);

    copy_in(&columns[BP_FIELD_X], first, COUNT, balls.x);
    copy_in(&columns[BP_FIELD_Y], first, COUNT, balls.y);
    copy_in(&columns[BP_FIELD_VX], first, COUNT, balls.vx);
    copy_in(&columns[BP_FIELD_VY], first, COUNT, balls.vy);
    copy_in(&columns[BP_FIELD_RADIUS], first, COUNT, balls.radius);
    copy_in(&columns[BP_FIELD_TOUCHED], first, COUNT, balls.touched);
    memcpy(balls.anchor, grid->anchors + first, sizeof balls.anchor);
    renew_touches(substep, COUNT, &balls);

    const bp_load *loads = grid->loads + first;
    _Alignas(64) bp_vector moves[COUNT];
    for (int i = 0; i < COUNT; i++)
        moves[i] = bp_load_move(loads[i]);
    const double span = substep->span;
    INDEPENDENT
    for (int i = 0; i < COUNT; i++) {
        balls.vx[i] = bp_spring_kick(balls.vx[i], moves[i].x, span);
        balls.vy[i] = bp_spring_kick(balls.vy[i], moves[i].y, span);
        balls.shift_x[i] = round_shift(bp_spring_shift(moves[i].x, loads[i].shift_x));
        balls.shift_y[i] = round_shift(bp_spring_shift(moves[i].y, loads[i].shift_y));
    }
    for (int i = 0; i < COUNT; i += LANES) {
        wide_int outside = move_balls(substep, &balls, i, wide_load_float(balls.vx + i), wide_load_float(balls.vy + i));
        wide_store(handled + i, wide_load(handled + i) & ((outside >> 31) - 1));
    }
    if (substep->lines.cells[0])
        keep_to_rooms(grid, COUNT, &balls, handled);
    note_balls(grid, handled, COUNT, &balls, worker);

    copy_out(&columns[BP_FIELD_X], first, COUNT, handled, balls.x);
    copy_out(&columns[BP_FIELD_Y], first, COUNT, handled, balls.y);
    copy_out(&columns[BP_FIELD_VX], first, COUNT, handled, balls.vx);
    copy_out(&columns[BP_FIELD_VY], first, COUNT, handled, balls.vy);
    copy_out(&columns[BP_FIELD_TOUCHED], first, COUNT, handled, balls.touched);
    return pressed & ~collect_flags(handled, COUNT);
}

#endif
