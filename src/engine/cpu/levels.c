#include "engine/cpu/levels.h"

#include "base/maths.h"
#include "engine/cpu/kernels.h"

#include <math.h>

// A level's cost is counted in tests of like balls. Each ball takes some however thin the crowd is, and more for each
// ball of its level in a square as wide as a row is tall. These are fitted to the kernels of 16 lanes.
static const double TESTS_PER_BALL = 18, TESTS_PER_NEIGHBOUR = 3.5;
static const double MIXED_TEST = 1.7, PROBE = 400, LEVEL = 10000;

// The box says little of how near the balls are to one another, so they are taken to cover this share of the plane.
static const double USUAL_PACKING = 0.4;

static const double USUAL_SKIN = 5;      // in geometric means of a diameter and a flight
static const double MOST_USUAL_SKIN = 2; // in diameters

// No packing has more than 2.3 times the usual neighbours, unless its sizes have separated.
static const double SEPARATED_ABOVE = 3;

// However its balls lie, a level of this many classes has a bounded number of tests, unless they are heaped.
enum { SAFE_CLASSES = 2 };

// The search rounds a position to 1/8192 of a row's height, and could not tell apart balls that were smaller still
// (dust_beside_a_giant_is_not_taken_for_a_heap).
enum { MOST_CLASSES = 10 };

static const bp_size_class NO_BALLS = {0, INFINITY, 0};

static void merge(bp_size_class *into, bp_size_class other)
{
    into->count += other.count;
    into->smallest = other.smallest < into->smallest ? other.smallest : into->smallest;
    into->largest = other.largest > into->largest ? other.largest : into->largest;
}

// Floats that are not negative are in the same order as their bits.
bp_size_class bp_levels_range(const bp_world *world, bp_span slots)
{
    const bp_column *radii = &world->store.columns[BP_COLUMN_RADIUS];
    bp_word low = {.fixed = INT32_MAX};
    bp_word high = {.fixed = 0};
    size_t count = slots.last - slots.first;
    world->cpu->kernels->bound(radii->values + (slots.first & radii->mask), radii->mask ? count : 1, &low.fixed,
                               &high.fixed);
    return (bp_size_class){count, low.real, high.real};
}

void bp_levels_begin_observing(bp_worker *worker)
{
    for (int size = 0; size < BP_MAX_LEVELS; size++)
        worker->classes[size] = NO_BALLS;
}

void bp_levels_observe(const bp_world *world, bp_span slots, bp_worker *worker)
{
    bp_size_class all = bp_levels_range(world, slots);
    uint32_t first = bp_levels_class(world, all.smallest);
    uint32_t last = bp_levels_class(world, all.largest);
    if (first == last) {
        merge(&worker->classes[first], all);
        return;
    }
    const bp_word *radii = world->store.columns[BP_COLUMN_RADIUS].values + slots.first;
    for (uint32_t size = first; size <= last; size++) {
        uint32_t least = (bp_word){.real = world->radii.smallest}.bits + (size << BP_CLASS_BITS);
        merge(&worker->classes[size], world->cpu->kernels->count_class(radii, all.count, least));
    }
}

// Sorting costs in proportion to flight / skin, and searching grows about as skin / diameter does. A survey before
// the first substep has no flight, and is quickest with few rows.
double bp_levels_usual_skin(const bp_grid *grid, double diameter)
{
    double skin = MOST_USUAL_SKIN * diameter;
    if (grid->flight > 0)
        skin = fmin(skin, USUAL_SKIN * sqrt(grid->flight * diameter));
    return fmin(fmax(skin, BP_LEAST_SKIN * diameter), 0x1p29);
}

size_t bp_levels_tasks(const bp_world *world, const bp_level *level)
{
    const bp_cpu *cpu = world->cpu;
    size_t tasks = 0;
    for (const bp_worker *worker = cpu->workers; worker < cpu->workers + cpu->threads.size; worker++) {
        bp_span own = worker->level_tasks[level - cpu->grid.levels];
        tasks += own.last - own.first;
    }
    return tasks;
}

// For each ball of a level whose rows are `height` units tall.
static double usual_tests(const bp_grid *grid, size_t balls, double height)
{
    return TESTS_PER_BALL + TESTS_PER_NEIGHBOUR * (double)balls / grid->usual_area * height * height;
}

