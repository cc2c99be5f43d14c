// Two counting sorts: each thread deals its share of the balls into rows, and then each worker sorts its rows by cell,
// one at a time and in cache. Only slot numbers move until the order is known. Then the columns follow one by one,
// each into the array that the one before has left, so that sorting needs no second copy of the world.
#include "engine/cpu/sort.h"

#include "engine/cpu/counting.h"
#include "engine/cpu/kernels.h"
#include "engine/cpu/levels.h"
#include "engine/cpu/loads.h"

#include <string.h>

enum { ROW_BITS = 24 }; // a hashed row's key has its level above these

static bool make_room(bp_world *world)
{
    bp_grid *grid = &world->cpu->grid;
    bp_memory *memory = &world->memory;
    size_t capacity = world->store.capacity;
    if (grid->capacity != capacity) {
        bp_grid_free_columns(grid, memory);
        grid->points = bp_memory_allocate(memory, capacity * sizeof(bp_word));
        grid->anchors = bp_memory_allocate(memory, capacity * sizeof(bp_word));
        grid->candidates = bp_memory_allocate(memory, capacity);
        grid->holds = bp_memory_allocate(memory, capacity);
        if (!grid->points || !grid->anchors || !grid->candidates || !grid->holds)
            return false;
        grid->capacity = capacity;
    }
    for (int level = 0; level < grid->level_count; level++)
        if (grid->levels[level].mixed && !grid->reaches &&
            !(grid->reaches = bp_memory_allocate(memory, capacity * sizeof(bp_word))))
            return false;
    if (world->substep.lines.cells[0] && !grid->rooms &&
        !(grid->rooms = bp_memory_allocate(memory, capacity * sizeof(bp_word))))
        return false;
    return !world->substep.bedding || bp_loads_reserve(world);
}

// ---- Into rows: `points` holds each ball's bin, and `anchors` gets the slots in order of bin ------------------------

static uint32_t key_base(const bp_grid *grid, int level)
{
    return grid->hashed ? (uint32_t)level << ROW_BITS : grid->levels[level].first_bin - grid->levels[level].first_row;
}

static int level_of(const bp_world *world, float radius)
{
    return world->cpu->grid.level_of_class[bp_levels_class(world, radius)];
}

// The last sort has left most blocks with balls of one level.
static void name_rows(const bp_world *world, bp_span slots)
{
    enum { BLOCK = 512 };
    const bp_grid *grid = &world->cpu->grid;
    const bp_word *across = bp_store_positions(&world->store, 1 - grid->along);
    for (uint32_t first = slots.first; first < slots.last; first += BLOCK) {
        bp_span block = {first, bp_span_clamp(slots, first + BLOCK)};
        bp_size_class balls = grid->level_count == 1 ? grid->levels->balls : bp_levels_range(world, block);
        int lowest = level_of(world, balls.smallest);
        if (lowest == level_of(world, balls.largest)) {
            world->cpu->kernels->number_rows(&grid->levels[lowest], across + first, block.last - first,
                                             key_base(grid, lowest), grid->points + first);
            continue;
        }
        for (uint32_t slot = first; slot < block.last; slot++) {
            int level = level_of(world, bp_store_radius(&world->store, slot));
            grid->points[slot].bits = key_base(grid, level) + bp_grid_row(&grid->levels[level], across[slot].bits);
        }
    }
}

static void hash_rows(void *context, int thread)
{
    bp_world *world = context;
    bp_worker *worker = &world->cpu->workers[thread];
    bp_span slots = bp_cpu_share(world, thread);
    name_rows(world, slots);
    if (!bp_sparse_clear(&worker->sparse, &world->memory) ||
        !bp_sparse_insert(&worker->sparse, world->cpu->grid.points + slots.first, slots.last - slots.first,
                          &world->memory))
        world->cpu->grid.out_of_memory = true;
}

static bool merge_hashed_rows(bp_world *world)
{
    bp_grid *grid = &world->cpu->grid;
    if (bp_grid_has_failed(&world->cpu->grid) || !bp_sparse_clear(&grid->sparse, &world->memory))
        return false;
    for (int thread = 0; thread < world->cpu->threads.size; thread++) {
        const bp_sparse *found = &world->cpu->workers[thread].sparse;
        for (size_t i = 0; i < found->segments.count; i++)
            if (!bp_sparse_insert(&grid->sparse, &(bp_word){bp_sparse_cell(found, i * BP_SEGMENT)}, 1, &world->memory))
                return false;
    }
    grid->bin_count = bp_sparse_rank(&grid->sparse);
    return true;
}

