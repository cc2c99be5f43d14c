// Resolves a batch of contacts that share no ball. It takes the usual case, a fresh overlap that ends clear of the
// walls, and leaves any other untouched for pair.c. The balls are copied into arrays, collision.h is applied in a loop
// that the compiler vectorises, and they are copied back.
#ifndef BP_ENGINE_KERNELS_COLLIDE_H
#define BP_ENGINE_KERNELS_COLLIDE_H

#include "engine/collision.h"
#include "engine/kernels.h"
#include "engine/simd/wide.h"

// Indexed by [ball of the pair][axis][contact].
typedef struct batch {
    int32_t position[2][2][BP_PAIRS];
    float velocity[2][2][BP_PAIRS];
    float radius[2][BP_PAIRS], mass[2][BP_PAIRS];
    uint32_t touched[2][BP_PAIRS];
    double virial[BP_PAIRS];
    int32_t left[BP_PAIRS];
} batch;

static inline void gather(const bp_column *column, const bp_contact *contacts, size_t count, void *firsts,
                          void *seconds)
{
    const bp_word *values = column->values;
    if (!column->mask) {
        for (size_t i = 0; i < count; i += LANES) {
            wide_store((bp_word *)firsts + i, wide_splat(values->bits));
            wide_store((bp_word *)seconds + i, wide_splat(values->bits));
        }
        return;
    }
    for (size_t i = 0; i < count; i++) {
        memcpy((bp_word *)firsts + i, values + contacts[i].first, sizeof *values);
        memcpy((bp_word *)seconds + i, values + contacts[i].second, sizeof *values);
    }
}

// Rounds to the nearest, as llrint does. Anything too large to be a shift, NaN included, becomes one that leaves the
// box.
static inline int32_t round_shift(double shift)
{
    double high = shift < 0x1p31 - 1 ? shift : 0x1p31 - 1;
    double kept = high > 1 - 0x1p31 ? high : 1 - 0x1p31;
    return (int32_t)(kept + 0x1.8p52 - 0x1.8p52);
}

