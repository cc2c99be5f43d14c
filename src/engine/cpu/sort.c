// Sorts the balls by level, row and cell (grid.h), with two counting sorts. A counting sort counts the items that have
// each key, turns the counts into starting indices by a prefix sum, and then scatters each item to its key's next
// index.
//
//   1. Into rows. Each thread counts and scatters its share of the balls. Only the prefix sum is serial.
//   2. Into cells. Each worker sorts its rows one at a time, so that the work stays in the cache.
//   3. The store's columns are permuted, one at a time.
//
// The first two steps move only slot numbers (the balls' indices). In the third, each column (the array of one
// property) is copied into the array that the previous column has vacated, so no second copy of the world is needed.
// Two of the grid's arrays serve as scratch:
//
//                    step 1                 step 2                  step 3
//   coarse           each ball's bucket     gets the final order    the final order
//   coarse_at_sort   gets the row order     the row order           gets a column, and is swapped with it
#include "engine/cpu/sort.h"

#include "engine/cpu/kernels.h"
#include "engine/cpu/tuning.h"

#include <string.h>

// ---- The two passes of a counting sort ------------------------------------------------------------------------------

// The keys are nearly in order already, so consecutive keys mostly share a counter, and each increment would wait for
// the one before. Both passes therefore read from this many places in the array at once, and load a key from each
// before they store anything. That makes the sort unstable, which no result depends on.
enum { STREAMS = 6 };

// Counts each key in counts[key - lowest].
static inline void count_keys(const bp_word *keys, size_t count, uint32_t lowest, bp_word *counts)
{
    size_t length = count / STREAMS;
    for (size_t i = 0; i < length; i++) {
        uint32_t indices[STREAMS];
        for (size_t stream = 0; stream < STREAMS; stream++)
            indices[stream] = keys[stream * length + i].bits - lowest;
        for (size_t stream = 0; stream < STREAMS; stream++)
            counts[indices[stream]].bits++;
    }
    for (size_t i = length * STREAMS; i < count; i++)
        counts[keys[i].bits - lowest].bits++;
}

// Writes each value to sorted[starts[key - lowest]++]. If `values` is NULL, the values are the numbers from `first` up.
static inline void scatter(const bp_word *keys, size_t count, uint32_t lowest, bp_word *starts, const bp_word *values,
                           uint32_t first, bp_word *sorted)
{
    size_t length = count / STREAMS;
    for (size_t i = 0; i < length; i++) {
        uint32_t indices[STREAMS];
        for (size_t stream = 0; stream < STREAMS; stream++)
            indices[stream] = keys[stream * length + i].bits - lowest;
        for (size_t stream = 0; stream < STREAMS; stream++)
            indices[stream] = starts[indices[stream]].bits++;
        for (size_t stream = 0, at = i; stream < STREAMS; stream++, at += length)
            sorted[indices[stream]].bits = values ? values[at].bits : first + (uint32_t)at;
    }
    for (size_t i = length * STREAMS; i < count; i++)
        sorted[starts[keys[i].bits - lowest].bits++].bits = values ? values[i].bits : first + (uint32_t)i;
}

// ---- Step 1: into rows ----------------------------------------------------------------------------------------------

// Returns what to add to the number of a level's row to get its key. Without the spatial hash, a key is the index of
// the row's bucket (its counter). With the hash, a key has the level above the row's bits, and the hash maps the key to
// a bucket.
static uint32_t key_base(const bp_grid *grid, int level)
{
    enum { ROW_BITS = 24 };
    return grid->hashed ? (uint32_t)level << ROW_BITS
                        : grid->levels[level].first_bucket - grid->levels[level].first_row;
}

static int level_of_radius(const bp_world *world, float radius)
{
    return world->cpu->grid.level_of_class[bp_tuning_size_class(world, radius)];
}

