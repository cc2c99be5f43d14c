// Each pair must be found once. Within a level, a row is linked with itself and with the next; in a periodic box also
// with their images, and the last row with the first. Between levels, a row is probed by the larger balls near it.
// Either way the first ball of a pair is the worker's own.
#include "engine/cpu/tasks.h"

#include "engine/cpu/kernels.h"
#include "engine/cpu/resolve.h"
#include "engine/cpu/rooms.h"

#include <string.h>

// The densest packing of one level needs about a hundred tests a ball. Far more can only be a heap.
static const size_t MOST_TESTS_PER_BALL = 256, SPARE_TESTS = 20000000;

typedef struct lister {
    bp_world *world;
    bp_worker *worker;
    size_t most_tasks;
} lister;

static uint32_t image_of(const bp_grid *grid, int along, int across)
{
    return grid->along == 0 ? bp_grid_image(along, across) : bp_grid_image(across, along);
}

static bool load_keys(const lister *list, const bp_level *level, uint32_t row, bp_words *room, bp_keys *keys)
{
    bp_world *world = list->world;
    bp_span slots = bp_grid_slots(&world->cpu->grid, (bp_span){row, row + 1});
    size_t count = slots.last - slots.first;
    if (!BP_LIST_RESET(&world->memory, *room, count + 2 * (size_t)BP_KEY_MARGIN))
        return false;
    bp_word *cells = room->items + BP_KEY_MARGIN;
    for (int i = 0; i < BP_KEY_MARGIN; i++) {
        cells[-1 - i].fixed = -BP_KEY_GUARD;
        cells[count + (size_t)i].fixed = BP_KEY_GUARD;
    }
    world->cpu->kernels->number_cells(level, bp_store_positions(&world->store, world->cpu->grid.along) + slots.first,
                                      count, cells);
    *keys = (bp_keys){cells, slots};
    return true;
}

// Links a row with the image of another that is `along` and `across` periods away.
static bool link_rows(const lister *list, const bp_level *level, bp_keys own, bp_keys partners, int along, int across)
{
    bp_world *world = list->world;
    bp_worker *worker = list->worker;
    worker->links.items[worker->links.count++] =
        (bp_link){own.slots.last, partners.slots, image_of(&world->cpu->grid, along, across)};
    // A period is not a whole number of cells, hence the wider window.
    bp_linking linking = {.own = own,
                          .partners = partners,
                          .offset =
                              along * (int32_t)bp_grid_cell(level, (uint32_t)world->box.size[world->cpu->grid.along]),
                          .window = BP_CELLS + (along != 0),
                          .same = own.slots.first == partners.slots.first && !along && !across,
                          .most_tasks = list->most_tasks};
    size_t tasks = worker->tasks.count;
    bp_status status = world->cpu->kernels->link(&linking, worker, &world->memory);
    worker->links.count -= worker->tasks.count == tasks; // a link with no task is of no use
    if (status == BP_ERROR_LIMIT)
        world->cpu->grid.too_deep = true;
    return status == BP_OK;
}

static bool is_image(const bp_box *box, uint32_t image)
{
    return (box->period[0] || !bp_grid_periods(image, 0)) && (box->period[1] || !bp_grid_periods(image, 1));
}

static bool probe_row(const lister *list, const bp_level *level, bp_keys row)
{
    bp_world *world = list->world;
    bp_grid *grid = &world->cpu->grid;
    const bp_level *end = grid->levels + grid->level_count;
    const int across = 1 - grid->along;
    bp_probing probing = {.level = level, .row = row, .low = INT32_MAX, .high = INT32_MIN};
    if (level + 1 < end)
        world->cpu->kernels->bound(bp_store_positions(&world->store, across) + row.slots.first,
                                   row.slots.last - row.slots.first, &probing.low, &probing.high);
    for (const bp_level *larger = level + 1; larger < end; larger++) {
        probing.drift = level->allowance + larger->allowance;
        double radii = (double)level->balls.largest + larger->balls.largest;
        int64_t reach = (int64_t)(radii * world->box.scale) + 1 + probing.drift;
        for (probing.image = 0; probing.image < BP_IMAGES; probing.image++) {
            int64_t offset = bp_grid_periods(probing.image, across) * (int64_t)world->box.size[across];
            int64_t low = probing.low - offset - reach;
            int64_t high = probing.high - offset + reach;
            if (!is_image(&world->box, probing.image) || high < 0 || low > world->box.size[across])
                continue;
            probing.larger = bp_grid_slots(grid, bp_grid_rows_between(grid, larger, low, high));
            if (world->cpu->kernels->list_probes(world, &probing, list->worker, &world->memory) != BP_OK)
                return false;
        }
    }
    if (list->worker->probes.count <= BP_SHIFTS * list->most_tasks)
        return true;
    grid->too_deep = true;
    return false;
}