// Of searching a level, and of its being probed by all the classes from `larger` up to `end`. A probe costs as many
// rows as it covers, but a level has hardly more rows than balls.
static double cost_of(const bp_world *world, bp_size_class level, const bp_size_class *larger, const bp_size_class *end)
{
    const bp_grid *grid = &world->cpu->grid;
    double diameter = 2.0 * level.largest * world->box.scale;
    double height = diameter + bp_levels_usual_skin(grid, diameter);
    double cost = LEVEL + (double)level.count * usual_tests(grid, level.count, height) *
                              (bp_size_class_is_mixed(level) ? MIXED_TEST : 1);
    for (; larger < end; larger++) {
        double rows = (larger->smallest + larger->largest) * world->box.scale / height;
        cost += PROBE * (double)larger->count * (2 + fmin(rows, (double)level.count));
    }
    return cost;
}

// Lists the classes that have balls, smallest first, and returns their number.
static int gather_classes(bp_world *world, bp_size_class *classes)
{
    bp_cpu *cpu = world->cpu;
    int count = 0;
    cpu->grid.usual_area = 0;
    for (uint32_t size = 0; size <= bp_levels_class(world, world->radii.largest) && size < BP_MAX_LEVELS; size++) {
        bp_size_class balls = NO_BALLS;
        for (int thread = 0; thread < cpu->threads.size; thread++)
            merge(&balls, cpu->workers[thread].classes[size]);
        if (balls.count == 0)
            continue;
        double area = BP_PI * balls.smallest * balls.largest * world->box.scale * world->box.scale;
        cpu->grid.usual_area += (double)balls.count * area / USUAL_PACKING;
        classes[count++] = balls;
    }
    return count;
}

static int classes_in(const bp_world *world, bp_size_class level)
{
    return (int)(bp_levels_class(world, level.largest) - bp_levels_class(world, level.smallest)) + 1;
}

// By dynamic programming, from the largest class down.
void bp_levels_choose(bp_world *world)
{
    bp_grid *grid = &world->cpu->grid;
    bp_size_class classes[BP_MAX_LEVELS];
    int count = gather_classes(world, classes);
    int most_classes = world->cpu->split_sizes ? 1 : grid->most_classes ? grid->most_classes : MOST_CLASSES;
    double costs[BP_MAX_LEVELS + 1] = {0}; // the least, of all the levels that begin with a class or after it
    int ends[BP_MAX_LEVELS];               // the class after the first of those levels
    for (int first = count - 1; first >= 0; first--) {
        bp_size_class level = NO_BALLS;
        for (int end = first + 1; end <= count; end++) {
            merge(&level, classes[end - 1]);
            double cost = cost_of(world, level, classes + end, classes + count) + costs[end];
            if (end == first + 1 || (classes_in(world, level) <= most_classes && cost < costs[first])) {
                costs[first] = cost;
                ends[first] = end;
            }
        }
    }

    grid->level_count = grid->main_level = 0;
    for (int first = 0; first < count; first = ends[first], grid->level_count++) {
        bp_size_class *balls = &grid->levels[grid->level_count].balls;
        *balls = NO_BALLS;
        for (int member = first; member < ends[first]; member++) {
            merge(balls, classes[member]);
            grid->level_of_class[bp_levels_class(world, classes[member].smallest)] = (uint8_t)grid->level_count;
        }
        if (balls->count > grid->levels[grid->main_level].balls.count)
            grid->main_level = grid->level_count;
    }
}

// However few balls a row has, it may have a task for each of its links.
static bool has_separated(const bp_world *world, const bp_level *level)
{
    const bp_grid *grid = &world->cpu->grid;
    double tests = (double)level->balls.count * usual_tests(grid, level->balls.count, 0x1p40 / level->inverse);
    double usual_tasks = (tests + LEVEL) / (BP_SHIFTS * world->cpu->kernels->lanes);
    return (double)bp_levels_tasks(world, level) >
           SEPARATED_ABOVE * usual_tasks + (double)BP_LINKS_PER_ROW * (level->rows.last - level->rows.first);
}

bool bp_levels_review(bp_world *world)
{
    bp_grid *grid = &world->cpu->grid;
    bool narrowed = false;
    for (const bp_level *level = grid->levels; level < grid->levels + grid->level_count; level++) {
        int classes = classes_in(world, level->balls);
        if (classes <= SAFE_CLASSES || !(grid->too_deep || has_separated(world, level)))
            continue;
        int most = grid->too_deep ? SAFE_CLASSES : classes - 1;
        grid->most_classes = narrowed && grid->most_classes < most ? grid->most_classes : most;
        grid->skin = 0; // it suited the larger balls
        narrowed = true;
    }
    return narrowed;
}