// Writes the key of each ball's row to grid->coarse. After the previous sort, most blocks of slots hold balls of only
// one level, and those blocks go to a SIMD kernel.
static void compute_row_keys(const bp_world *world, bp_range slots)
{
    enum { BLOCK = 512 };
    const bp_grid *grid = &world->cpu->grid;
    const bp_word *across = bp_store_positions(&world->store, 1 - grid->row_axis);
    for (uint32_t first = slots.first; first < slots.end; first += BLOCK) {
        bp_range block = {first, bp_range_clamp(slots, first + BLOCK)};
        bp_radius_stats balls = grid->level_count == 1 ? grid->levels->balls : bp_tuning_radius_stats(world, block);
        int lowest = level_of_radius(world, balls.smallest);
        if (lowest == level_of_radius(world, balls.largest)) {
            world->cpu->kernels->rows_at(&grid->levels[lowest], across + first, block.end - first,
                                         key_base(grid, lowest), grid->coarse + first);
            continue;
        }
        for (uint32_t slot = first; slot < block.end; slot++) {
            int level = level_of_radius(world, bp_store_radius(&world->store, slot));
            grid->coarse[slot].bits = key_base(grid, level) + bp_grid_row_at(&grid->levels[level], across[slot].bits);
        }
    }
}

// Computes the row keys of a thread's share of the balls, and inserts them in its worker's hash.
static void hash_rows(void *context, int thread)
{
    bp_world *world = context;
    bp_spatial_hash *hash = &world->cpu->workers[thread].hash;
    bp_range slots = bp_cpu_share(world, thread);
    compute_row_keys(world, slots);
    if (!bp_spatial_hash_clear(hash, &world->memory) ||
        !bp_spatial_hash_insert(hash, world->cpu->grid.coarse + slots.first, slots.end - slots.first, &world->memory))
        bp_cpu_out_of_memory(world);
}

// Merges the workers' hashes into the grid's, which then numbers the buckets. Returns false when memory runs out.
static bool merge_row_hashes(bp_world *world)
{
    bp_grid *grid = &world->cpu->grid;
    if (bp_grid_has_failed(grid) || !bp_spatial_hash_clear(&grid->row_hash, &world->memory))
        return false;
    for (int thread = 0; thread < world->cpu->threads.size; thread++) {
        const bp_spatial_hash *hash = &world->cpu->workers[thread].hash;
        for (size_t i = 0; i < hash->blocks.count; i++) {
            bp_word key = {bp_spatial_hash_key_of(hash, i * BP_HASH_BLOCK)};
            if (!bp_spatial_hash_insert(&grid->row_hash, &key, 1, &world->memory))
                return false;
        }
    }
    grid->bucket_count = bp_spatial_hash_number(&grid->row_hash);
    return true;
}

// Leaves the bucket of each ball of a thread's share in grid->coarse, and counts them in worker->row_counts.
static void count_rows(void *context, int thread)
{
    enum { CHUNK = 60000 }; // slots
    bp_world *world = context;
    const bp_grid *grid = &world->cpu->grid;
    bp_worker *worker = &world->cpu->workers[thread];
    if (!BP_LIST_RESET(&world->memory, worker->row_counts, grid->bucket_count)) {
        bp_cpu_out_of_memory(world);
        return;
    }
    bp_word *counts = memset(worker->row_counts.items, 0, grid->bucket_count * sizeof *counts);
    bp_range share = bp_cpu_share(world, thread);
    for (uint32_t first = share.first; first < share.end; first += CHUNK) {
        bp_range slots = {first, bp_range_clamp(share, first + CHUNK)};
        if (grid->hashed)
            bp_spatial_hash_to_buckets(&grid->row_hash, grid->coarse + first, slots.end - first);
        else
            compute_row_keys(world, slots);
        count_keys(grid->coarse + first, slots.end - first, 0, counts);
    }
}

