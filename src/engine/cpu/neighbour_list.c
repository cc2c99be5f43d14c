#include "engine/cpu/neighbour_list.h"

#include "engine/cpu/kernels.h"
#include "engine/cpu/strays.h"

#include <string.h>

// Without a list a spring costs about ten times as much, but a ball that has none only half. The list is kept down to
// half as many springs, so that it does not come and go.
enum { BALLS_PER_SPRING = 8 };

bool bp_neighbour_list_is_wanted(const bp_world *world)
{
    const bp_grid *grid = &world->cpu->grid;
    return world->substep.bedding && grid->springs * BALLS_PER_SPRING * (grid->listed ? 2 : 1) > world->store.count;
}

// ---- Making the list ------------------------------------------------------------------------------------------------

void bp_neighbour_list_begin(const bp_world *world, bp_worker *worker)
{
    worker->neighbours.count = worker->neighbour_count = worker->foreign.count = 0;
    worker->edits_seen = world->cpu->grid.strays.edits;
}

bool bp_neighbour_list_add(bp_world *world, bp_worker *worker, size_t count)
{
    if (!BP_LIST_RESERVE(&world->memory, worker->neighbours, count / BP_PAIRS + 2) ||
        !BP_LIST_RESERVE(&world->memory, worker->foreign, count + 1)) {
        world->cpu->grid.out_of_memory = true;
        return false;
    }
    const bp_span own = worker->slots[0];
    const bool periodic = bp_box_is_periodic(&world->box);
    bp_neighbour_block *blocks = worker->neighbours.items;
    size_t listed = worker->neighbour_count;
    for (const bp_candidate *next = worker->open.items, *end = next + count; next < end; next++) {
        bp_contact contact = next->contact;
        if (!bp_span_has(own, contact.second) && !bp_worker_owns(worker, &world->cpu->grid, contact.second)) {
            worker->foreign.items[worker->foreign.count++] = *next;
        } else if (!periodic || bp_admit_is_nearest(world, next)) {
            blocks[listed / BP_PAIRS].first[listed % BP_PAIRS] = contact.first;
            blocks[listed / BP_PAIRS].second[listed % BP_PAIRS] = contact.second;
            listed++;
        }
    }
    worker->neighbour_count = listed;
    worker->neighbours.count = (listed + BP_PAIRS - 1) / BP_PAIRS;
    return true;
}

// Makes a pair one that never overlaps. Its slot is a spare one, which no worker writes to.
static void clear_pair(const bp_grid *grid, bp_neighbour_block *block, size_t place)
{
    block->first[place] = block->second[place] = (uint32_t)grid->capacity;
    block->reach[place] = 0;
}

void bp_neighbour_list_end(const bp_world *world, bp_worker *worker)
{
    for (size_t first = 0; first < worker->neighbour_count; first += BP_PAIRS) {
        bp_neighbour_block *block = &worker->neighbours.items[first / BP_PAIRS];
        size_t count = worker->neighbour_count - first;
        for (size_t place = count; place < BP_PAIRS; place++)
            block->first[place] = block->second[place] = block->first[0];
        world->cpu->kernels->weigh_neighbours(world, block);
        for (size_t place = count; place < BP_PAIRS; place++)
            clear_pair(&world->cpu->grid, block, place);
    }
}

// ---- Using it -------------------------------------------------------------------------------------------------------

// A stray finds its own partners.
static void drop_strays(const bp_world *world, bp_worker *worker)
{
    const bp_grid *grid = &world->cpu->grid;
    for (size_t index = 0; index < worker->neighbours.count; index++) {
        bp_neighbour_block *block = &worker->neighbours.items[index];
        for (size_t place = 0; place < BP_PAIRS; place++)
            if (!bp_strays_are_sorted(world, (bp_contact){block->first[place], block->second[place]}))
                clear_pair(grid, block, place);
    }
    worker->foreign.count = bp_strays_drop(world, worker->foreign.items, worker->foreign.count);
    worker->edits_seen = grid->strays.edits;
}

static bool admit_foreign(bp_world *world, bp_worker *worker)
{
    if (!BP_LIST_RESERVE(&world->memory, worker->open, worker->foreign.count + 1))
        return false;
    if (worker->foreign.count)
        memcpy(worker->open.items, worker->foreign.items, worker->foreign.count * sizeof *worker->foreign.items);
    return bp_admit_waiting(world, worker, worker->foreign.count) || world->cpu->grid.too_deep;
}

static bool confirm(bp_world *world, bp_worker *worker, const bp_contact *contacts, size_t count)
{
    if (!BP_LIST_RESERVE(&world->memory, worker->waiting, count + 1))
        return false;
    if (count)
        world->cpu->kernels->confirm(world, contacts, count, worker);
    return true;
}

// False when memory runs out.
static bool press(bp_world *world, bp_worker *worker)
{
    bp_contact impacts[BP_PAIRS];
    size_t count = 0;
    for (size_t first = 0; first < worker->neighbours.count; first += BP_PRESSED_BLOCKS) {
        const bp_neighbour_block *blocks = worker->neighbours.items + first;
        size_t taken = worker->neighbours.count - first;
        taken = taken < BP_PRESSED_BLOCKS ? taken : BP_PRESSED_BLOCKS;
        uint64_t others[BP_PRESSED_BLOCKS];
        world->cpu->kernels->press(world, blocks, taken, others, worker);
        for (size_t i = 0; i < taken; i++)
            for (uint64_t left = others[i]; left; left &= left - 1) {
                int place = __builtin_ctzll(left);
                impacts[count++] = (bp_contact){blocks[i].first[place], blocks[i].second[place]};
                if (count == BP_PAIRS && !confirm(world, worker, impacts, count))
                    return false;
                count %= BP_PAIRS;
            }
    }
    return confirm(world, worker, impacts, count);
}

void bp_neighbour_list_sweep(bp_world *world, bp_worker *worker)
{
    bp_grid *grid = &world->cpu->grid;
    if (worker->edits_seen != grid->strays.edits)
        drop_strays(world, worker);
    for (int level = 0; level < grid->level_count; level++)
        world->cpu->kernels->copy_motions(world, worker->slots[level]);
    if (!press(world, worker) || !admit_foreign(world, worker))
        grid->out_of_memory = true;
}
