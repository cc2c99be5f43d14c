// Builds each worker's Verlet list after a sort, and finds contacts from it. neighbour_list.h says when and why.
#include "engine/cpu/neighbour_list.h"

#include "engine/cpu/kernels.h"
#include "engine/cpu/narrowphase.h"
#include "engine/cpu/tiles.h"
#include "engine/cpu/unsorted.h"

// A list is used once there is at least one spring (lasting contact) per this many balls. Without a list a spring costs
// about ten times as much, but a ball with no spring costs only half as much. The list is dropped only at half that
// many springs, so that it does not come and go.
enum { BALLS_PER_SPRING = 8 };

bool bp_neighbour_list_is_wanted(const bp_world *world)
{
    const bp_grid *grid = &world->cpu->grid;
    return world->substep.has_springs &&
           grid->springs * BALLS_PER_SPRING * (grid->has_neighbour_list ? 2 : 1) > world->store.count;
}

// ---- Building the list ----------------------------------------------------------------------------------------------

// A bp_candidate_handler that appends the candidates to the worker's neighbours.
static bool add_neighbours(bp_world *world, bp_worker *worker, bp_candidate *found, size_t count)
{
    if (!BP_LIST_RESERVE(&world->memory, worker->neighbours, count / BP_BATCH_SIZE + 2) ||
        !BP_LIST_RESERVE(&world->memory, worker->crossing_neighbours, count + 1))
        return bp_cpu_out_of_memory(world);
    const bp_range own = worker->slots[0]; // Most balls are on level 0, so this range is tested first.
    const bool periodic = bp_box_is_periodic(&world->box);
    bp_neighbour_block *blocks = worker->neighbours.items;
    size_t pairs = worker->neighbour_count;
    for (size_t i = 0; i < count; i++) {
        bp_contact contact = found[i].contact;
        if (!bp_range_has(own, contact.second) && !bp_worker_owns(worker, &world->cpu->grid, contact.second)) {
            worker->crossing_neighbours.items[worker->crossing_neighbours.count++] = found[i];
        } else if (!periodic || bp_narrowphase_nearest_image(world, contact) == found[i].image) {
            blocks[pairs / BP_BATCH_SIZE].first[pairs % BP_BATCH_SIZE] = contact.first;
            blocks[pairs / BP_BATCH_SIZE].second[pairs % BP_BATCH_SIZE] = contact.second;
            pairs++;
        }
    }
    worker->neighbour_count = pairs;
    worker->neighbours.count = (pairs + BP_BATCH_SIZE - 1) / BP_BATCH_SIZE;
    return true;
}

// Replaces a pair by one that never overlaps. Both its slots name the dummy ball at the end of grid.packed_balls, which
// no worker writes to.
static void disable_pair(const bp_grid *grid, bp_neighbour_block *block, size_t index)
{
    block->first[index] = block->second[index] = (uint32_t)grid->capacity;
    block->radius_sum[index] = 0;
}

// Builds the worker's list from its tiles. Returns false when memory runs out.
static bool build(bp_world *world, bp_worker *worker)
{
    worker->neighbours.count = worker->neighbour_count = worker->crossing_neighbours.count = 0;
    worker->edits_seen = world->cpu->grid.unsorted.edits;
    if (!bp_tiles_test_all(world, worker, add_neighbours))
        return false;
    for (size_t first = 0; first < worker->neighbour_count; first += BP_BATCH_SIZE) {
        bp_neighbour_block *block = &worker->neighbours.items[first / BP_BATCH_SIZE];
        size_t used = worker->neighbour_count - first;
        for (size_t i = used; i < BP_BATCH_SIZE; i++) // The kernel reads every pair, so pad with a real ball.
            block->first[i] = block->second[i] = block->first[0];
        world->cpu->kernels->prepare_neighbours(world, block);
        for (size_t i = used; i < BP_BATCH_SIZE; i++)
            disable_pair(&world->cpu->grid, block, i);
    }
    return true;
}

// ---- Using the list -------------------------------------------------------------------------------------------------

// Removes the pairs whose balls have been edited since the sort. unsorted.c finds the contacts of the edited balls.
static void drop_stale_pairs(const bp_world *world, bp_worker *worker)
{
    const bp_grid *grid = &world->cpu->grid;
    for (size_t number = 0; number < worker->neighbours.count; number++) {
        bp_neighbour_block *block = &worker->neighbours.items[number];
        for (size_t i = 0; i < BP_BATCH_SIZE; i++)
            if (bp_unsorted_is_stale(world, (bp_contact){block->first[i], block->second[i]}))
                disable_pair(grid, block, i);
    }
    worker->crossing_neighbours.count =
        bp_unsorted_drop_stale(world, worker->crossing_neighbours.items, worker->crossing_neighbours.count);
    worker->edits_seen = grid->unsorted.edits;
}

// Queues up to BP_BATCH_SIZE impacts (collisions) between the worker's balls. Returns false when memory runs out.
static bool queue_impacts(bp_world *world, bp_worker *worker, const bp_contact *contacts, size_t count)
{
    if (!BP_LIST_RESERVE(&world->memory, worker->impacts, count + 1))
        return bp_cpu_out_of_memory(world);
    if (count)
        world->cpu->kernels->confirm(world, contacts, count, worker);
    return true;
}

// Computes the springs of all blocks, and queues their other overlaps. Returns false when memory runs out.
static bool process_blocks(bp_world *world, bp_worker *worker)
{
    bp_contact batch[BP_BATCH_SIZE];
    size_t size = 0;
    for (size_t first = 0; first < worker->neighbours.count; first += BP_SPRING_BLOCKS) {
        const bp_neighbour_block *blocks = worker->neighbours.items + first;
        size_t count = worker->neighbours.count - first;
        count = count < BP_SPRING_BLOCKS ? count : BP_SPRING_BLOCKS;
        uint64_t impacts[BP_SPRING_BLOCKS];
        world->cpu->kernels->compute_springs(world, blocks, count, impacts, worker);
        for (size_t number = 0; number < count; number++)
            for (uint64_t remaining = impacts[number]; remaining; remaining &= remaining - 1) {
                int i = __builtin_ctzll(remaining);
                batch[size++] = (bp_contact){blocks[number].first[i], blocks[number].second[i]};
                if (size == BP_BATCH_SIZE && !queue_impacts(world, worker, batch, size))
                    return false;
                size %= BP_BATCH_SIZE;
            }
    }
    return queue_impacts(world, worker, batch, size);
}

void bp_neighbour_list_find_contacts(bp_world *world, bp_worker *worker)
{
    const bp_grid *grid = &world->cpu->grid;
    if (grid->substeps_since_sort == 0 && !build(world, worker))
        return;
    if (worker->edits_seen != grid->unsorted.edits)
        drop_stale_pairs(world, worker);
    for (int level = 0; level < grid->level_count; level++)
        world->cpu->kernels->pack_balls(world, worker->slots[level]);
    if (process_blocks(world, worker))
        bp_narrowphase_queue(world, worker, worker->crossing_neighbours.items, worker->crossing_neighbours.count);
}