// The prefix sum: turns each thread's counts into the first slots for its balls, and lists the occupied rows in
// grid->rows. Returns false when memory runs out.
static bool list_rows(bp_world *world)
{
    bp_cpu *cpu = world->cpu;
    bp_grid *grid = &cpu->grid;
    if (bp_grid_has_failed(grid) || !BP_LIST_RESET(&world->memory, grid->rows, grid->bucket_count + 1))
        return false;
    uint32_t slot = 0;
    size_t bucket = 0;
    for (int level_index = 0; level_index < grid->level_count; level_index++) {
        bp_level *level = &grid->levels[level_index];
        level->rows.first = (uint32_t)grid->rows.count;
        level->slots = (bp_range){slot, slot + (uint32_t)level->balls.count};
        for (; slot < level->slots.end; bucket++) {
            uint32_t first = slot;
            for (int thread = 0; thread < cpu->threads.size; thread++) {
                uint32_t count = cpu->workers[thread].row_counts.items[bucket].bits;
                cpu->workers[thread].row_counts.items[bucket].bits = slot;
                slot += count;
            }
            uint32_t key = grid->hashed ? bp_spatial_hash_key_of(&grid->row_hash, bucket) : (uint32_t)bucket;
            if (slot > first)
                grid->rows.items[grid->rows.count++] =
                    (bp_grid_row){.first = first, .number = key - key_base(grid, level_index)};
        }
        level->rows.end = (uint32_t)grid->rows.count;
    }
    grid->rows.items[grid->rows.count] = (bp_grid_row){.first = slot};
    return true;
}

static void scatter_rows(void *context, int thread)
{
    bp_world *world = context;
    const bp_grid *grid = &world->cpu->grid;
    bp_range slots = bp_cpu_share(world, thread);
    scatter(grid->coarse + slots.first, slots.end - slots.first, 0, world->cpu->workers[thread].row_counts.items, NULL,
            slots.first, grid->coarse_at_sort);
}

// Divides the rows among the workers. Each gets its thread's share of the balls of the main level (the one with the
// most balls), to the nearest row, and the rows of the other levels whose middles lie in the same band of the box.
static void assign_rows(bp_cpu *cpu)
{
    const bp_grid *grid = &cpu->grid;
    const bp_grid_row *rows = grid->rows.items;
    const bp_level *main = &grid->levels[grid->main_level];
    uint32_t border = main->rows.first; // the next worker's first row on the main level
    for (int thread = 0; thread < cpu->threads.size; thread++) {
        size_t share_end = main->slots.first + bp_threads_share_start(&cpu->threads, main->balls.count, thread + 1);
        while (border < main->rows.end && (rows[border].first + rows[border + 1].first) / 2 < share_end)
            border++;
        bp_worker *worker = &cpu->workers[thread];
        for (int level_index = 0; level_index < grid->level_count; level_index++) {
            const bp_level *level = &grid->levels[level_index];
            bp_range *own = &worker->rows[level_index];
            own->first = own->end = thread ? worker[-1].rows[level_index].end : level->rows.first;
            // A row's number divided by inverse_height is proportional to its position on every level.
            while (own->end < level->rows.end &&
                   (border == main->rows.end || (rows[own->end].number + 0.5) / level->inverse_height <
                                                    (double)rows[border].number / main->inverse_height))
                own->end++;
            worker->slots[level_index] = bp_grid_slots(grid, *own);
        }
    }
}

// ---- Step 2: into cells ---------------------------------------------------------------------------------------------

static void gather(const bp_word *restrict from, const bp_word *restrict order, size_t count, bp_word *restrict to)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        to[i].bits = from[order[i].bits].bits;
}

// Copies column[order[slot]] for a range of slots to the start of `to`. A ball usually comes from the same row or an
// adjacent one, in a pattern that the processor cannot predict, so the coming rows are prefetched. So is
// `soon_written`, an array that the caller is about to write at the same slots.
static void gather_prefetching(const bp_grid *grid, const bp_word *column, const bp_word *order, bp_range slots,
                               const bp_word *soon_written, bp_word *to)
{
    enum { LINE = 16, COLUMN_AHEAD = 8192, AHEAD = 512 }; // in slots
    size_t slot = slots.first;
    for (; slot + LINE <= slots.end && slot + COLUMN_AHEAD < grid->capacity; slot += LINE, to += LINE) {
        __builtin_prefetch(column + slot + COLUMN_AHEAD, 0, 2);
        __builtin_prefetch(order + slot + AHEAD);
        __builtin_prefetch(soon_written + slot + AHEAD, 1);
        gather(column, order + slot, LINE, to);
    }
    gather(column, order + slot, slots.end - slot, to);
}

