// Each pair must be found once. Within a level, a row is linked with itself and with the next; in a periodic box also
// with their images, and the last row with the first. Between levels, the larger ball probes the smaller ones' rows.
// Either way the first ball of a pair is the worker's own.
#include "engine/cpu/tasks.h"

#include "engine/cpu/kernels.h"
#include "engine/cpu/resolve.h"
#include "engine/cpu/rooms.h"

#include <string.h>

// The densest packing of one level needs about a hundred tests a ball. Far more can only be a heap.
static const size_t MOST_TESTS_PER_BALL = 256, SPARE_TESTS = 20000000;
static const size_t MOST_LINKS_PER_ROW = 5; // in a periodic box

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
        rows[row].task_end = (uint32_t)worker->tasks.count;
    }
    return true;
}

// The first slot of a row that is not in a cell below `cell`.
static uint32_t find_cell(const bp_level *level, const bp_word *positions, bp_span slots, uint32_t cell)
{
    uint32_t first = slots.first;
    for (uint32_t count = slots.last - first; count;) {
        uint32_t half = count / 2;
        bool below = bp_grid_cell(level, positions[first + half].bits) < cell;
        first += below ? count - half : 0;
        count = half;
    }
    return first;
}

static bool probe_image(const lister *list, uint32_t ball, const bp_level *smaller, int64_t reach, uint32_t image)
{
    bp_world *world = list->world;
    const bp_grid *grid = &world->cpu->grid;
    bp_worker *worker = list->worker;
    int64_t low[2];
    int64_t high[2];
    for (int axis = 0; axis < 2; axis++) {
        int64_t size = world->box.size[axis];
        int64_t centre = bp_store_positions(&world->store, axis)[ball].fixed - bp_grid_periods(image, axis) * size;
        if (centre + reach < 0 || centre - reach > size)
            return true;
        low[axis] = centre - reach > 0 ? centre - reach : 0;
        high[axis] = centre + reach < size ? centre + reach : size;
    }
    const bp_word *along = bp_store_positions(&world->store, grid->along);
    uint32_t first_cell = bp_grid_cell(smaller, (uint32_t)low[grid->along]);
    uint32_t last_cell = bp_grid_cell(smaller, (uint32_t)high[grid->along]);
    bp_span rows = bp_grid_rows_between(grid, smaller, low[1 - grid->along], high[1 - grid->along]);
    if (!BP_LIST_ROOM(&world->memory, worker->probes, rows.last - rows.first))
        return false;
    for (uint32_t row = rows.first; row < rows.last; row++) {
        bp_span run = bp_grid_slots(grid, (bp_span){row, row + 1});
        uint32_t end = run.last;
        run.last = run.first = find_cell(smaller, along, run, first_cell);
        while (run.last < end && bp_grid_cell(smaller, along[run.last].bits) <= last_cell)
            run.last++;
        worker->probes.items[worker->probes.count] = (bp_probe){ball, run, image};
        worker->probes.count += run.last > run.first;
        worker->tests += run.last - run.first;
    }
    if (worker->tests <= MOST_TESTS_PER_BALL * world->store.count + SPARE_TESTS)
        return true;
    world->cpu->grid.too_deep = true;
    return false;
}

static bool is_image(const bp_box *box, uint32_t image)
{
    return (box->period[0] || !bp_grid_periods(image, 0)) && (box->period[1] || !bp_grid_periods(image, 1));
}

static bool probe_level(const lister *list, const bp_level *level, bp_span slots)
{
    const bp_world *world = list->world;
    for (const bp_level *smaller = world->cpu->grid.levels; smaller < level; smaller++)
        for (uint32_t ball = slots.first; ball < slots.last; ball++) {
            double radii = (double)bp_store_radius(&world->store, ball) + smaller->balls.largest;
            int64_t reach = (int64_t)(radii * world->box.scale) + 1 + level->allowance + smaller->allowance;
            for (uint32_t image = 0; image < BP_IMAGES; image++)
                if (is_image(&world->box, image) && !probe_image(list, ball, smaller, reach, image))
                    return false;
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
    lister list = {world, worker, most_tests / tests_in_task + MOST_LINKS_PER_ROW * balls};

    worker->links.count = worker->tasks.count = worker->probes.count = 0;
    worker->tests = 0;
    size_t usual_tasks = world->cpu->kernels->lanes > 2 ? 5 * balls / 2 / world->cpu->kernels->lanes : balls;
    bool listed = BP_LIST_ROOM(&world->memory, worker->links, MOST_LINKS_PER_ROW * rows) &&
                  BP_LIST_ROOM(&world->memory, worker->tasks, usual_tasks) && bp_resolve_reserve(world, worker, balls);
    for (int level = 0; level < grid->level_count && listed; level++) {
        bp_span slots = worker->slots[level];
        world->cpu->kernels->anchor(world, &grid->levels[level], slots);
        for (uint32_t row = worker->rows[level].first; world->substep.lines.cells[0] && row < worker->rows[level].last;
             row++)
            bp_rooms_measure(world, &grid->levels[level], bp_grid_slots(grid, (bp_span){row, row + 1}));
        memset(grid->candidates + slots.first, 0, slots.last - slots.first); // a substep that failed leaves these set
        memset(grid->holds + slots.first, 0, slots.last - slots.first);
        listed = link_level(&list, &grid->levels[level], worker->rows[level]) &&
                 probe_level(&list, &grid->levels[level], slots);
    }
    if (!listed && !grid->too_deep)
        world->cpu->grid.out_of_memory = true;
    worker->tests += worker->tasks.count * tests_in_task;
}
