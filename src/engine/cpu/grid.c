// Finds the rows of the grid (grid.h) that cover a region, and allocates the arrays that the grid keeps for each slot.
#include "engine/cpu/grid.h"

// ---- Finding rows ---------------------------------------------------------------------------------------------------

// Returns the index in grid->rows of a level's first row whose number is at least `number`, by binary search.
static uint32_t find_row(const bp_grid *grid, const bp_level *level, uint32_t number)
{
    const bp_grid_row *rows = grid->rows.items;
    uint32_t first = level->rows.first;
    uint32_t guess = first + (number - rows[first].number); // This is right if no row between is empty.
    if (bp_range_has(level->rows, guess) && rows[guess].number == number)
        return guess;
    for (uint32_t count = level->rows.end - first; count; count /= 2)
        first += rows[first + count / 2].number < number ? count - count / 2 : 0;
    return first;
}

bp_range bp_grid_slots_between(const bp_grid *grid, const bp_level *level, int64_t low, int64_t high)
{
    low = low < 0 ? 0 : low > INT32_MAX ? INT32_MAX : low;
    high = high < low ? low : high > INT32_MAX ? INT32_MAX : high;
    return bp_grid_slots(grid, (bp_range){find_row(grid, level, bp_grid_row_at(level, (uint32_t)low)),
                                          find_row(grid, level, bp_grid_row_at(level, (uint32_t)high) + 1)});
}

static int64_t to_position(double value)
{
    return (int64_t)fmin(fmax(value, 0), INT32_MAX);
}

// Visits a range of slots, skipping the unsorted balls (unsorted.h) and any slots that removals have left past the end.
static void visit_sorted(const bp_grid *grid, const bp_store *store, bp_range slots, bp_slots_visitor *visit,
                         void *context)
{
    const bp_unsorted_set *unsorted = &grid->unsorted;
    size_t first = slots.first;
    size_t end = slots.end < store->count ? slots.end : store->count;
    for (size_t i = bp_grid_unsorted_below(grid, slots.first); i < unsorted->count && unsorted->slots[i] < end; i++) {
        visit(context, first, unsorted->slots[i]);
        first = unsorted->slots[i] + 1;
    }
    if (first < end)
        visit(context, first, end);
}

void bp_grid_visit_near(const bp_grid *grid, const bp_world *world, const double low[2], const double high[2],
                        bp_slots_visitor *visit, void *context)
{
    const int across = 1 - grid->row_axis;
    const double period = world->box.period[across];
    for (const bp_level *level = grid->levels; level < grid->levels + grid->level_count; level++) {
        double reach = level->balls.largest * world->box.scale + level->max_drift + 2; // The 2 allows for rounding.
        double from = low[across] - reach;
        double to = high[across] + reach;
        if (period > 0 && to - from >= period) {
            visit_sorted(grid, &world->store, level->slots, visit, context);
            continue;
        }
        double offset = period > 0 ? floor(from / period) * period : 0;
        bp_range slots = bp_grid_slots_between(grid, level, to_position(from - offset), to_position(to - offset));
        if (period > 0 && to - offset >= period) { // The region wraps round to the first rows.
            uint32_t end = bp_grid_slots_between(grid, level, 0, to_position(to - offset - period)).end;
            bp_range wrapped = {level->slots.first, end < slots.first ? end : slots.first};
            visit_sorted(grid, &world->store, wrapped, visit, context);
        }
        visit_sorted(grid, &world->store, slots, visit, context);
    }
    for (size_t i = 0; i < grid->unsorted.count; i++) // An unsorted ball may be anywhere.
        visit(context, grid->unsorted.slots[i], grid->unsorted.slots[i] + 1);
}

// ---- The arrays indexed by slot -------------------------------------------------------------------------------------

static void free_arrays(bp_grid *grid, bp_memory *memory)
{
    void *arrays[] = {grid->coarse,     grid->coarse_at_sort,   grid->coarse_radii,
                      grid->clearances, grid->candidate_counts, grid->blocked,
                      grid->impulses,   grid->has_impulse,      grid->packed_balls};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        bp_memory_free(memory, arrays[i]);
    grid->coarse = grid->coarse_at_sort = grid->coarse_radii = grid->clearances = NULL;
    grid->candidate_counts = grid->blocked = grid->has_impulse = NULL;
    grid->impulses = NULL;
    grid->packed_balls = NULL;
}

// Returns `array`, or a new one if that is NULL. A failure clears *ok, after which nothing more is allocated.
static void *ensure(void *array, size_t bytes, bp_memory *memory, bool *ok)
{
    if (!array && *ok) {
        array = bp_memory_allocate(memory, bytes);
        *ok = array != NULL;
    }
    return array;
}

bool bp_grid_reserve(bp_grid *grid, bp_world *world)
{
    bp_memory *memory = &world->memory;
    const size_t slots = world->store.capacity;
    if (grid->capacity != slots)
        free_arrays(grid, memory);
    grid->capacity = slots;

    bool ok = true;
    grid->coarse = ensure(grid->coarse, slots * sizeof(bp_word), memory, &ok);
    grid->coarse_at_sort = ensure(grid->coarse_at_sort, slots * sizeof(bp_word), memory, &ok);
    grid->candidate_counts = ensure(grid->candidate_counts, slots, memory, &ok);
    grid->blocked = ensure(grid->blocked, slots, memory, &ok);
    for (int level = 0; level < grid->level_count; level++)
        if (grid->levels[level].mixed)
            grid->coarse_radii = ensure(grid->coarse_radii, slots * sizeof(bp_word), memory, &ok);
    if (bp_substep_has_obstacles(&world->substep))
        grid->clearances = ensure(grid->clearances, slots * sizeof(bp_word), memory, &ok);
    if (world->substep.has_springs) { // `impulses` comes last, so that other code need test only it for NULL.
        grid->has_impulse = ensure(grid->has_impulse, slots, memory, &ok);
        grid->impulses = ensure(grid->impulses, slots * sizeof(bp_impulse), memory, &ok);
    }
    if (grid->has_neighbour_list)
        grid->packed_balls = ensure(grid->packed_balls, (slots + 1) * sizeof(bp_packed_ball), memory, &ok);
    return ok;
}

void bp_grid_destroy(bp_grid *grid, bp_memory *memory)
{
    free_arrays(grid, memory);
    bp_memory_free(memory, grid->rows.items);
    bp_memory_free(memory, grid->unsorted.pairs.items);
    bp_spatial_hash_destroy(&grid->row_hash, memory);
}
