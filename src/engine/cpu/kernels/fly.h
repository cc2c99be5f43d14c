// Flight does in vectors what rules/flight.h defines, and leaves to that file each ball whose way may not be clear.
// While the balls are sorted it also keeps their points, and measures how far they have drifted from their anchors.
#ifndef BP_ENGINE_CPU_KERNELS_FLY_H
#define BP_ENGINE_CPU_KERNELS_FLY_H

#include "engine/cpu/kernels/walls.h"
#include "engine/rules/flight.h"

// What a flight has to mind. Each combination that is used is compiled on its own.
enum {
    SORTED = 1,
    OBSTRUCTED = 2, // only with SORTED
    PLAIN = 4       // no gravity, no counting, and one clearance for all
};

typedef struct stragglers {
    uint32_t slots[64 + LANES];
    uint32_t count;
} stragglers;

static inline wide_float kicked(const bp_substep *substep, int axis, wide_float velocity)
{
    wide_int leading = wide_float_bits(velocity) & BP_FLOAT_EXPONENT;
    return velocity + (substep->kick[axis] + wide_load_float(&leading) * substep->kick_dither[axis]);
}

// Flies whole vectors until it has no room to list more stragglers, which it leaves as they were. Returns where it
// stopped.
ALWAYS_INLINE uint32_t fly_vectors(const bp_world *world, unsigned kind, int shift, bp_span slots, stragglers *left,
                                   uint32_t *drift, bp_tally *tally)
{
    const bp_store *store = &world->store;
    const bp_grid *grid = &world->cpu->grid;
    bp_word *xs = bp_store_positions(store, 0);
    bp_word *ys = bp_store_positions(store, 1);
    bp_word *vxs = bp_store_velocities(store, 0);
    bp_word *vys = bp_store_velocities(store, 1);
    bp_word *points = grid->points;
    const bp_word *anchors = grid->anchors;
    const bp_word *rooms = grid->rooms;
    const uint8_t *candidates = grid->candidates;
    const bp_word *radii = store->columns[BP_COLUMN_RADIUS].values;
    const bp_column *ids = &store->columns[BP_COLUMN_ID_LOW];
    const bp_substep rules = world->substep;
    const bool falling = !(kind & PLAIN) && rules.falling;
    const bool counting = !(kind & PLAIN) && rules.resting_speed_squared >= 0;
    const bool varied = !(kind & PLAIN) && store->columns[BP_COLUMN_RADIUS].mask;
    // Sorted balls drift less than a periodic box's leeway.
    const bool bounded = !(kind & SORTED) || kind & OBSTRUCTED || !rules.box.period[0] || !rules.box.period[1];
    const wide_walls walls = wide_walls_of(&rules.box);
    const uint32_t clearance = (uint32_t)bp_walls_clearance(&rules, radii->real);
    wide_float top = {0};
    wide_int farthest = {0};

    size_t slot = slots.first;
    for (size_t last = slots.last; slot + LANES <= last; slot += LANES) {
        wide_float vx = wide_load_float(vxs + slot);
        wide_float vy = wide_load_float(vys + slot);
        wide_int x =
            wide_load(xs + slot) + wide_round((falling ? vx + rules.half_kick[0] : vx) * rules.stride + rules.dither);
        wide_int y =
            wide_load(ys + slot) + wide_round((falling ? vy + rules.half_kick[1] : vy) * rules.stride + rules.dither);
        vx = falling ? kicked(&rules, 0, vx) : vx;
        vy = falling ? kicked(&rules, 1, vy) : vy;
        wide_float speed_squared = vx * vx + vy * vy;
        wide_int point = wide_point(x, y, shift);
        wide_int blocked = {0};
        if (bounded)
            blocked = wide_blocked(
                &walls, x, y, varied ? wide_clearance(&rules, wide_load_float(radii + slot)) : wide_splat(clearance));
        if (kind & OBSTRUCTED)
            blocked |= wide_out_of_room(point, wide_load(rooms + slot));
        if (bounded && __builtin_expect(wide_signs(blocked) != 0, 0)) {
            wide_int flown = (blocked >> 31) - 1;
            x = wide_choose(flown, x, wide_load(xs + slot));
            y = wide_choose(flown, y, wide_load(ys + slot));
            vx = wide_choose_float(flown, vx, wide_load_float(vxs + slot));
            vy = wide_choose_float(flown, vy, wide_load_float(vys + slot));
            speed_squared = wide_choose_float(flown, speed_squared, (wide_float){0});
            point = kind & SORTED ? wide_choose(flown, point, wide_load(anchors + slot)) : point;
            for (uint32_t lanes = wide_signs(blocked); lanes; lanes &= lanes - 1)
                left->slots[left->count++] = (uint32_t)slot + (uint32_t)__builtin_ctz(lanes);
            __builtin_prefetch(ids->values + (slot & ids->mask)); // which nothing else in a flight reads
            last = left->count + LANES > sizeof left->slots / sizeof *left->slots ? 0 : last;
        }
        wide_store(xs + slot, x);
        wide_store(ys + slot, y);
        if (falling) {
            wide_store_float(vxs + slot, vx);
            wide_store_float(vys + slot, vy);
        }
        top = wide_max_float(top, speed_squared);
        if (counting)
            tally->outcome.counts[BP_COUNT_MOVING] +=
                __builtin_popcount(wide_signs(wide_float_bits(rules.resting_speed_squared - speed_squared)));
        if (kind & SORTED) {
            wide_store(points + slot, point);
            __builtin_prefetch(candidates + slot); // which the sweep will soon touch here and there
            farthest = wide_point_farthest(farthest, wide_point_subtract(point, wide_load(anchors + slot)));
        }
    }

    // Floats that are not negative are in the same order as their bits.
    bp_tally_raise(&tally->outcome.maxima[BP_MAXIMUM_FLOWN], (bp_word){wide_most(wide_float_bits(top))}.real);
    if (kind & SORTED && wide_point_most(farthest) > *drift)
        *drift = wide_point_most(farthest);
    return (uint32_t)slot;
}