// Sorts one row by cell, and writes its part of the final order. Returns false when memory runs out.
static bool sort_row(bp_world *world, const bp_level *level, bp_range slots, bp_worker *worker)
{
    const bp_grid *grid = &world->cpu->grid;
    size_t count = slots.end - slots.first;
    if (!BP_LIST_RESET(&world->memory, worker->cells[0], count))
        return false;
    const bp_word *positions = bp_store_positions(&world->store, grid->row_axis);
    bp_word *cells = worker->cells[0].items;
    gather_prefetching(grid, positions, grid->coarse_at_sort, slots, grid->coarse, cells);
    world->cpu->kernels->cells_at(level, cells, count, cells);
    if (grid->hashed) {
        if (!bp_spatial_hash_clear(&worker->hash, &world->memory) ||
            !bp_spatial_hash_insert(&worker->hash, cells, count, &world->memory))
            return false;
        bp_spatial_hash_number(&worker->hash);
        bp_spatial_hash_to_buckets(&worker->hash, cells, count);
    }

    int32_t low = INT32_MAX;
    int32_t high = 0;
    world->cpu->kernels->extend_interval(cells, count, &low, &high);
    size_t width = (size_t)(high - low) + 1;
    if (!BP_LIST_RESET(&world->memory, worker->cell_counts, width))
        return false;
    bp_word *starts = memset(worker->cell_counts.items, 0, width * sizeof *starts);
    count_keys(cells, count, (uint32_t)low, starts);
    for (uint32_t cell = 0, slot = slots.first; cell < width; cell++) {
        uint32_t balls = starts[cell].bits;
        starts[cell].bits = slot;
        slot += balls;
    }
    scatter(cells, count, (uint32_t)low, starts, grid->coarse_at_sort + slots.first, 0, grid->coarse);
    return true;
}

static void sort_rows(void *context, int thread)
{
    bp_world *world = context;
    const bp_grid *grid = &world->cpu->grid;
    bp_worker *worker = &world->cpu->workers[thread];
    for (int level = 0; level < grid->level_count; level++)
        for (uint32_t row = worker->rows[level].first; row < worker->rows[level].end; row++)
            if (!sort_row(world, &grid->levels[level], bp_grid_slots(grid, (bp_range){row, row + 1}), worker)) {
                bp_cpu_out_of_memory(world);
                return;
            }
}

// ---- Step 3: the columns --------------------------------------------------------------------------------------------

typedef struct permute_context {
    const bp_cpu *cpu;
    const bp_word *column;
} permute_context;

// Copies a worker's part of one column, in the final order, to grid->coarse_at_sort.
static void permute_column(void *context, int thread)
{
    const permute_context *job = context;
    const bp_grid *grid = &job->cpu->grid;
    bp_word *permuted = grid->coarse_at_sort;
    for (int level = 0; level < grid->level_count; level++) {
        bp_range slots = job->cpu->workers[thread].slots[level];
        gather_prefetching(grid, job->column, grid->coarse, slots, permuted, permuted + slots.first);
    }
}

bool bp_sort_balls(bp_world *world)
{
    bp_cpu *cpu = world->cpu;
    bp_grid *grid = &cpu->grid;
    if (grid->level_count == 0)
        return true;
    if (!bp_grid_reserve(grid, world))
        return false;

    if (grid->hashed) {
        bp_cpu_run(world, BP_PHASE_SORT, hash_rows);
        if (!merge_row_hashes(world))
            return false;
    }
    bp_cpu_run(world, BP_PHASE_SORT, count_rows);
    if (!list_rows(world))
        return false;
    assign_rows(cpu);
    bp_cpu_run(world, BP_PHASE_SORT, scatter_rows);
    bp_cpu_run(world, BP_PHASE_SORT, sort_rows);
    if (bp_grid_has_failed(grid))
        return false;

    for (bp_column *column = world->store.columns; column < world->store.columns + BP_COLUMN_COUNT; column++) {
        if (!column->mask) // All balls share one value, so there is nothing to permute.
            continue;
        bp_word *old = column->values;
        bp_threads_run(&cpu->threads, BP_PHASE_SORT, permute_column, &(permute_context){cpu, old});
        column->values = grid->coarse_at_sort;
        grid->coarse_at_sort = old;
    }
    bp_id_index_invalidate(&world->index);
    return true;
}
