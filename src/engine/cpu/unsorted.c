// Keeps the set of unsorted balls, those edited since the last sort, and finds their contacts. See unsorted.h.
#include "engine/cpu/unsorted.h"

#include "engine/cpu/narrowphase.h"
#include "engine/rules/move.h"

#include <stdlib.h>
#include <string.h>

// A substep's search for the partners of unsorted balls may scan this many slots for each ball of the world. Beyond
// that, the substep sorts instead.
static const size_t MAX_SCANNED_PER_BALL = 2;

// ---- The set --------------------------------------------------------------------------------------------------------

// Cuts a range of slots down to a store of `count` balls. The range that comes last takes any added slots.
static bp_range fit_range(bp_range slots, bool is_last, uint32_t count)
{
    bp_range all = {0, count};
    return (bp_range){bp_range_clamp(all, slots.first), is_last ? count : bp_range_clamp(all, slots.end)};
}

// Makes the slots of the levels and of the workers cover exactly `count` balls, so that every ball has an owner.
static void fit_all_ranges(bp_cpu *cpu, uint32_t count)
{
    bp_grid *grid = &cpu->grid;
    for (int level = 0; level < grid->level_count; level++) {
        bool last_level = level == grid->level_count - 1;
        grid->levels[level].slots = fit_range(bp_grid_slots(grid, grid->levels[level].rows), last_level, count);
        for (int thread = 0; thread < cpu->threads.size; thread++) {
            bp_worker *worker = &cpu->workers[thread];
            bool is_last = last_level && thread == cpu->threads.size - 1;
            worker->slots[level] = fit_range(bp_grid_slots(grid, worker->rows[level]), is_last, count);
            worker->private_slots = fit_range(worker->private_slots, false, count);
        }
    }
}

static bool is_unsorted(const bp_grid *grid, uint32_t slot)
{
    // The bit filter rules out most slots without a search.
    if (!(grid->unsorted.filter[slot / 64 % BP_FILTER_WORDS] >> slot % 64 & 1))
        return false;
    size_t index = bp_grid_unsorted_below(grid, slot);
    return index < grid->unsorted.count && grid->unsorted.slots[index] == slot;
}

static void insert(bp_grid *grid, uint32_t slot)
{
    bp_unsorted_set *set = &grid->unsorted;
    if (is_unsorted(grid, slot))
        return;
    if (set->count == 0)
        memset(set->filter, 0, sizeof set->filter);
    size_t index = bp_grid_unsorted_below(grid, slot);
    memmove(set->slots + index + 1, set->slots + index, (set->count++ - index) * sizeof *set->slots);
    set->slots[index] = slot;
    set->filter[slot / 64 % BP_FILTER_WORDS] |= UINT64_C(1) << slot % 64;
}

void bp_unsorted_add(bp_world *world, size_t slot)
{
    bp_grid *grid = &world->cpu->grid;
    uint32_t count = (uint32_t)world->store.count;
    grid->sorted &= !world->cpu->slab && count <= grid->capacity && grid->unsorted.count < BP_MAX_UNSORTED;
    if (!grid->sorted)
        return;
    fit_all_ranges(world->cpu, count);
    grid->unsorted.edits++;
    grid->unsorted.count = bp_grid_unsorted_below(grid, count); // Forget a slot that has been removed.
    if (slot == count)                                          // The edit was a removal from the end.
        return;
    insert(grid, (uint32_t)slot);
    // The ball's drift (drift.h) is measured from this position, so that a sort comes before it is too far over a
    // periodic edge.
    bp_store_wrap(&world->store, &world->box, slot);
    grid->coarse_at_sort[slot].bits = bp_grid_coarse(bp_store_positions(&world->store, 0)[slot].fixed,
                                                     bp_store_positions(&world->store, 1)[slot].fixed,
                                                     grid->levels[bp_grid_level_of(grid, (uint32_t)slot)].coarse_shift);
    grid->candidate_counts[slot] = grid->blocked[slot] = 0;
    if (grid->clearances) // 0 is an empty circle (clearance.h): the ball may be anywhere among the obstacles.
        grid->clearances[slot].bits = 0;
}

bool bp_unsorted_is_stale(const bp_world *world, bp_contact pair)
{
    const bp_grid *grid = &world->cpu->grid;
    return pair.first >= world->store.count || pair.second >= world->store.count || is_unsorted(grid, pair.first) ||
           is_unsorted(grid, pair.second);
}

size_t bp_unsorted_drop_stale(const bp_world *world, bp_candidate *candidates, size_t count)
{
    if (world->cpu->grid.unsorted.count == 0 && world->store.count == world->cpu->grid.balls_at_sort)
        return count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!bp_unsorted_is_stale(world, candidates[i].contact))
            candidates[kept++] = candidates[i];
    return kept;
}

// ---- The contacts of unsorted balls ---------------------------------------------------------------------------------

