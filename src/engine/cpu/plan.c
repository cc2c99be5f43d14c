#include "engine/cpu/plan.h"

#include "engine/cpu/kernels.h"

#include <math.h>

static const double FIRST_SKIN = 2;        // in diameters
static const double LEAST_SKIN = 1.0 / 16; // likewise
static const double LEAST_HEIGHT = 1024;   // of a row, in units
static const double MOST_POINTS = 8192;    // in the height of a row
static const double HASH_ABOVE = 12;       // cells for each ball

// What things cost, in tasks of like balls in vectors of up to 8 lanes.
static const double SORT_PER_BALL = 3, SORT_PER_ROW = 50, SORT_FIXED = 300, MIXED_TASK = 1.7, PROBE = 2;
static const double WIDER_TASK = 1.8;
static const double SORTS_BEFORE_REVIEW = 32;

void bp_plan_begin_observing(bp_worker *worker)
{
    worker->bounds = (bp_bounds){{INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN}};
    for (int size = 0; size < BP_MAX_LEVELS; size++)
        worker->classes[size] = (bp_size_class){0, INFINITY, 0};
}

static void merge_class(bp_size_class *into, bp_size_class other)
{
    into->count += other.count;
    into->smallest = other.smallest < into->smallest ? other.smallest : into->smallest;
    into->largest = other.largest > into->largest ? other.largest : into->largest;
}

void bp_plan_observe(const bp_world *world, bp_span slots, bp_worker *worker)
{
    size_t count = slots.last - slots.first;
    for (int axis = 0; axis < 2; axis++)
        world->cpu->kernels->bound(bp_store_positions(&world->store, axis) + slots.first, count,
                                   &worker->bounds.low[axis], &worker->bounds.high[axis]);
    if (bp_plan_class(world, world->radii.largest) == 0) {
        merge_class(&worker->classes[0], (bp_size_class){count, world->radii.smallest, world->radii.largest});
        return;
    }
    for (uint32_t slot = slots.first; slot < slots.last; slot++) {
        float radius = bp_store_radius(&world->store, slot);
        merge_class(&worker->classes[bp_plan_class(world, radius)], (bp_size_class){1, radius, radius});
    }
}

static double diameter_of(const bp_world *world, const bp_level *level)
{
    return 2.0 * level->balls.largest * world->box.scale;
}

// The farthest that a ball may drift, whatever the skin: beyond this it could meet an image two periods away.
static double longest_drift(const bp_box *box)
{
    return bp_box_shortest_period(box) / 4;
}

// The level with the most tasks. It need not have the most balls: a skin that suits large ones is thick for dust.
static const bp_level *busiest_level(const bp_world *world)
{
    const bp_grid *grid = &world->cpu->grid;
    size_t tasks[BP_MAX_LEVELS] = {0};
    for (const bp_worker *worker = world->cpu->workers; worker < world->cpu->workers + world->cpu->threads.size;
         worker++) {
        uint32_t listed = 0;
        for (int level = 0; level < grid->level_count; level++) {
            bp_span rows = worker->rows[level];
            uint32_t end = rows.first < rows.last ? grid->rows.items[rows.last - 1].task_end : listed;
            tasks[level] += end - listed;
            listed = end;
        }
    }
    int busiest = grid->main_level;
    for (int level = 0; level < grid->level_count; level++)
        busiest = tasks[level] > tasks[busiest] ? level : busiest;
    return &grid->levels[busiest];
}

// Slow balls would keep a poor skin for long, so it is chosen anew once searching has cost many times what a sort does.
bool bp_plan_is_due(const bp_world *world)
{
    const bp_grid *grid = &world->cpu->grid;
    double tasks = (double)grid->listed_tests * grid->age / (BP_SHIFTS * world->cpu->kernels->lanes);
    return grid->age + 1 >= BP_OLDEST_SORT ||
           tasks > SORTS_BEFORE_REVIEW * (SORT_PER_BALL * (double)grid->balls + SORT_FIXED);
}

// A thicker skin makes sorts rarer and tasks more. A vector of balls has about two tasks however thin the crowd, and
// most others grow with the square of the rows' height. But each link has one too, and taller rows make fewer links,
// which is what counts in a narrow box.
void bp_plan_skin(bp_world *world, double drift_rate)
{
    bp_grid *grid = &world->cpu->grid;
    double balls = (double)world->store.count;
    if (balls > 1.25 * (double)grid->balls || balls < (double)grid->balls / 2)
        grid->skin = 0; // it was chosen for another world
    if (grid->skin == 0 || drift_rate == 0)
        return;

    double tasks = 0;
    double probes = 0;
    double links = 0;
    for (const bp_worker *worker = world->cpu->workers; worker < world->cpu->workers + world->cpu->threads.size;
         worker++) {
        tasks += (double)worker->tasks.count;
        probes += (double)worker->probes.count;
        links += (double)worker->links.count;
    }
    double fixed = fmax(1.8 * balls / world->cpu->kernels->lanes, links);
    double growing = fmax(tasks - fixed, 0.2 * (tasks - links) + 0.01 * balls);
    const bp_level *level = busiest_level(world);
    growing =
        growing * (level->mixed ? MIXED_TASK : 1) * (world->cpu->kernels->lanes > 8 ? WIDER_TASK : 1) + PROBE * probes;
    double diameter = diameter_of(world, level);
    double best_cost = INFINITY;
    double best_skin = grid->skin;
    static const double factors[] = {1, 0.9, 1.1, 0.75, 1.35, 0.5, 2};
    for (size_t i = 0; i < sizeof factors / sizeof *factors; i++) {
        double skin = fmin(fmax(grid->skin * factors[i], LEAST_SKIN * diameter), 0x1p29);
        double height = (diameter + skin) / (diameter + grid->skin);
        double lifetime = fmin(fmin(skin / 2, longest_drift(&world->box)) / drift_rate + 0.5, BP_OLDEST_SORT);
        double sorting = SORT_PER_BALL * balls + SORT_PER_ROW * (double)grid->rows.count / height + SORT_FIXED;
        double cost = growing * height * height + links / height + sorting / fmax(lifetime, 1);
        if (cost < best_cost) {
            best_cost = cost;
            best_skin = skin;
        }
    }
    grid->skin = best_skin;
}

