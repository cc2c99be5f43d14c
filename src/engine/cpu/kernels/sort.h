// The simple loops over all balls that a sort (cpu/sort.c) needs. They are plain C that the compiler vectorises, and
// are kernels only so that they are compiled for each instruction set.
#ifndef BP_ENGINE_CPU_KERNELS_SORT_H
#define BP_ENGINE_CPU_KERNELS_SORT_H

#include "engine/cpu/kernels.h"

// Brings balls back into a periodic box, and updates their counts of crossings if the world keeps those. One period at
// most is added or taken away, since a stored position is never a whole period outside. The pointers are not to
// bp_word, because gcc 12 vectorises no loop that updates a union in place.
static void wrap(const bp_world *world, bp_range slots)
{
    for (int axis = 0; axis < 2; axis++) {
        const int32_t period = world->box.period[axis];
        const bp_column *column = &world->store.columns[BP_COLUMN_IMAGE_X + axis];
        int32_t *positions = (int32_t *)bp_store_positions(&world->store, axis);
        uint32_t *image_counts = column->mask ? (uint32_t *)column->values : NULL;
        for (size_t slot = slots.first; period && image_counts && slot < slots.end; slot++)
            image_counts[slot] += (uint32_t)((positions[slot] >= period) - (positions[slot] < 0));
        for (size_t slot = slots.first; period && slot < slots.end; slot++)
            positions[slot] += (positions[slot] < 0 ? period : 0) - (positions[slot] >= period ? period : 0);
    }
}

static void extend_interval(const bp_word *values, size_t count, int32_t *low, int32_t *high)
{
    int32_t least = *low;
    int32_t greatest = *high;
    for (size_t i = 0; i < count; i++) {
        least = values[i].fixed < least ? values[i].fixed : least;
        greatest = values[i].fixed > greatest ? values[i].fixed : greatest;
    }
    *low = least;
    *high = greatest;
}

// Counts the radii in the size class whose smallest float has the bits `class_start`, and finds their extremes.
static bp_radius_stats count_class(const bp_word *radii, size_t count, uint32_t class_start)
{
    uint32_t members = 0;
    uint32_t lowest = UINT32_MAX; // an offset from class_start; those of smaller classes wrap round to huge values
    uint32_t highest = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t offset = radii[i].bits - class_start;
        uint32_t member = offset >> BP_CLASS_BITS == 0;
        members += member;
        lowest = offset < lowest ? offset : lowest;
        highest = (offset & -member) > highest ? offset & -member : highest; // -member is all ones or 0.
    }
    if (members == 0)
        return (bp_radius_stats){0, INFINITY, 0};
    return (bp_radius_stats){members, (bp_word){class_start + lowest}.real, (bp_word){class_start + highest}.real};
}

// This kernel and the next copy what they need of the level, so that the compiler can see that no store changes it.
static void cells_at(const bp_level *level, const bp_word *positions, size_t count, bp_word *cells)
{
    const bp_level copy = {.inverse_height = level->inverse_height};
    for (size_t i = 0; i < count; i++)
        cells[i].bits = bp_grid_cell_at(&copy, positions[i].bits);
}

static void rows_at(const bp_level *level, const bp_word *positions, size_t count, uint32_t base, bp_word *rows)
{
    const bp_level copy = {.inverse_height = level->inverse_height, .last_row = level->last_row};
    for (size_t i = 0; i < count; i++)
        rows[i].bits = base + bp_grid_row_at(&copy, positions[i].bits);
}

// Sets the coarse positions (cpu/grid.h) of balls that have just been sorted, and their coarse radii if radii differ.
static void set_coarse(const bp_world *world, const bp_level *level, bp_range slots)
{
    const bp_grid *grid = &world->cpu->grid;
    const bp_word *restrict x = bp_store_positions(&world->store, 0);
    const bp_word *restrict y = bp_store_positions(&world->store, 1);
    bp_word *restrict coarse = grid->coarse;
    bp_word *restrict coarse_at_sort = grid->coarse_at_sort;
    const int coarse_shift = level->coarse_shift;
    for (size_t slot = slots.first; slot < slots.end; slot++)
        coarse_at_sort[slot].bits = coarse[slot].bits = bp_grid_coarse(x[slot].fixed, y[slot].fixed, coarse_shift);
    if (!level->mixed)
        return;
    const bp_word *restrict radii = world->store.columns[BP_COLUMN_RADIUS].values;
    bp_word *restrict coarse_radii = grid->coarse_radii;
    const float scale = (float)world->box.scale / (float)(1 << coarse_shift);
    const float padding = level->padding + 1; // The 1 makes up for truncating.
    for (size_t slot = slots.first; slot < slots.end; slot++)
        coarse_radii[slot].fixed = (int32_t)(radii[slot].real * scale + padding);
}

#endif
