// Flight does in vectors what rules/flight.h defines, and hands a whole vector to that file when any of its balls would
// not end in a clear place. While the balls are sorted it also keeps their points, and measures how far they have
// drifted from their anchors.
#ifndef BP_ENGINE_CPU_KERNELS_FLY_H
#define BP_ENGINE_CPU_KERNELS_FLY_H

#include "engine/cpu/kernels.h"
#include "engine/cpu/kernels/walls.h"
#include "engine/rules/flight.h"

static void fly_singly(const bp_world *world, bp_span slots, bp_tally *tally)
{
    for (uint32_t slot = slots.first; slot < slots.last; slot++) {
        bp_body body = bp_store_get_body(&world->store, slot);
        bp_flight_move(&world->substep, &body, tally);
        bp_store_put_body(&world->store, slot, &body);
    }
}

// Flies whole vectors up to the first with a ball that leaves the box, and returns where it stopped. With `sorted` it
// keeps the points. `plain` promises no gravity, and one clearance for all.
ALWAYS_INLINE uint32_t fly_freely(const bp_world *world, bool plain, bool sorted, int shift, bp_span slots,
                                  uint32_t *drift, bp_tally *tally)
{
    const bp_store *store = &world->store;
    const bp_grid *grid = &world->cpu->grid;
    bp_word *xs = bp_store_positions(store, 0);
    bp_word *ys = bp_store_positions(store, 1);
    bp_word *vxs = bp_store_velocities(store, 0);
    bp_word *vys = bp_store_velocities(store, 1);
    bp_word *points = sorted ? grid->points : NULL;
    const bp_word *anchors = sorted ? grid->anchors : NULL;
    const uint8_t *marks = sorted ? grid->marks : NULL;
    const bp_word *radii = store->columns[BP_FIELD_RADIUS].values;
    const bp_substep rules = world->substep;
    const bool falling = !plain && rules.falling;
    const bool varied = !plain && store->columns[BP_FIELD_RADIUS].mask;
    // Sorted balls drift less than a periodic box's leeway.
    const bool bounded = !(sorted && rules.box.period[0] && rules.box.period[1]);
    const wide_walls walls = wide_walls_of(&rules.box);
    const uint32_t clearance = (uint32_t)bp_walls_clearance(&rules, radii->real);
    wide_float top = {0};
    wide_int farthest = {0};

    size_t slot = slots.first;
    for (; slot + LANES <= slots.last; slot += LANES) {
        wide_float vx = wide_load_float(vxs + slot);
        wide_float vy = wide_load_float(vys + slot);
        wide_int x =
            wide_load(xs + slot) + wide_round((falling ? vx + rules.half_kick[0] : vx) * rules.stride + rules.dither);
        wide_int y =
            wide_load(ys + slot) + wide_round((falling ? vy + rules.half_kick[1] : vy) * rules.stride + rules.dither);
        wide_int edge = varied ? wide_clearance(&rules, wide_load_float(radii + slot)) : wide_splat(clearance);
        if (bounded && wide_signs(wide_blocked(&walls, x, y, edge)))
            break;
        wide_store(xs + slot, x);
        wide_store(ys + slot, y);
        if (falling) {
            wide_store_float(vxs + slot, vx += rules.kick[0]);
            wide_store_float(vys + slot, vy += rules.kick[1]);
        }
        top = wide_max_float(top, vx * vx + vy * vy);
        if (sorted) {
            wide_int point = wide_point(x, y, shift);
            wide_store(points + slot, point);
            __builtin_prefetch(marks + slot); // which the sweep will soon touch here and there
            farthest = wide_point_farthest(farthest, wide_point_subtract(point, wide_load(anchors + slot)));
        }
    }

    // Floats that are not negative are in the same order as their bits.
    bp_tally_raise(&tally->outcome.tops[BP_TOP_FLOWN], (bp_word){wide_most(wide_float_bits(top))}.real);
    if (sorted && wide_point_most(farthest) > *drift)
        *drift = wide_point_most(farthest);
    return (uint32_t)slot;
}

static inline bool is_plain(const bp_world *world)
{
    return !world->substep.falling &&
           ((world->box.period[0] && world->box.period[1]) || !world->store.columns[BP_FIELD_RADIUS].mask);
}

static inline bp_span next_vector(uint32_t first, uint32_t last)
{
    return (bp_span){first, first + LANES < last ? first + LANES : last};
}

static void fly(const bp_world *world, bp_span slots, bp_tally *tally)
{
    while (slots.first < slots.last) {
        bp_span awkward = next_vector(fly_freely(world, false, false, 0, slots, NULL, tally), slots.last);
        fly_singly(world, awkward, tally);
        slots.first = awkward.last;
    }
}

static void fly_sorted(const bp_world *world, const bp_level *level, bp_span slots, uint32_t *drift, bp_tally *tally)
{
    const bp_grid *grid = &world->cpu->grid;
    const bp_word *x = bp_store_positions(&world->store, 0);
    const bp_word *y = bp_store_positions(&world->store, 1);
    while (slots.first < slots.last) {
        uint32_t stop = is_plain(world) ? fly_freely(world, true, true, level->shift, slots, drift, tally)
                                        : fly_freely(world, false, true, level->shift, slots, drift, tally);
        bp_span awkward = next_vector(stop, slots.last);
        fly_singly(world, awkward, tally);
        for (uint32_t slot = awkward.first; slot < awkward.last; slot++) {
            grid->points[slot].bits = bp_grid_point(x[slot].fixed, y[slot].fixed, level->shift);
            uint32_t moved = bp_grid_drift(grid->points[slot].bits, grid->anchors[slot].bits);
            *drift = moved > *drift ? moved : *drift;
        }
        slots.first = awkward.last;
    }
}

#endif
