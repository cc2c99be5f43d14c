#include "engine/cpu/grid.h"

// The first of a level's rows whose number is not below `number`.
static uint32_t find_row(const bp_grid *grid, const bp_level *level, uint32_t number)
{
    const bp_row *rows = grid->rows.items;
    uint32_t first = level->rows.first;
    uint32_t if_unbroken = first + (number - rows[first].number);
    if (bp_span_has(level->rows, if_unbroken) && rows[if_unbroken].number == number)
        return if_unbroken;
    for (uint32_t count = level->rows.last - first; count;) {
        uint32_t half = count / 2;
        first += rows[first + half].number < number ? count - half : 0;
        count = half;
    }
    return first;
}

bp_span bp_grid_rows_between(const bp_grid *grid, const bp_level *level, int64_t low, int64_t high)
{
    low = low < 0 ? 0 : low > INT32_MAX ? INT32_MAX : low;
    high = high < low ? low : high > INT32_MAX ? INT32_MAX : high;
    return (bp_span){find_row(grid, level, bp_grid_row(level, (uint32_t)low)),
                     find_row(grid, level, bp_grid_row(level, (uint32_t)high) + 1)};
}

void bp_grid_free_columns(bp_grid *grid, bp_memory *memory)
{
    void *blocks[] = {grid->points, grid->anchors, grid->reaches, grid->rooms,  grid->candidates,
                      grid->holds,  grid->loads,   grid->pressed, grid->motions};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        bp_memory_free(memory, blocks[i]);
    grid->points = grid->anchors = grid->reaches = grid->rooms = NULL;
    grid->candidates = grid->holds = NULL;
    grid->loads = NULL;
    grid->pressed = NULL;
    grid->motions = NULL;
    grid->capacity = 0;
}

void bp_grid_destroy(bp_grid *grid, bp_memory *memory)
{
    bp_grid_free_columns(grid, memory);
    bp_memory_free(memory, grid->rows.items);
    bp_memory_free(memory, grid->strays.pairs.items);
    bp_sparse_destroy(&grid->sparse, memory);
}

void bp_grid_destroy_worker(bp_worker *worker, bp_memory *memory)
{
    void *blocks[] = {worker->links.items,   worker->tasks.items,      worker->probes.items,  worker->open.items,
                      worker->waiting.items, worker->crossing.items,   worker->ahead.items,   worker->behind.items,
                      worker->bins.items,    worker->counts.items,     worker->keys[0].items, worker->keys[1].items,
                      worker->handed.items,  worker->neighbours.items, worker->foreign.items, worker->held.items,
                      worker->borders.items};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        bp_memory_free(memory, blocks[i]);
    bp_tally_destroy(&worker->tally);
    bp_contacts_free_queue(&worker->queue, memory);
    bp_sparse_destroy(&worker->sparse, memory);
}
