#include "engine/cpu/plan.h"

#include "engine/cpu/kernels.h"
#include "engine/cpu/levels.h"

#include <math.h>

static const double MOST_LISTED_SKIN = 0.5; // with a neighbour list, in the smallest diameters
static const double LEAST_HEIGHT = 1024;    // of a row, in units
static const double MOST_POINTS = 8192;     // in the height of a row
static const double HASH_ABOVE = 12;        // cells for each ball

// What things cost, in tasks of like balls in vectors of up to 8 lanes.
static const double SORT_PER_BALL = 3, SORT_PER_ROW = 50, SORT_FIXED = 300, SORT_PER_PROBE = 5, MIXED_TASK = 1.7;
static const double NEIGHBOUR = 1, LISTING_NEIGHBOUR = 2.5;
static const double WIDER_TASK = 1.8;
static const double SORTS_BEFORE_REVIEW = 32;

void bp_plan_begin_observing(bp_worker *worker)
{
    worker->bounds = (bp_bounds){{INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN}};
    bp_levels_begin_observing(worker);
}

void bp_plan_observe(const bp_world *world, bp_span slots, bp_worker *worker)
{
    size_t count = slots.last - slots.first;
    for (int axis = 0; axis < 2; axis++)
        world->cpu->kernels->bound(bp_store_positions(&world->store, axis) + slots.first, count,
                                   &worker->bounds.low[axis], &worker->bounds.high[axis]);
    bp_levels_observe(world, slots, worker);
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
    const bp_level *busiest = &grid->levels[grid->main_level];
    for (const bp_level *level = grid->levels; level < grid->levels + grid->level_count; level++)
        busiest = bp_levels_tasks(world, level) > bp_levels_tasks(world, busiest) ? level : busiest;
    return busiest;
}

// Slow balls would keep a poor skin for long, so it is chosen anew once searching has cost many times what a sort does.
bool bp_plan_is_due(const bp_world *world)
{
    const bp_grid *grid = &world->cpu->grid;
    double tasks = (double)grid->listed_tests * grid->age / (BP_SHIFTS * world->cpu->kernels->lanes);
    return grid->age + 1 >= BP_OLDEST_SORT ||
           (!grid->listed && tasks > SORTS_BEFORE_REVIEW * (SORT_PER_BALL * (double)grid->balls + SORT_FIXED));
}

// A thicker skin makes sorts rarer and tasks more. A vector of balls has about two tasks however thin the crowd, and
// most others grow with the square of the rows' height. But each link has one too, and taller rows make fewer links,
// which is what counts in a narrow box.
void bp_plan_skin(bp_world *world, double drift_rate)
{
    bp_grid *grid = &world->cpu->grid;
    double balls = (double)world->store.count;
    if (balls > 1.25 * (double)grid->balls || balls < (double)grid->balls / 2) {
        grid->skin = 0; // both were chosen for another world
        grid->most_classes = 0;
    }
    if (grid->skin == 0 || drift_rate == 0)
        return;

    double tasks = 0;
    double probes = 0;
    double links = 0;
    double neighbours = 0;
    for (const bp_worker *worker = world->cpu->workers; worker < world->cpu->workers + world->cpu->threads.size;
         worker++) {
        tasks += (double)worker->tasks.count;
        probes += (double)worker->probes.count;
        links += (double)worker->links.count;
        neighbours += (double)worker->neighbour_count;
    }
    double fixed = fmax(1.8 * balls / world->cpu->kernels->lanes, links);
    double growing = fmax(tasks - fixed, 0.2 * (tasks - links) + 0.01 * balls);
    const bp_level *level = busiest_level(world);
    growing *= (level->mixed ? MIXED_TASK : 1) * (world->cpu->kernels->lanes > 8 ? WIDER_TASK : 1);
    double diameter = diameter_of(world, level);
    double best_cost = INFINITY;
    double best_skin = grid->skin;
    static const double factors[] = {1, 0.9, 1.1, 0.75, 1.35, 0.5, 2, 0.25};
    for (size_t i = 0; i < sizeof factors / sizeof *factors; i++) {
        double skin = fmin(fmax(grid->skin * factors[i], BP_LEAST_SKIN * diameter), 0x1p29);
        double height = (diameter + skin) / (diameter + grid->skin);
        double lifetime = fmin(fmin(skin / 2, longest_drift(&world->box)) / drift_rate + 0.5, BP_OLDEST_SORT);
        double sorting = SORT_PER_BALL * balls + SORT_PER_ROW * (double)grid->rows.count / height +
                         SORT_PER_PROBE * probes + SORT_FIXED;
        double searching = growing * height * height + links / height;
        double listed = neighbours * height * height;
        double cost = grid->listed
                          ? NEIGHBOUR * listed + (sorting + searching + LISTING_NEIGHBOUR * listed) / fmax(lifetime, 1)
                          : searching + sorting / fmax(lifetime, 1);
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
    bool thick = grid->skin > BP_LEAST_SKIN * diameter_of(world, &grid->levels[0]);
    grid->skin /= thick ? 8 : 1;
    return thick;
}

static void shape_level(const bp_world *world, bp_level *level)
{
    const bp_box *box = &world->box;
    const bp_grid *grid = &world->cpu->grid;
    double diameter = diameter_of(world, level);
    // In a list, a skin that is thin for a level's largest balls could give its smallest dozens of neighbours.
    double least_skin =
        BP_LEAST_SKIN * (grid->listed ? fmax(2.0 * level->balls.smallest * box->scale, diameter / 32) : diameter);
    double height = fmax(ceil(diameter + fmax(grid->skin, least_skin)), LEAST_HEIGHT);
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
    level->margin = grid->listed ? 1.4143F * (float)level->allowance : 0; // it may drift along both axes
    level->slack = (bp_box_is_periodic(box) ? 1.07F : 0.71F) + level->margin / (float)(1 << level->shift);
    level->mixed = bp_size_class_is_mixed(level->balls);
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
    bp_levels_choose(world);
    if (grid->level_count == 0) { // a rank may have no balls
        grid->bin_count = 0;
        return;
    }
    if (grid->skin == 0)
        grid->skin = bp_levels_usual_skin(grid, diameter_of(world, &grid->levels[grid->main_level]));
    if (grid->listed)
        grid->skin = fmin(grid->skin, MOST_LISTED_SKIN * 2 * world->radii.smallest * world->box.scale);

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
