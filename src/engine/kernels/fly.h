// Flight does in vectors what flight.c defines, and hands a whole vector to that file when any of its balls leaves the
// box. While the balls are sorted it also keeps their points, and measures how far they have drifted from their
// anchors.
#ifndef BP_ENGINE_KERNELS_FLY_H
#define BP_ENGINE_KERNELS_FLY_H

#include "engine/flight.h"
#include "engine/kernels.h"
#include "engine/simd/wide.h"

static inline wide_int wide_point(wide_int x, wide_int y, int shift)
{
    return (x >> shift & 0xffffU) | (y << (16 - shift) & 0xffff0000U);
}

static void fly_singly(const bp_substep *substep, bp_span slots, bool wrap, bp_tally *tally)
{
    for (uint32_t slot = slots.first; slot < slots.last; slot++)
        bp_flight_move(substep, slot, wrap, tally);
}

// Flies whole vectors up to the first with a ball that leaves the box, and returns where it stopped. Given a grid, it
// also keeps the points.
ALWAYS_INLINE uint32_t fly_freely(const bp_substep *substep, const bp_grid *grid, int shift, bp_span slots,
                                  uint32_t *drift, bp_tally *tally)
{
    const bp_store *store = substep->store;
    bp_word *xs = bp_store_positions(store, 0);
    bp_word *ys = bp_store_positions(store, 1);
    bp_word *vxs = bp_store_velocities(store, 0);
    bp_word *vys = bp_store_velocities(store, 1);
    bp_word *points = grid ? grid->points : NULL;
    const bp_word *anchors = grid ? grid->anchors : NULL;
    const bool periodic = substep->box.periodic;
    const bool falling = substep->falling;
    const bp_word *radii =
        store->columns[BP_FIELD_RADIUS].mask && !periodic ? store->columns[BP_FIELD_RADIUS].values : NULL;
    const float stride = substep->stride;
    const float dither = substep->dither;
    const uint32_t width = (uint32_t)substep->box.size[0] - periodic;
    const uint32_t height = (uint32_t)substep->box.size[1] - periodic;
    wide_int edge = wide_splat(periodic ? 0 : (uint32_t)bp_flight_clearance(substep, bp_store_radius(store, 0)));
    wide_float top = {0};
    wide_int farthest = {0};

    uint32_t slot = slots.first;
    for (; slot + LANES <= slots.last; slot += LANES) {
        wide_float vx = wide_load_float(vxs + slot);
        wide_float vy = wide_load_float(vys + slot);
        wide_int x = wide_load(xs + slot) + wide_round((falling ? vx + substep->half_kick[0] : vx) * stride + dither);
        wide_int y = wide_load(ys + slot) + wide_round((falling ? vy + substep->half_kick[1] : vy) * stride + dither);
        if (radii)
            edge = wide_round(wide_load_float(radii + slot) * substep->wall_scale);
        if (!(grid && periodic) && wide_signs((x - edge) | (y - edge) | (width - edge - x) | (height - edge - y)))
            break;
        wide_store(xs + slot, x);
        wide_store(ys + slot, y);
        if (falling) {
            wide_store_float(vxs + slot, vx += substep->kick[0]);
            wide_store_float(vys + slot, vy += substep->kick[1]);
        }
        top = wide_max_float(top, vx * vx + vy * vy);
        if (grid) {
            wide_int point = wide_point(x, y, shift);
            wide_store(points + slot, point);
            farthest = wide_point_farthest(farthest, wide_point_subtract(point, wide_load(anchors + slot)));
        }
    }

    // Floats that are not negative are in the same order as their bits.
    bp_tally_raise(&tally->outcome.top_flown, (bp_word){.bits = ~wide_least(~wide_float_bits(top))}.real);
    if (grid) {
        uint32_t most = ~wide_least(wide_min(~farthest, ~(farthest << 16))) >> 16;
        *drift = most > *drift ? most : *drift;
    }
    return slot;
}

static inline bp_span next_vector(uint32_t first, uint32_t last)
{
    return (bp_span){first, first + LANES < last ? first + LANES : last};
}

static void fly(const bp_substep *substep, bp_span slots, bp_tally *tally)
{
    while (slots.first < slots.last) {
        bp_span awkward = next_vector(fly_freely(substep, NULL, 0, slots, NULL, tally), slots.last);
        fly_singly(substep, awkward, true, tally);
        slots.first = awkward.last;
    }
}

static void fly_sorted(const bp_substep *substep, const bp_grid *grid, const bp_level *level, bp_span slots,
                       uint32_t *drift, bp_tally *tally)
{
    const bp_word *x = bp_store_positions(substep->store, 0);
    const bp_word *y = bp_store_positions(substep->store, 1);
    if (!grid)
        __builtin_unreachable();
    while (slots.first < slots.last) {
        bp_span awkward = next_vector(fly_freely(substep, grid, level->shift, slots, drift, tally), slots.last);
        fly_singly(substep, awkward, false, tally);
        for (uint32_t slot = awkward.first; slot < awkward.last; slot++) {
            grid->points[slot].bits = bp_grid_point(x[slot].fixed, y[slot].fixed, level->shift);
            uint32_t moved = bp_grid_drift(grid->points[slot].bits, grid->anchors[slot].bits);
            *drift = moved > *drift ? moved : *drift;
        }
        slots.first = awkward.last;
    }
}

#endif