// `level` and `drift` are NULL unless the balls are sorted.
static void fly_singly(const bp_world *world, const bp_level *level, uint32_t slot, uint32_t *drift, bp_tally *tally)
{
    const bp_grid *grid = &world->cpu->grid;
    bp_body body = bp_store_get_body(&world->store, slot);
    bp_flight_move(&world->substep, &body, tally);
    bp_store_put_body(&world->store, slot, &body);
    if (!level)
        return;
    grid->points[slot].bits = bp_grid_point(body.position[0], body.position[1], level->shift);
    if (world->substep.lines.cells[0])
        bp_grid_check_room(grid, slot, grid->points[slot].bits, false);
    uint32_t moved = bp_grid_drift(grid->points[slot].bits, grid->anchors[slot].bits);
    *drift = moved > *drift ? moved : *drift;
}

ALWAYS_INLINE void fly_slots(const bp_world *world, unsigned kind, const bp_level *level, bp_span slots,
                             uint32_t *drift, bp_tally *tally)
{
    // With neither an order nor rooms, any ball may be near a line.
    while (slots.first + LANES <= slots.last && (kind & SORTED || !world->substep.lines.cells[0])) {
        stragglers left;
        left.count = 0;
        slots.first = fly_vectors(world, kind, kind & SORTED ? level->shift : 0, slots, &left, drift, tally);
        for (uint32_t i = 0; i < left.count; i++)
            fly_singly(world, level, left.slots[i], drift, tally);
    }
    for (; slots.first < slots.last; slots.first++)
        fly_singly(world, level, slots.first, drift, tally);
}

static void fly(const bp_world *world, bp_span slots, bp_tally *tally)
{
    fly_slots(world, 0, NULL, slots, NULL, tally);
}

static void fly_sorted(const bp_world *world, const bp_level *level, bp_span slots, uint32_t *drift, bp_tally *tally)
{
    bool one_clearance = (world->box.period[0] && world->box.period[1]) || !world->store.columns[BP_COLUMN_RADIUS].mask;
    bool plain = one_clearance && !world->substep.falling && world->substep.resting_speed_squared < 0;
    if (world->substep.lines.cells[0] && plain)
        fly_slots(world, SORTED | OBSTRUCTED | PLAIN, level, slots, drift, tally);
    else if (world->substep.lines.cells[0])
        fly_slots(world, SORTED | OBSTRUCTED, level, slots, drift, tally);
    else if (plain)
        fly_slots(world, SORTED | PLAIN, level, slots, drift, tally);
    else
        fly_slots(world, SORTED, level, slots, drift, tally);
}

#endif
