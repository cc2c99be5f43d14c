#include "engine/cpu/near.h"

static bp_span slots_between(const bp_grid *grid, const bp_level *level, double from, double to)
{
    return bp_grid_slots(grid, bp_grid_rows_between(grid, level, (int64_t)fmin(fmax(from, 0), INT32_MAX),
                                                    (int64_t)fmin(fmax(to, 0), INT32_MAX)));
}

static void visit_sorted(const bp_world *world, bp_span slots, bp_slots_visitor *visit, void *context)
{
    const bp_strays *strays = &world->cpu->grid.strays;
    size_t first = slots.first;
    size_t last = slots.last < world->store.count ? slots.last : world->store.count;
    for (size_t i = bp_strays_place(strays, slots.first); i < strays->count && strays->slots[i] < last; i++) {
        visit(context, first, strays->slots[i]);
        first = strays->slots[i] + 1;
    }
    if (first < last)
        visit(context, first, last);
}

void bp_near_visit(const bp_world *world, const double low[2], const double high[2], bp_slots_visitor *visit,
                   void *context)
{
    const bp_grid *grid = &world->cpu->grid;
    int across = 1 - grid->along;
    for (const bp_level *level = grid->levels; level < grid->levels + grid->level_count; level++) {
        double reach = level->balls.largest * world->box.scale + level->allowance + 2;
        double from = low[across] - reach;
        double to = high[across] + reach;
        double period = world->box.period[across];
        if (period > 0 && to - from >= period) {
            visit_sorted(world, level->slots, visit, context);
            continue;
        }
        double shift = period > 0 ? floor(from / period) * period : 0;
        bp_span slots = slots_between(grid, level, from - shift, to - shift);
        if (period > 0 && to - shift >= period) { // it reaches over the edge, to the first rows
            uint32_t last = slots_between(grid, level, 0, to - shift - period).last;
            visit_sorted(world, (bp_span){level->slots.first, last < slots.first ? last : slots.first}, visit, context);
        }
        visit_sorted(world, slots, visit, context);
    }
    for (size_t i = 0; i < grid->strays.count; i++)
        visit(context, grid->strays.slots[i], grid->strays.slots[i] + 1);
}