static bool link_level(const lister *list, const bp_level *level, bp_span own_rows)
{
    bp_row *rows = list->world->cpu->grid.rows.items;
    bp_worker *worker = list->worker;
    int images = list->world->box.period[list->world->cpu->grid.along] != 0;
    bp_keys keys[2];
    bool loaded = false;
    for (uint32_t row = own_rows.first; row < own_rows.last; row++) {
        bp_keys *own = &keys[row % 2];
        bp_keys *next = &keys[(row + 1) % 2];
        if (!loaded && !load_keys(list, level, row, &worker->keys[row % 2], own))
            return false;
        for (int along = 0; along <= images; along++)
            if (!link_rows(list, level, *own, *own, along, 0))
                return false;

        bool wraps = rows[row].number == level->last_row && rows[level->rows.first].number == 0;
        loaded = wraps || (row + 1 < level->rows.last && rows[row + 1].number == rows[row].number + 1);
        if (loaded && !load_keys(list, level, wraps ? level->rows.first : row + 1, &worker->keys[(row + 1) % 2], next))
            return false;
        for (int along = -images; loaded && along <= images; along++)
            if (!link_rows(list, level, *own, *next, along, wraps))
                return false;
        if (!probe_row(list, level, *own))
            return false;
        rows[row].task_end = (uint32_t)worker->tasks.count;
        rows[row].probe_end = (uint32_t)worker->probes.count;
    }
    return true;
}

void bp_tasks_list(void *context, int thread)
{
    bp_world *world = context;
    const bp_grid *grid = &world->cpu->grid;
    bp_worker *worker = &world->cpu->workers[thread];
    size_t balls = 0;
    size_t rows = 0;
    for (int level = 0; level < grid->level_count; level++) {
        balls += worker->slots[level].last - worker->slots[level].first;
        rows += worker->rows[level].last - worker->rows[level].first;
    }
    size_t tests_in_task = (size_t)world->cpu->kernels->lanes * BP_SHIFTS;
    size_t most_tests = MOST_TESTS_PER_BALL * balls + SPARE_TESTS;
    // However thin the crowd, a ball alone in its row may have a task for each link.
    lister list = {world, worker, most_tests / tests_in_task + BP_LINKS_PER_ROW * balls};

    worker->links.count = worker->tasks.count = worker->probes.count = 0;
    size_t usual_tasks = world->cpu->kernels->lanes > 2 ? 5 * balls / 2 / world->cpu->kernels->lanes : balls;
    bool listed = BP_LIST_RESERVE(&world->memory, worker->links, BP_LINKS_PER_ROW * rows) &&
                  BP_LIST_RESERVE(&world->memory, worker->tasks, usual_tasks) &&
                  bp_resolve_reserve(world, worker, balls);
    for (int level = 0; level < grid->level_count && listed; level++) {
        bp_span slots = worker->slots[level];
        world->cpu->kernels->anchor(world, &grid->levels[level], slots);
        for (uint32_t row = worker->rows[level].first; world->substep.lines.cells[0] && row < worker->rows[level].last;
             row++)
            bp_rooms_measure(world, &grid->levels[level], bp_grid_slots(grid, (bp_span){row, row + 1}));
        if (!grid->sorted) { // a substep that failed leaves these set
            memset(grid->candidates + slots.first, 0, slots.last - slots.first);
            memset(grid->holds + slots.first, 0, slots.last - slots.first);
        }
        worker->level_tasks[level].first = (uint32_t)worker->tasks.count;
        listed = link_level(&list, &grid->levels[level], worker->rows[level]);
        worker->level_tasks[level].last = (uint32_t)worker->tasks.count;
    }
    if (!listed && !grid->too_deep)
        world->cpu->grid.out_of_memory = true;
    worker->tests = worker->tasks.count * tests_in_task + worker->probes.count * world->cpu->kernels->lanes;
}