static void count_rows(void *context, int thread)
{
    enum { CHUNK = 60000 };
    bp_world *world = context;
    const bp_grid *grid = &world->cpu->grid;
    bp_worker *worker = &world->cpu->workers[thread];
    if (!BP_LIST_RESET(&world->memory, worker->bins, grid->bin_count)) {
        world->cpu->grid.out_of_memory = true;
        return;
    }
    bp_word *bins = memset(worker->bins.items, 0, grid->bin_count * sizeof *bins);
    bp_span share = bp_cpu_share(world, thread);
    for (uint32_t first = share.first; first < share.last; first += CHUNK) {
        bp_span slots = {first, first + CHUNK < share.last ? first + CHUNK : share.last};
        if (grid->hashed)
            bp_sparse_place(&grid->sparse, grid->points + first, slots.last - first);
        else
            name_rows(world, slots);
        bp_counting_count(grid->points + first, slots.last - first, 0, bins);
    }
}

// Lists the rows that have balls, and turns each thread's counts into the places where its balls go.
static bool list_rows(bp_world *world)
{
    bp_grid *grid = &world->cpu->grid;
    if (bp_grid_has_failed(&world->cpu->grid) || !BP_LIST_RESET(&world->memory, grid->rows, grid->bin_count + 1))
        return false;
    uint32_t slot = 0;
    size_t bin = 0;
    for (int number = 0; number < grid->level_count; number++) {
        bp_level *level = &grid->levels[number];
        level->rows.first = (uint32_t)grid->rows.count;
        level->slots = (bp_span){slot, slot + (uint32_t)level->balls.count};
        for (; slot < level->slots.last; bin++) {
            uint32_t first = slot;
            for (int thread = 0; thread < world->cpu->threads.size; thread++) {
                uint32_t count = world->cpu->workers[thread].bins.items[bin].bits;
                world->cpu->workers[thread].bins.items[bin].bits = slot;
                slot += count;
            }
            uint32_t key = grid->hashed ? bp_sparse_cell(&grid->sparse, bin) : (uint32_t)bin;
            if (slot > first)
                grid->rows.items[grid->rows.count++] = (bp_row){.first = first, .number = key - key_base(grid, number)};
        }
        level->rows.last = (uint32_t)grid->rows.count;
    }
    grid->rows.items[grid->rows.count] = (bp_row){.first = slot};
    return true;
}

static void deal_rows(void *context, int thread)
{
    bp_world *world = context;
    bp_span slots = bp_cpu_share(world, thread);
    bp_counting_deal(world->cpu->grid.points + slots.first, slots.last - slots.first, 0,
                     world->cpu->workers[thread].bins.items, NULL, slots.first, world->cpu->grid.anchors);
}

// ---- Into workers
// -----------------------------------------------------------------------------------------------------

// Bands get their threads' shares of the main level's balls, and whatever lies beside those in the other levels.
static void cut_workers(bp_world *world)
{
    const bp_grid *grid = &world->cpu->grid;
    const bp_row *rows = grid->rows.items;
    const bp_level *main = &grid->levels[grid->main_level];
    uint32_t cut = main->rows.first;
    for (int thread = 0; thread < world->cpu->threads.size; thread++) {
        size_t fair = main->slots.first + bp_threads_start(&world->cpu->threads, main->balls.count, thread + 1);
        while (cut < main->rows.last && (rows[cut].first + rows[cut + 1].first) / 2 < fair)
            cut++;
        bp_worker *worker = &world->cpu->workers[thread];
        for (int number = 0; number < grid->level_count; number++) {
            const bp_level *level = &grid->levels[number];
            bp_span *own = &worker->rows[number];
            own->first = own->last = thread ? worker[-1].rows[number].last : level->rows.first;
            while (own->last < level->rows.last &&
                   (cut == main->rows.last ||
                    (rows[own->last].number + 0.5) / level->inverse < (double)rows[cut].number / main->inverse))
                own->last++;
            worker->slots[number] = bp_grid_slots(grid, *own);
        }
    }
}

// ---- Into cells: `points` gets the final order ----------------------------------------------------------------------

static void gather(const bp_word *restrict from, const bp_word *restrict order, size_t count, bp_word *restrict to)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        to[i].bits = from[order[i].bits].bits;
}