static inline int32_t larger(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static inline int32_t float_order(float value)
{
    int32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

// `count` is a multiple of LANES, and the first `real` contacts count. Returns the farthest shift.
ALWAYS_INLINE int32_t collide_batch(const bp_substep *substep, batch *restrict pairs, int count, int real,
                                    bool swapping, bp_outcome *found, bp_outcome *outcome)
{
    const bp_box box = substep->box;
    const double span = substep->span;
    const double restitution = substep->physics.restitution;
    const int32_t lossy = restitution < 1 && !swapping;
    const uint32_t stamp = substep->stamp;
    const float wall_scale = box.periodic ? 0 : substep->wall_scale;
    const int32_t half[2] = {box.periodic ? box.size[0] / 2 : INT32_MAX, box.periodic ? box.size[1] / 2 : INT32_MAX};
    int32_t collisions = 0, crowded = 0, depths = 0, deepest = 0, top = 0, farthest = 0; // NOLINT: one kind
    for (int i = 0; i < count; i++) {
        int32_t apart[2];
        for (int axis = 0; axis < 2; axis++) {
            int32_t stored = pairs->position[1][axis][i] - pairs->position[0][axis][i];
            apart[axis] =
                stored + (stored < -half[axis] ? box.size[axis] : 0) - (stored > half[axis] ? box.size[axis] : 0);
        }
        bp_gap gap =
            bp_collision_gap((bp_vector){apart[0], apart[1]}, pairs->radius[0][i], pairs->radius[1][i], box.scale);
        float depth = bp_collision_depth(gap, pairs->radius[0][i], pairs->radius[1][i], (float)box.scale);
        bp_vector relative = bp_minus((bp_vector){pairs->velocity[1][0][i], pairs->velocity[1][1][i]},
                                      (bp_vector){pairs->velocity[0][0][i], pairs->velocity[0][1][i]});
        double since = bp_collision_since(gap, relative);
        bp_vector normal = bp_minus(gap.apart, bp_scaled(relative, since));
        int32_t spared = lossy & bp_substep_is_recent(stamp, pairs->touched[0][i]) &
                         bp_substep_is_recent(stamp, pairs->touched[1][i]);
        bp_changes changes = swapping ? bp_collision_swap(relative)
                                      : bp_collision_bounce(normal, relative, pairs->mass[0][i], pairs->mass[1][i],
                                                            spared ? 1 : restitution);

        const double change[2][2] = {{changes.first.x, changes.first.y}, {changes.second.x, changes.second.y}};
        int32_t overlapping = (i < real) & (gap.excess > 0);
        int32_t usual = overlapping & bp_collision_is_fresh(since, span) & (depth < 1);
        int32_t position[2][2], shifted = 0; // NOLINT
        float velocity[2][2];
        for (int ball = 0; ball < 2; ball++)
            for (int axis = 0; axis < 2; axis++) {
                int32_t edge = (int32_t)(pairs->radius[ball][i] * wall_scale) + 1;
                int32_t shift = round_shift(change[ball][axis] * since);
                position[ball][axis] = (int32_t)((uint32_t)pairs->position[ball][axis][i] + (uint32_t)shift);
                velocity[ball][axis] = swapping ? pairs->velocity[!ball][axis][i]
                                                : pairs->velocity[ball][axis][i] + (float)change[ball][axis];
                usual &= (position[ball][axis] >= edge) & (position[ball][axis] <= box.size[axis] - edge);
                shifted = larger(shifted, larger(shift, -shift));
            }

        for (int ball = 0; ball < 2; ball++) {
            top = larger(top, -usual & float_order(velocity[ball][0] * velocity[ball][0] +
                                                   velocity[ball][1] * velocity[ball][1]));
            pairs->touched[ball][i] = usual ? stamp : pairs->touched[ball][i];
            for (int axis = 0; axis < 2; axis++) {
                pairs->position[ball][axis][i] = usual ? position[ball][axis] : pairs->position[ball][axis][i];
                pairs->velocity[ball][axis][i] = usual ? velocity[ball][axis] : pairs->velocity[ball][axis][i];
            }
        }
        double virial = bp_collision_virial(normal, changes, pairs->mass[0][i], pairs->mass[1][i]);
        pairs->virial[i] = usual ? virial : 0;
        pairs->left[i] = overlapping & !usual;
        collisions += usual;
        crowded += usual & spared;
        depths += (int32_t)((usual ? depth : 0) * BP_DEPTH_ONE);
        deepest = larger(deepest, -usual & float_order(depth));
        farthest = larger(farthest, -usual & shifted);
    }
    outcome->collisions += collisions;
    outcome->crowded_collisions += crowded;
    bp_tally_raise(&outcome->top_resolved, (bp_word){.fixed = top}.real);
    if (found) {
        found->found += collisions;
        found->overlaps += collisions;
        found->depth += depths;
        bp_tally_raise(&found->deepest, (bp_word){.fixed = deepest}.real);
    }
    return farthest;
}

static bp_collided collide(const bp_substep *substep, const bp_contact *contacts, size_t count, bool finding,
                           bp_tally *tally)
{
    const bp_column *columns = substep->store->columns;
    bp_word *const positions[2] = {columns[BP_FIELD_X].values, columns[BP_FIELD_Y].values};
    bp_word *const velocities[2] = {columns[BP_FIELD_VX].values, columns[BP_FIELD_VY].values};
    _Alignas(64) batch pairs;
    bp_contact padded[BP_PAIRS];
    size_t whole = (count + LANES - 1) / LANES * LANES;
    memcpy(padded, contacts, count * sizeof *contacts);
    for (size_t i = count; i < whole; i++)
        padded[i] = contacts[0];

    for (size_t i = 0; i < whole; i++) {
        const uint32_t slots[2] = {padded[i].first, padded[i].second};
        for (int ball = 0; ball < 2; ball++)
            for (int axis = 0; axis < 2; axis++) {
                pairs.position[ball][axis][i] = positions[axis][slots[ball]].fixed;
                pairs.velocity[ball][axis][i] = velocities[axis][slots[ball]].real;
            }
    }
    gather(&columns[BP_FIELD_RADIUS], padded, whole, pairs.radius[0], pairs.radius[1]);
    gather(&columns[BP_FIELD_MASS], padded, whole, pairs.mass[0], pairs.mass[1]);
    gather(&columns[BP_FIELD_TOUCHED], padded, whole, pairs.touched[0], pairs.touched[1]);

    bp_outcome *found = finding ? &tally->outcome : NULL;
    bp_collided result = {0};
    result.shift = substep->physics.mode == BP_MODE_SWAP
                       ? collide_batch(substep, &pairs, (int)whole, (int)count, true, found, &tally->outcome)
                       : collide_batch(substep, &pairs, (int)whole, (int)count, false, found, &tally->outcome);

    bp_word *touched = substep->touching ? columns[BP_FIELD_TOUCHED].values : NULL;
    for (size_t i = 0; i < count; i++) {
        const uint32_t slots[2] = {padded[i].first, padded[i].second};
        for (int ball = 0; ball < 2; ball++) {
            for (int axis = 0; axis < 2; axis++) {
                positions[axis][slots[ball]].fixed = pairs.position[ball][axis][i];
                velocities[axis][slots[ball]].real = pairs.velocity[ball][axis][i];
            }
            if (touched)
                touched[slots[ball]].bits = pairs.touched[ball][i];
        }
        result.left |= (uint64_t)pairs.left[i] << i;
    }
    bp_sum_add_all(&tally->virial, pairs.virial, count);
    return result;
}

#endif
