// The flight kernels, which move balls through one substep under gravity. They do with SIMD the arithmetic that
// rules/flight.h defines, and pass to its scalar code each ball that may hit a side of the box or an obstacle.
//
// If the balls are in the grid's sorted order, the flight also writes their coarse positions (cpu/grid.h) for the
// broadphase, and measures how far they have moved since the sort (cpu/drift.h).
#ifndef BP_ENGINE_CPU_KERNELS_FLY_H
#define BP_ENGINE_CPU_KERNELS_FLY_H

#include "engine/cpu/drift.h"
#include "engine/cpu/kernels/walls.h"
#include "engine/rules/flight.h"

// The flags that select a variant of the loop. Each combination in use is compiled separately, without unused tests.
enum {
    SORTED = 1,    // the balls are in sorted order, so coarse positions and drift are kept
    OBSTACLES = 2, // clearance circles (cpu/clearance.h) are tested; only with SORTED
    PLAIN = 4      // no gravity, no count of moving balls, and one wall radius (bp_move_wall_radius) for all
};

// The balls that the vector loop has skipped.
typedef struct slot_list {
    uint32_t slots[64 + LANES];
    uint32_t count;
} slot_list;

// Returns velocities after a substep of gravity. Like bp_flight_along, it adds a dither in proportion to each
// velocity's leading bit, so that rounding has no bias.
static inline wide_float after_gravity(const bp_substep *substep, int axis, wide_float velocity)
{
    wide_int leading_bit = wide_float_bits(velocity) & BP_FLOAT_EXPONENT;
    return velocity + (substep->kick[axis] + wide_load_float(&leading_bit) * substep->kick_dither[axis]);
}

// Flies whole vectors of balls, and returns the slot at which it stopped. A ball that may hit a wall is left unchanged
// and added to `skipped`; the loop stops early if that list is nearly full.
ALWAYS_INLINE uint32_t fly_vectors(const bp_world *world, unsigned variant, int coarse_shift, bp_range slots,
                                   slot_list *skipped, uint32_t *drift, bp_tally *tally)
{
    const bp_store *store = &world->store;
    const bp_grid *grid = &world->cpu->grid;
    bp_word *xs = bp_store_positions(store, 0);
    bp_word *ys = bp_store_positions(store, 1);
    bp_word *vxs = bp_store_velocities(store, 0);
    bp_word *vys = bp_store_velocities(store, 1);
    bp_word *all_coarse = grid->coarse;
    const bp_word *coarse_at_sort = grid->coarse_at_sort;
    const bp_word *circles = grid->clearances;
    const uint8_t *candidate_counts = grid->candidate_counts;
    const bp_word *radii = store->columns[BP_COLUMN_RADIUS].values;
    const bp_column *ids = &store->columns[BP_COLUMN_ID_LOW];
    const bp_substep params = world->substep;
    const bool has_gravity = !(variant & PLAIN) && params.has_gravity;
    const bool counting = !(variant & PLAIN) && params.resting_speed_squared >= 0;
    const bool radii_differ = !(variant & PLAIN) && store->columns[BP_COLUMN_RADIUS].mask;
    // A sorted ball drifts less than the wrap margin of a periodic box, so a box with no sides needs no test.
    const bool testing_sides =
        !(variant & SORTED) || variant & OBSTACLES || !params.box.period[0] || !params.box.period[1];
    const wide_box box = wide_box_of(&params.box);
    const uint32_t wall_radius = (uint32_t)bp_move_wall_radius(&params, radii->real);
    wide_float top_speed_squared = {0};
    wide_int max_offsets = {0};

    size_t slot = slots.first;
    for (size_t end = slots.end; slot + LANES <= end; slot += LANES) {
        wide_float vx = wide_load_float(vxs + slot);
        wide_float vy = wide_load_float(vys + slot);
        wide_int x = wide_load(xs + slot) +
                     wide_round((has_gravity ? vx + params.half_kick[0] : vx) * params.float_duration + params.dither);
        wide_int y = wide_load(ys + slot) +
                     wide_round((has_gravity ? vy + params.half_kick[1] : vy) * params.float_duration + params.dither);
        vx = has_gravity ? after_gravity(&params, 0, vx) : vx;
        vy = has_gravity ? after_gravity(&params, 1, vy) : vy;
        wide_float speed_squared = vx * vx + vy * vy;
        wide_int coarse = wide_coarse(x, y, coarse_shift);
        wide_int unsafe = {0};
        if (testing_sides)
            unsafe = wide_outside_box(&box, x, y,
                                      radii_differ ? wide_wall_radius(&params, wide_load_float(radii + slot))
                                                   : wide_splat(wall_radius));
        if (variant & OBSTACLES)
            unsafe |= wide_outside_circle(coarse, wide_load(circles + slot));
        if (testing_sides && __builtin_expect(wide_signs(unsafe) != 0, 0)) {
            wide_int flown = (unsafe >> 31) - 1; // a mask of the lanes whose sign bit is clear
            x = wide_select(flown, x, wide_load(xs + slot));
            y = wide_select(flown, y, wide_load(ys + slot));
            vx = wide_select_float(flown, vx, wide_load_float(vxs + slot));
            vy = wide_select_float(flown, vy, wide_load_float(vys + slot));
            speed_squared = wide_select_float(flown, speed_squared, (wide_float){0});
            coarse = variant & SORTED ? wide_select(flown, coarse, wide_load(coarse_at_sort + slot)) : coarse;
            for (uint32_t lanes = wide_signs(unsafe); lanes; lanes &= lanes - 1)
                skipped->slots[skipped->count++] = (uint32_t)slot + (uint32_t)__builtin_ctz(lanes);
            __builtin_prefetch(ids->values + (slot & ids->mask)); // The scalar rules will read this column.
            // An `end` of 0 stops the loop after this vector, if another might overflow the list.
            end = skipped->count + LANES > sizeof skipped->slots / sizeof *skipped->slots ? 0 : end;
        }
        wide_store(xs + slot, x);
        wide_store(ys + slot, y);
        if (has_gravity) {
            wide_store_float(vxs + slot, vx);
            wide_store_float(vys + slot, vy);
        }
        top_speed_squared = wide_max_float(top_speed_squared, speed_squared);
        if (counting)
            // The difference is negative for a ball that is faster than the resting speed.
            tally->outcome.counts[BP_COUNT_MOVING] +=
                __builtin_popcount(wide_signs(wide_float_bits(params.resting_speed_squared - speed_squared)));
        if (variant & SORTED) {
            wide_store(all_coarse + slot, coarse);
            __builtin_prefetch(candidate_counts + slot); // The narrowphase will soon need these.
            max_offsets =
                wide_coarse_max_abs(max_offsets, wide_coarse_subtract(coarse, wide_load(coarse_at_sort + slot)));
        }
    }

    // Floats that are not negative are in the same order as their bits.
    bp_tally_keep_maximum(&tally->outcome.maxima[BP_MAXIMUM_FLIGHT_SPEED_SQUARED],
                          (bp_word){wide_max_lane(wide_float_bits(top_speed_squared))}.real);
    if (variant & SORTED && wide_coarse_max_half(max_offsets) > *drift)
        *drift = wide_coarse_max_half(max_offsets);
    return (uint32_t)slot;
}

