// The sort's simple loops, which the compiler vectorises by itself.
#ifndef BP_ENGINE_CPU_KERNELS_NUMBER_H
#define BP_ENGINE_CPU_KERNELS_NUMBER_H

#include "engine/cpu/kernels.h"

// A stored position is never a whole period outside. gcc 12 vectorises no loop that updates a union in place, hence the
// plain pointers.
static void wrap(const bp_world *world, bp_span slots)
{
    for (int axis = 0; axis < 2; axis++) {
        const int32_t period = world->box.period[axis];
        const bp_column *column = &world->store.columns[BP_COLUMN_LAPS_X + axis];
        int32_t *positions = (int32_t *)bp_store_positions(&world->store, axis);
        uint32_t *laps = column->mask ? (uint32_t *)column->values : NULL;
        for (size_t slot = slots.first; period && laps && slot < slots.last; slot++)
            laps[slot] += (uint32_t)((positions[slot] >= period) - (positions[slot] < 0));
        for (size_t slot = slots.first; period && slot < slots.last; slot++)
            positions[slot] += (positions[slot] < 0 ? period : 0) - (positions[slot] >= period ? period : 0);
    }
}

static void bound(const bp_word *values, size_t count, int32_t *low, int32_t *high)
{
    int32_t least = *low;
    int32_t most = *high;
    for (size_t i = 0; i < count; i++) {
        least = values[i].fixed < least ? values[i].fixed : least;
        most = values[i].fixed > most ? values[i].fixed : most;
    }
    *low = least;
    *high = most;
}

static bp_size_class count_class(const bp_word *radii, size_t count, uint32_t least)
{
    uint32_t members = 0;
    uint32_t lowest = UINT32_MAX; // above `least`; the smaller classes wrap round to the top
    uint32_t highest = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t above = radii[i].bits - least;
        uint32_t member = above >> BP_CLASS_BITS == 0;
        members += member;
        lowest = above < lowest ? above : lowest;
        highest = (above & -member) > highest ? above & -member : highest;
    }
    if (members == 0)
        return (bp_size_class){0, INFINITY, 0};
    return (bp_size_class){members, (bp_word){least + lowest}.real, (bp_word){least + highest}.real};
}

static void number_cells(const bp_level *level, const bp_word *positions, size_t count, bp_word *cells)
{
    const bp_level copy = {.inverse = level->inverse};
    for (size_t i = 0; i < count; i++)
        cells[i].bits = bp_grid_cell(&copy, positions[i].bits);
}

static void number_rows(const bp_level *level, const bp_word *positions, size_t count, uint32_t base, bp_word *rows)
{
    const bp_level copy = {.inverse = level->inverse, .last_row = level->last_row};
    for (size_t i = 0; i < count; i++)
        rows[i].bits = base + bp_grid_row(&copy, positions[i].bits);
}

static void anchor(const bp_world *world, const bp_level *level, bp_span slots)
{
    const bp_grid *grid = &world->cpu->grid;
    const bp_word *restrict x = bp_store_positions(&world->store, 0);
    const bp_word *restrict y = bp_store_positions(&world->store, 1);
    bp_word *restrict points = grid->points;
    bp_word *restrict anchors = grid->anchors;
    const int shift = level->shift;
    for (size_t slot = slots.first; slot < slots.last; slot++)
        anchors[slot].bits = points[slot].bits = bp_grid_point(x[slot].fixed, y[slot].fixed, shift);
    if (!level->mixed)
        return;
    const bp_word *restrict radii = world->store.columns[BP_COLUMN_RADIUS].values;
    bp_word *restrict reaches = grid->reaches;
    const float scale = (float)world->box.scale / (float)(1 << shift);
    const float slack = level->slack + 1; // and one for truncating
    for (size_t slot = slots.first; slot < slots.last; slot++)
        reaches[slot].fixed = (int32_t)(radii[slot].real * scale + slack);
}

#endif