// Copies a column's values for some places in an order. A ball comes from its own row or one beside it, in a way that
// the processor cannot foresee, so the rows to come are fetched meanwhile. So is `next`, which will soon be written.
static void follow(const bp_grid *grid, const bp_word *column, const bp_word *order, bp_span slots, const bp_word *next,
                   bp_word *to)
{
    enum { LINE = 16, ROWS_AHEAD = 8192, AHEAD = 512 };
    size_t slot = slots.first;
    for (; slot + LINE <= slots.last && slot + ROWS_AHEAD < grid->capacity; slot += LINE, to += LINE) {
        __builtin_prefetch(column + slot + ROWS_AHEAD, 0, 2);
        __builtin_prefetch(order + slot + AHEAD);
        __builtin_prefetch(next + slot + AHEAD, 1);
        gather(column, order + slot, LINE, to);
    }
    gather(column, order + slot, slots.last - slot, to);
}

static bool sort_row(bp_world *world, const bp_level *level, bp_span slots, bp_worker *worker)
{
    const bp_grid *grid = &world->cpu->grid;
    size_t count = slots.last - slots.first;
    if (!BP_LIST_RESET(&world->memory, worker->keys[0], count))
        return false;
    const bp_word *by_row = grid->anchors + slots.first;
    const bp_word *along = bp_store_positions(&world->store, grid->along);
    bp_word *cells = worker->keys[0].items;
    follow(grid, along, grid->anchors, slots, grid->points, cells);
    world->cpu->kernels->number_cells(level, cells, count, cells);

    int32_t low = INT32_MAX;
    int32_t high = 0;
    if (grid->hashed) {
        if (!bp_sparse_clear(&worker->sparse, &world->memory) ||
            !bp_sparse_insert(&worker->sparse, cells, count, &world->memory))
            return false;
        bp_sparse_rank(&worker->sparse);
        bp_sparse_place(&worker->sparse, cells, count);
    }
    world->cpu->kernels->bound(cells, count, &low, &high);
    size_t width = (size_t)(high - low) + 1;
    if (!BP_LIST_RESET(&world->memory, worker->counts, width))
        return false;

    bp_word *starts = memset(worker->counts.items, 0, width * sizeof *starts);
    bp_counting_count(cells, count, (uint32_t)low, starts);
    for (uint32_t cell = 0, slot = slots.first; cell < width; cell++) {
        uint32_t balls = starts[cell].bits;
        starts[cell].bits = slot;
        slot += balls;
    }
    bp_counting_deal(cells, count, (uint32_t)low, starts, by_row, 0, grid->points);
    return true;
}

static void sort_rows(void *context, int thread)
{
    bp_world *world = context;
    const bp_grid *grid = &world->cpu->grid;
    bp_worker *worker = &world->cpu->workers[thread];
    for (int level = 0; level < grid->level_count; level++)
        for (uint32_t row = worker->rows[level].first; row < worker->rows[level].last; row++)
            if (!sort_row(world, &grid->levels[level], bp_grid_slots(grid, (bp_span){row, row + 1}), worker)) {
                world->cpu->grid.out_of_memory = true;
                return;
            }
}

// ---- The columns follow ---------------------------------------------------------------------------------------------

typedef struct moving {
    const bp_world *world;
    const bp_word *from;
} moving;

static void move_column(void *context, int thread)
{
    const moving *column = context;
    const bp_grid *grid = &column->world->cpu->grid;
    for (int level = 0; level < grid->level_count; level++) {
        bp_span slots = column->world->cpu->workers[thread].slots[level];
        follow(grid, column->from, grid->points, slots, grid->anchors, grid->anchors + slots.first);
    }
}

bool bp_sort_balls(bp_world *world)
{
    bp_grid *grid = &world->cpu->grid;

    if (grid->level_count == 0)
        return true;
    if (!make_room(world))
        return false;
    if (grid->hashed) {
        bp_cpu_run(world, BP_PHASE_SORT, hash_rows);
        if (!merge_hashed_rows(world))
            return false;
    }
    bp_cpu_run(world, BP_PHASE_SORT, count_rows);
    if (!list_rows(world))
        return false;
    cut_workers(world);
    bp_cpu_run(world, BP_PHASE_SORT, deal_rows);
    bp_cpu_run(world, BP_PHASE_SORT, sort_rows);
    if (bp_grid_has_failed(&world->cpu->grid))
        return false;

    for (bp_column *column = world->store.columns; column < world->store.columns + BP_COLUMN_COUNT; column++) {
        if (!column->mask)
            continue;
        bp_word *old = column->values;
        bp_threads_run(&world->cpu->threads, BP_PHASE_SORT, move_column, &(moving){world, old});
        column->values = grid->anchors;
        grid->anchors = old;
    }
    bp_id_index_forget(&world->index);
    return true;
}