// Flies one ball with the scalar rules. `level` and `drift` are NULL unless the balls are sorted.
static void fly_one(const bp_world *world, const bp_level *level, uint32_t slot, uint32_t *drift, bp_tally *tally)
{
    const bp_grid *grid = &world->cpu->grid;
    bp_body body = bp_store_get_body(&world->store, slot);
    bp_flight_move(&world->substep, &body, tally);
    bp_store_put_body(&world->store, slot, &body);
    if (!level)
        return;
    grid->coarse[slot].bits = bp_grid_coarse(body.position[0], body.position[1], level->coarse_shift);
    if (bp_substep_has_obstacles(&world->substep))
        bp_clearance_update(grid, slot, grid->coarse[slot].bits, false);
    uint32_t moved = bp_drift_between(grid->coarse[slot].bits, grid->coarse_at_sort[slot].bits);
    *drift = moved > *drift ? moved : *drift;
}

ALWAYS_INLINE void fly_slots(const bp_world *world, unsigned variant, const bp_level *level, bp_range slots,
                             uint32_t *drift, bp_tally *tally)
{
    // Only sorted balls have clearance circles, so among obstacles all others go to the scalar rules.
    while (slots.first + LANES <= slots.end && (variant & SORTED || !bp_substep_has_obstacles(&world->substep))) {
        slot_list skipped;
        skipped.count = 0;
        slots.first =
            fly_vectors(world, variant, variant & SORTED ? level->coarse_shift : 0, slots, &skipped, drift, tally);
        for (uint32_t i = 0; i < skipped.count; i++)
            fly_one(world, level, skipped.slots[i], drift, tally);
    }
    for (; slots.first < slots.end; slots.first++)
        fly_one(world, level, slots.first, drift, tally);
}

static void fly(const bp_world *world, bp_range slots, bp_tally *tally)
{
    fly_slots(world, 0, NULL, slots, NULL, tally);
}

static void fly_sorted(const bp_world *world, const bp_level *level, bp_range slots, uint32_t *drift, bp_tally *tally)
{
    bool one_wall_radius =
        (world->box.period[0] && world->box.period[1]) || !world->store.columns[BP_COLUMN_RADIUS].mask;
    bool plain = one_wall_radius && !world->substep.has_gravity && world->substep.resting_speed_squared < 0;
    if (bp_substep_has_obstacles(&world->substep) && plain)
        fly_slots(world, SORTED | OBSTACLES | PLAIN, level, slots, drift, tally);
    else if (bp_substep_has_obstacles(&world->substep))
        fly_slots(world, SORTED | OBSTACLES, level, slots, drift, tally);
    else if (plain)
        fly_slots(world, SORTED | PLAIN, level, slots, drift, tally);
    else
        fly_slots(world, SORTED, level, slots, drift, tally);
}

#endif