bool bp_plan_thin_skin(bp_world *world)
{
    bp_grid *grid = &world->cpu->grid;
    bool thick = grid->skin > LEAST_SKIN * diameter_of(world, &grid->levels[0]);
    grid->skin /= thick ? 8 : 1;
    return thick;
}

static void gather_levels(bp_world *world)
{
    bp_grid *grid = &world->cpu->grid;
    grid->level_count = grid->main_level = 0;
    for (int size = 0; size < BP_MAX_LEVELS; size++) {
        bp_size_class balls = world->cpu->workers[0].classes[size];
        for (int thread = 1; thread < world->cpu->threads.size; thread++)
            merge_class(&balls, world->cpu->workers[thread].classes[size]);
        if (balls.count == 0)
            continue;
        grid->levels[grid->level_count].balls = balls;
        if (balls.count > grid->levels[grid->main_level].balls.count)
            grid->main_level = grid->level_count;
        grid->level_of_class[size] = (uint8_t)grid->level_count++;
    }
}

static void shape_level(const bp_world *world, bp_level *level)
{
    const bp_box *box = &world->box;
    const bp_grid *grid = &world->cpu->grid;
    double diameter = diameter_of(world, level);
    double height = fmax(ceil(diameter + fmax(grid->skin, LEAST_SKIN * diameter)), LEAST_HEIGHT);
    double allowance = fmin((height - diameter) / 2, longest_drift(box));
    level->inverse = (uint32_t)(0x1p40 / height); // rounding down makes rows taller, never shorter
    level->last_row = UINT32_MAX;
    if (box->period[1 - grid->along]) {
        uint32_t whole_rows = bp_grid_row(level, (uint32_t)box->size[1 - grid->along]);
        level->last_row = whole_rows ? whole_rows - 1 : 0;
    }
    if (world->cpu->slab)
        allowance = fmin(allowance, world->cpu->slab->narrowest / 2.0 - world->whole.radii.largest * box->scale - 1);
    level->allowance = (int32_t)allowance;

    level->shift = 0;
    while (level->shift < 16 && height > MOST_POINTS * (1 << level->shift))
        level->shift++;
    // Cutting changes a difference by less than one point along each axis, and an image's offset by a half more.
    level->slack = bp_box_is_periodic(box) ? 1.07F : 0.71F;
    level->mixed = level->balls.largest > 1.01F * level->balls.smallest;
    double reach = diameter / (1 << level->shift) + 2 * level->slack;
    level->limit = (uint32_t)(reach * reach) + 1;
    int32_t half = (1 << level->shift) / 2;
    for (uint32_t image = 0; image < BP_IMAGES; image++)
        level->offsets[image] = bp_grid_point(bp_grid_periods(image, 0) * box->size[0] + half,
                                              bp_grid_periods(image, 1) * box->size[1] + half, level->shift);
}

void bp_plan_grid(bp_world *world)
{
    bp_grid *grid = &world->cpu->grid;
    gather_levels(world);
    if (grid->level_count == 0) { // a rank may have no balls
        grid->bin_count = 0;
        return;
    }
    if (grid->skin == 0)
        grid->skin = fmin(FIRST_SKIN * diameter_of(world, &grid->levels[grid->main_level]), 0x1p29);

    bp_bounds bounds = world->cpu->workers[0].bounds;
    for (int thread = 1; thread < world->cpu->threads.size; thread++)
        for (int axis = 0; axis < 2; axis++) {
            const bp_bounds *other = &world->cpu->workers[thread].bounds;
            bounds.low[axis] = other->low[axis] < bounds.low[axis] ? other->low[axis] : bounds.low[axis];
            bounds.high[axis] = other->high[axis] > bounds.high[axis] ? other->high[axis] : bounds.high[axis];
        }
    // Turning the rows scrambles the order, so it must be clearly worth it.
    int along = grid->along;
    if (world->cpu->slab)
        along = grid->along = world->cpu->slab->along;
    else if (bounds.high[along] - bounds.low[along] > 1.5 * (bounds.high[1 - along] - bounds.low[1 - along]))
        along = grid->along = 1 - along;

    double cells = 0;
    grid->bin_count = 0;
    for (bp_level *level = grid->levels; level < grid->levels + grid->level_count; level++) {
        shape_level(world, level);
        if (level == grid->levels || level->allowance < grid->least_allowance)
            grid->least_allowance = level->allowance;
        level->first_row = bp_grid_row(level, (uint32_t)bounds.low[1 - along]);
        level->first_bin = (uint32_t)grid->bin_count;
        uint32_t rows = bp_grid_row(level, (uint32_t)bounds.high[1 - along]) - level->first_row + 1;
        uint32_t columns = bp_grid_cell(level, (uint32_t)(bounds.high[along] - bounds.low[along])) + 1;
        grid->bin_count += rows;
        cells += rows + fmin(rows, (double)level->balls.count) * (level->balls.count > 1 ? columns : 1);
    }
    grid->hashed = world->broadphase == BP_BROADPHASE_HASH ||
                   (world->broadphase == BP_BROADPHASE_AUTO && cells > HASH_ABOVE * (double)world->store.count + 1024);
}