typedef struct partner_search {
    bp_world *world;
    uint32_t slot; // of the unsorted ball
    double reach;  // its radius plus both balls' flights, in position units; each partner adds its own radius
    size_t budget; // the slots that may still be scanned
    bool abandoned;
} partner_search;

// Returns the distance between two balls along one axis, in position units.
static double separation(const bp_world *world, int axis, size_t one, size_t other)
{
    const bp_word *positions = bp_store_positions(&world->store, axis);
    return abs(bp_box_minimum_image(&world->box, axis, positions[other].fixed - positions[one].fixed));
}

// Lists a ball as a partner if it is within reach. Of two unsorted balls, only that in the lower slot lists the pair.
static void try_partner(partner_search *search, uint32_t slot)
{
    bp_world *world = search->world;
    bp_grid *grid = &world->cpu->grid;
    double reach = search->reach + bp_store_radius(&world->store, slot) * world->box.scale;
    if (separation(world, 0, search->slot, slot) > reach || separation(world, 1, search->slot, slot) > reach ||
        (slot <= search->slot && is_unsorted(grid, slot)))
        return;
    if (BP_LIST_RESERVE(&world->memory, grid->unsorted.pairs, 1))
        grid->unsorted.pairs.items[grid->unsorted.pairs.count++] = (bp_contact){search->slot, slot};
    else
        search->abandoned = true;
}

// Scans whole rows for partners. Rows are long, so most blocks of slots are first rejected by a test of one coordinate,
// which vectorises.
static void scan_slots(void *context, size_t first, size_t end)
{
    enum { BLOCK = 64 };
    partner_search *search = context;
    const bp_world *world = search->world;
    const bp_box box = world->box;
    const int axis = world->cpu->grid.row_axis;
    const bp_word *positions = bp_store_positions(&world->store, axis);
    const int32_t centre = positions[search->slot].fixed;
    const int32_t reach = (int32_t)fmin(search->reach + world->radii.largest * box.scale + 1, INT32_MAX);
    search->abandoned |= end - first > search->budget;
    search->budget -= search->abandoned ? 0 : end - first;
    for (; first < end && !search->abandoned; first += BLOCK) {
        size_t block_end = end - first < BLOCK ? end : first + BLOCK;
        int any_near = 0;
        for (size_t slot = first; slot < block_end; slot++)
            any_near |= abs(bp_box_minimum_image(&box, axis, positions[slot].fixed - centre)) <= reach;
        for (size_t slot = first; any_near && slot < block_end; slot++)
            try_partner(search, (uint32_t)slot);
    }
}

// Sets the candidate count of both balls of every listed pair.
static void set_counts(const bp_grid *grid, uint8_t count)
{
    for (size_t i = 0; i < grid->unsorted.pairs.count; i++) {
        bp_contact pair = grid->unsorted.pairs.items[i];
        grid->candidate_counts[pair.first] = grid->candidate_counts[pair.second] = count;
    }
}

bool bp_unsorted_list_pairs(bp_world *world, double flight)
{
    bp_grid *grid = &world->cpu->grid;
    partner_search search = {.world = world, .budget = MAX_SCANNED_PER_BALL * world->store.count};
    grid->unsorted.pairs.count = 0;
    for (size_t i = 0; i < grid->unsorted.count && !search.abandoned; i++) {
        search.slot = grid->unsorted.slots[i];
        float radius = bp_store_radius(&world->store, search.slot);
        search.reach = radius * world->box.scale + 2 * flight;
        double low[2];
        double high[2];
        for (int axis = 0; axis < 2; axis++) {
            int32_t position = bp_store_positions(&world->store, axis)[search.slot].fixed;
            low[axis] = position - search.reach;
            high[axis] = position + search.reach;
            // A ball that was placed partly outside the box will be moved inside, perhaps farther than any flight.
            search.abandoned |=
                !bp_move_is_in_bounds(&world->box, axis, bp_move_wall_radius(&world->substep, radius), position);
        }
        bp_grid_visit_near(grid, world, low, high, scan_slots, &search);
    }
    if (!search.abandoned)
        set_counts(grid, BP_CANDIDATES_SEVERAL);
    return !search.abandoned;
}

void bp_unsorted_queue_pairs(bp_world *world)
{
    const bp_grid *grid = &world->cpu->grid;
    for (size_t i = 0; i < grid->unsorted.pairs.count && !bp_grid_has_failed(grid); i++) {
        bp_contact pair = grid->unsorted.pairs.items[i];
        bp_worker *owner = world->cpu->workers;
        while (!bp_worker_owns(owner, grid, pair.first))
            owner++;
        bp_narrowphase_queue(world, owner, &(bp_candidate){pair, bp_narrowphase_nearest_image(world, pair)}, 1);
    }
    set_counts(grid, 0);
}
