// The cost models that choose the grid's levels (ranges of radii) and skin (the margin in a row's height), and the code
// that derives the rest of the grid's shape from them. tuning.h explains the trade-offs, and grid.h and tiles.h the
// terms.
#include "engine/cpu/tuning.h"

#include "base/maths.h"
#include "engine/cpu/kernels.h"
#include "engine/cpu/slab.h"
#include "engine/cpu/tiles.h"

#include <math.h>

static const double MIN_SKIN = 1.0 / 16; // in diameters
static const double MAX_SKIN = 0x1p29;   // in position units

// Returns the largest diameter of some balls, in position units.
static double diameter_of(const bp_world *world, bp_radius_stats balls)
{
    return 2.0 * balls.largest * world->box.scale;
}

// Returns whether radii differ too much for the broadphase to treat them all as the largest.
static bool is_mixed(bp_radius_stats balls)
{
    return balls.largest > 1.01F * balls.smallest;
}

// Returns the limit on drift in a periodic box, in position units. Beyond it, a ball could reach two periods away.
static double periodic_drift_limit(const bp_box *box)
{
    return bp_box_shortest_period(box) / 4;
}

// Returns the number of tiles that the last sort listed for a level.
static size_t count_tiles(const bp_cpu *cpu, const bp_level *level)
{
    size_t tiles = 0;
    for (const bp_worker *worker = cpu->workers; worker < cpu->workers + cpu->threads.size; worker++) {
        bp_range own = worker->level_tiles[level - cpu->grid.levels];
        tiles += own.end - own.first;
    }
    return tiles;
}

// ---- Sampling the balls ---------------------------------------------------------------------------------------------

static const bp_radius_stats NO_BALLS = {0, INFINITY, 0};

static void merge(bp_radius_stats *into, bp_radius_stats other)
{
    into->count += other.count;
    into->smallest = other.smallest < into->smallest ? other.smallest : into->smallest;
    into->largest = other.largest > into->largest ? other.largest : into->largest;
}

// Positive floats are in the same order as their bits, so the kernel for integers can find their extremes.
bp_radius_stats bp_tuning_radius_stats(const bp_world *world, bp_range slots)
{
    const bp_column *radii = &world->store.columns[BP_COLUMN_RADIUS];
    bp_word low = {.fixed = INT32_MAX};
    bp_word high = {.fixed = 0};
    size_t count = slots.end - slots.first;
    // The mask is 0 if all balls share one radius, and otherwise all ones.
    world->cpu->kernels->extend_interval(radii->values + (slots.first & radii->mask), radii->mask ? count : 1,
                                         &low.fixed, &high.fixed);
    return (bp_radius_stats){count, low.real, high.real};
}

void bp_tuning_reset_sample(bp_worker *worker)
{
    worker->bounds = (bp_bounds){{INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN}};
    for (int size_class = 0; size_class < BP_MAX_LEVELS; size_class++)
        worker->classes[size_class] = NO_BALLS;
}

void bp_tuning_sample(const bp_world *world, bp_range slots, bp_worker *worker)
{
    bp_kernels_extend_bounds(world->cpu->kernels, &world->store, slots, &worker->bounds);
    bp_radius_stats all = bp_tuning_radius_stats(world, slots);
    uint32_t first = bp_tuning_size_class(world, all.smallest);
    uint32_t last = bp_tuning_size_class(world, all.largest);
    if (first == last) {
        merge(&worker->classes[first], all);
        return;
    }
    const bp_word *radii = world->store.columns[BP_COLUMN_RADIUS].values + slots.first;
    for (uint32_t size_class = first; size_class <= last; size_class++) {
        uint32_t class_start = (bp_word){.real = world->radii.smallest}.bits + (size_class << BP_CLASS_BITS);
        merge(&worker->classes[size_class], world->cpu->kernels->count_class(radii, all.count, class_start));
    }
}

// ---- The skin -------------------------------------------------------------------------------------------------------

// These costs are multiples of that of testing one tile of equal balls, with vectors of up to 8 lanes.
static const double SORT_PER_BALL = 3, SORT_PER_ROW = 50, SORT_PER_CROSS_TILE = 5, SORT_FIXED = 300;
static const double MIXED_TILE = 1.7, WIDE_TILE = 1.8;            // a tile of mixed radii, and a tile of 16 lanes
static const double USING_NEIGHBOUR = 1, LISTING_NEIGHBOUR = 2.5; // for each pair of a neighbour list

// A sort is also due after this many substeps, or once testing tiles has cost as much as this many sorts. Otherwise
// slow balls, which seldom need a sort, would keep a poor skin for a long time.
enum { MAX_SUBSTEPS_PER_SORT = 256 };
static const double SORTS_BEFORE_RETUNING = 32;

// Returns a first guess at the skin for balls of a diameter, both in position units. `flight` is the farthest that a
// ball moves in a substep. The cost of sorting is proportional to flight / skin and that of testing grows about as skin
// / diameter, so the best skin is proportional to the geometric mean of flight and diameter. A search for overlaps
// before the first substep has no flight, and is quickest with few rows.
static double initial_skin(const bp_grid *grid, double diameter)
{
    double skin = 2 * diameter;
    if (grid->flight > 0)
        skin = fmin(skin, 5 * sqrt(grid->flight * diameter));
    return bp_maths_clamp(skin, MIN_SKIN * diameter, MAX_SKIN);
}

bool bp_tuning_is_due(const bp_world *world)
{
    const bp_grid *grid = &world->cpu->grid;
    double tested = (double)grid->pair_tests * grid->substeps_since_sort / (BP_TILE_WIDTH * world->cpu->kernels->lanes);
    double sort_cost = SORT_PER_BALL * (double)grid->balls_at_sort + SORT_FIXED;
    return grid->substeps_since_sort + 1 >= MAX_SUBSTEPS_PER_SORT ||
           (!grid->has_neighbour_list && tested > SORTS_BEFORE_RETUNING * sort_cost);
}

// Returns the level with the most tiles. It need not have the most balls: a skin that suits large balls is thick for
// tiny ones.
static const bp_level *busiest_level(const bp_cpu *cpu)
{
    const bp_level *busiest = &cpu->grid.levels[cpu->grid.main_level];
    for (const bp_level *level = cpu->grid.levels; level < cpu->grid.levels + cpu->grid.level_count; level++)
        busiest = count_tiles(cpu, level) > count_tiles(cpu, busiest) ? level : busiest;
    return busiest;
}

// Tries a few multiples of the skin, and keeps the one with the least predicted cost per substep. A vector of balls has
// about two tiles however sparse the world is, and the number of further tiles grows with the square of the rows'
// height. Each row pair also has a tile. Taller rows make fewer row pairs, which is the main effect in a narrow box.
void bp_tuning_choose_skin(bp_world *world, double drift_rate)
{
    bp_cpu *cpu = world->cpu;
    bp_grid *grid = &cpu->grid;
    double balls = (double)world->store.count;
    if (balls > 1.25 * (double)grid->balls_at_sort || balls < (double)grid->balls_at_sort / 2) {
        grid->skin = 0; // The world has changed too much for either setting to suit it, and 0 resets each.
        grid->max_classes = 0;
    }
    if (grid->skin == 0 || drift_rate == 0)
        return;

    double tiles = 0;
    double cross_tiles = 0;
    double row_pairs = 0;
    double neighbours = 0;
    for (const bp_worker *worker = cpu->workers; worker < cpu->workers + cpu->threads.size; worker++) {
        tiles += (double)worker->tiles.count;
        cross_tiles += (double)worker->cross_tiles.count;
        row_pairs += (double)worker->row_pairs.count;
        neighbours += (double)worker->neighbour_count;
    }
    double fixed_tiles = fmax(1.8 * balls / cpu->kernels->lanes, row_pairs);
    // This is the cost of the tiles whose number grows with the rows' height. A floor keeps it positive.
    double growing_cost = fmax(tiles - fixed_tiles, 0.2 * (tiles - row_pairs) + 0.01 * balls);
    const bp_level *level = busiest_level(cpu);
    growing_cost *= (level->mixed ? MIXED_TILE : 1) * (cpu->kernels->lanes > 8 ? WIDE_TILE : 1);
    double diameter = diameter_of(world, level->balls);

    double best_cost = INFINITY;
    double best_skin = grid->skin;
    static const double factors[] = {1, 0.9, 1.1, 0.75, 1.35, 0.5, 2, 0.25};
    for (size_t i = 0; i < sizeof factors / sizeof *factors; i++) {
        double skin = bp_maths_clamp(grid->skin * factors[i], MIN_SKIN * diameter, MAX_SKIN);
        double growth = (diameter + skin) / (diameter + grid->skin); // of the rows' height
        double max_drift = fmin(skin / 2, periodic_drift_limit(&world->box));
        double substeps = bp_maths_clamp(max_drift / drift_rate + 0.5, 1, MAX_SUBSTEPS_PER_SORT); // between sorts
        double sorting = SORT_PER_BALL * balls + SORT_PER_ROW * (double)grid->rows.count / growth +
                         SORT_PER_CROSS_TILE * cross_tiles + SORT_FIXED;
        double testing = growing_cost * growth * growth + row_pairs / growth;
        double pairs = neighbours * growth * growth;
        double cost = grid->has_neighbour_list
                          ? USING_NEIGHBOUR * pairs + (sorting + testing + LISTING_NEIGHBOUR * pairs) / substeps
                          : testing + sorting / substeps;
        if (cost < best_cost) {
            best_cost = cost;
            best_skin = skin;
        }
    }
    grid->skin = best_skin;
}

// ---- The levels -----------------------------------------------------------------------------------------------------

// These costs are multiples of that of one test between equal balls, and are fitted to the kernels of 16 lanes. A ball
// needs TESTS_PER_BALL however sparse the world is, and TESTS_PER_NEIGHBOUR for each ball of its level that lies in a
// square whose side is a row's height.
static const double TESTS_PER_BALL = 18, TESTS_PER_NEIGHBOUR = 3.5;
static const double MIXED_TEST = 1.7, PER_LEVEL = 10000;
static const double PER_ROW_CROSSED = 400; // for each row of a lower level that a larger ball covers

// The balls are assumed to have this packing fraction, since the box's size says little about how near they are.
static const double TYPICAL_PACKING = 0.4;

// A level's sizes count as segregated if it has this many times the typical number of tiles. No well-mixed packing has
// more than 2.3 times the typical neighbours.
static const double SEGREGATED_ABOVE = 3;

// A level of at most this many size classes has a bounded number of tests for each ball, unless the balls are heaped.
enum { SAFE_CLASSES = 2 };

// The most size classes in a level. A coarse unit is at least 1/8192 of a row's height, so a level of more classes
// could not tell its smallest balls apart (test: tiny_balls_beside_a_huge_one_are_not_refused).
enum { MAX_CLASSES = 10 };

// Returns the tests that each ball of a level typically needs, if its rows are `height` position units tall.
static double typical_tests(const bp_grid *grid, size_t balls, double height)
{
    return TESTS_PER_BALL + TESTS_PER_NEIGHBOUR * (double)balls / grid->typical_area * height * height;
}

// Returns the cost of a level's tiles, and of its cross tiles with the classes from `larger` up to `end`. A larger
// ball's cost is proportional to the rows that it covers, but a level has no more occupied rows than balls.
static double level_cost(const bp_world *world, bp_radius_stats level, const bp_radius_stats *larger,
                         const bp_radius_stats *end)
{
    const bp_grid *grid = &world->cpu->grid;
    double diameter = diameter_of(world, level);
    double height = diameter + initial_skin(grid, diameter);
    double cost =
        PER_LEVEL + (double)level.count * typical_tests(grid, level.count, height) * (is_mixed(level) ? MIXED_TEST : 1);
    for (; larger < end; larger++) {
        double rows = (larger->smallest + larger->largest) * world->box.scale / height;
        cost += PER_ROW_CROSSED * (double)larger->count * (2 + fmin(rows, (double)level.count));
    }
    return cost;
}

// Merges the workers' samples into a list of the classes that have balls, smallest first, and returns its length. Also
// sets grid.typical_area.
static int gather_classes(bp_world *world, bp_radius_stats *classes)
{
    bp_cpu *cpu = world->cpu;
    int count = 0;
    cpu->grid.typical_area = 0;
    for (uint32_t size_class = 0;
         size_class <= bp_tuning_size_class(world, world->radii.largest) && size_class < BP_MAX_LEVELS; size_class++) {
        bp_radius_stats balls = NO_BALLS;
        for (int thread = 0; thread < cpu->threads.size; thread++)
            merge(&balls, cpu->workers[thread].classes[size_class]);
        if (balls.count == 0)
            continue;
        double area = BP_PI * balls.smallest * balls.largest * world->box.scale * world->box.scale;
        cpu->grid.typical_area += (double)balls.count * area / TYPICAL_PACKING;
        classes[count++] = balls;
    }
    return count;
}

static int classes_spanned(const bp_world *world, bp_radius_stats level)
{
    return (int)(bp_tuning_size_class(world, level.largest) - bp_tuning_size_class(world, level.smallest)) + 1;
}

// Cuts the list of classes into the levels that cost least, by dynamic programming from the largest class down.
static void choose_levels(bp_world *world)
{
    bp_grid *grid = &world->cpu->grid;
    bp_radius_stats classes[BP_MAX_LEVELS];
    int count = gather_classes(world, classes);
    int max_classes = world->cpu->split_sizes ? 1 : grid->max_classes ? grid->max_classes : MAX_CLASSES;
    double costs[BP_MAX_LEVELS + 1] = {0}; // costs[i] is the cost of the best levels for the classes from i up.
    int ends[BP_MAX_LEVELS];               // ends[i] is the class at which the first of those levels ends.
    for (int first = count - 1; first >= 0; first--) {
        bp_radius_stats level = NO_BALLS;
        for (int end = first + 1; end <= count; end++) {
            merge(&level, classes[end - 1]);
            double cost = level_cost(world, level, classes + end, classes + count) + costs[end];
            if (end == first + 1 || (classes_spanned(world, level) <= max_classes && cost < costs[first])) {
                costs[first] = cost;
                ends[first] = end;
            }
        }
    }

    grid->level_count = grid->main_level = 0;
    for (int first = 0; first < count; first = ends[first], grid->level_count++) {
        bp_radius_stats *balls = &grid->levels[grid->level_count].balls;
        *balls = NO_BALLS;
        for (int i = first; i < ends[first]; i++) {
            merge(balls, classes[i]);
            grid->level_of_class[bp_tuning_size_class(world, classes[i].smallest)] = (uint8_t)grid->level_count;
        }
        if (balls->count > grid->levels[grid->main_level].balls.count)
            grid->main_level = grid->level_count;
    }
}

// Returns whether a level has far more tiles than well-mixed sizes would give, which means that its small balls have
// crowded together. However few balls a row has, it may have a tile for each of its row pairs.
static bool has_segregated(const bp_cpu *cpu, const bp_level *level)
{
    double height = 0x1p40 / level->inverse_height;
    double tests = (double)level->balls.count * typical_tests(&cpu->grid, level->balls.count, height);
    double typical_tiles = (tests + PER_LEVEL) / (BP_TILE_WIDTH * cpu->kernels->lanes);
    return (double)count_tiles(cpu, level) >
           SEGREGATED_ABOVE * typical_tiles + (double)BP_ROW_PAIRS_PER_ROW * (level->rows.end - level->rows.first);
}

bool bp_tuning_revise(bp_world *world)
{
    bp_grid *grid = &world->cpu->grid;
    bool narrowed = false;
    for (const bp_level *level = grid->levels; level < grid->levels + grid->level_count; level++) {
        int class_count = classes_spanned(world, level->balls);
        if (class_count <= SAFE_CLASSES || !(grid->too_many_contacts || has_segregated(world->cpu, level)))
            continue;
        int limit = grid->too_many_contacts ? SAFE_CLASSES : class_count - 1;
        grid->max_classes = narrowed && grid->max_classes < limit ? grid->max_classes : limit;
        grid->skin = 0; // The old skin suited the level's larger balls, so choose it anew.
        narrowed = true;
    }
    if (narrowed)
        return true;
    bool thinning = grid->too_many_contacts && grid->skin > MIN_SKIN * diameter_of(world, grid->levels[0].balls);
    if (thinning)
        grid->skin /= 8;
    return thinning;
}

// ---- The shape of the grid ------------------------------------------------------------------------------------------

static const double MIN_HEIGHT = 1024;        // of a row, in position units
static const double MAX_COARSE_HEIGHT = 8192; // of a row in coarse units, so that 16 bits span at least eight rows
static const double MAX_LIST_SKIN = 0.5;      // with a neighbour list, in diameters of the smallest ball
static const double HASH_ABOVE = 12;          // the sort uses the spatial hash above this many buckets per ball

// Sets a level's row height, its limit on drift, and the constants of its coarse test.
static void shape_level(const bp_world *world, bp_level *level)
{
    const bp_box *box = &world->box;
    const bp_cpu *cpu = world->cpu;
    const bp_grid *grid = &cpu->grid;
    double diameter = diameter_of(world, level->balls);
    // With a neighbour list, the least skin follows the smallest balls. A skin that is thin for the largest balls could
    // otherwise give the smallest dozens of neighbours.
    double list_diameter = fmax(2.0 * level->balls.smallest * box->scale, diameter / 32);
    double min_skin = MIN_SKIN * (grid->has_neighbour_list ? list_diameter : diameter);
    double height = fmax(ceil(diameter + fmax(grid->skin, min_skin)), MIN_HEIGHT);
    level->inverse_height = (uint32_t)(0x1p40 / height); // Rounding down makes rows taller, never shorter.
    level->last_row = UINT32_MAX;
    if (box->period[1 - grid->row_axis]) {
        uint32_t whole_rows = bp_grid_row_at(level, (uint32_t)box->size[1 - grid->row_axis]);
        level->last_row = whole_rows ? whole_rows - 1 : 0;
    }

    double max_drift = fmin((height - diameter) / 2, periodic_drift_limit(box));
    if (cpu->slab) // Balls of the MPI ranks on opposite sides of the narrowest slab must not be able to touch.
        max_drift = fmin(max_drift, cpu->slab->narrowest / 2.0 - world->global.radii.largest * box->scale - 1);
    level->max_drift = (int32_t)max_drift;

    level->coarse_shift = 0;
    while (level->coarse_shift < 16 && height > MAX_COARSE_HEIGHT * (1 << level->coarse_shift))
        level->coarse_shift++;
    const int32_t coarse_unit = 1 << level->coarse_shift;
    // A ball may drift along both axes at once, hence the square root of two.
    level->list_margin = grid->has_neighbour_list ? 1.4143F * (float)level->max_drift : 0;
    // Truncation changes a difference by under one coarse unit along each axis, and rounding a periodic image's offset
    // adds half a coarse unit. Each of the two balls is padded by half the diagonal of that error.
    level->padding = (bp_box_is_periodic(box) ? 1.07F : 0.71F) + level->list_margin / (float)coarse_unit;
    level->mixed = is_mixed(level->balls);
    double reach = diameter / coarse_unit + 2 * level->padding;
    level->reach_squared = (uint32_t)(reach * reach) + 1;
    for (uint32_t image = 0; image < BP_IMAGES; image++)
        level->image_offsets[image] =
            bp_grid_coarse(bp_grid_image_periods(image, 0) * box->size[0] + coarse_unit / 2,
                           bp_grid_image_periods(image, 1) * box->size[1] + coarse_unit / 2, level->coarse_shift);
}

static bp_bounds gather_bounds(const bp_cpu *cpu)
{
    bp_bounds bounds = cpu->workers[0].bounds;
    for (int thread = 1; thread < cpu->threads.size; thread++)
        for (int axis = 0; axis < 2; axis++) {
            const bp_bounds *other = &cpu->workers[thread].bounds;
            bounds.low[axis] = other->low[axis] < bounds.low[axis] ? other->low[axis] : bounds.low[axis];
            bounds.high[axis] = other->high[axis] > bounds.high[axis] ? other->high[axis] : bounds.high[axis];
        }
    return bounds;
}

// Returns the axis for the rows to run along. In an MPI rank's slab they are parallel to its boundaries. Otherwise they
// follow the shorter side of `bounds`, but change axis only for a clear gain, because that scrambles the order.
static int choose_row_axis(const bp_cpu *cpu, bp_bounds bounds)
{
    if (cpu->slab)
        return 1 - cpu->slab->axis;
    int axis = cpu->grid.row_axis;
    return bounds.high[axis] - bounds.low[axis] > 1.5 * (bounds.high[1 - axis] - bounds.low[1 - axis]) ? 1 - axis
                                                                                                       : axis;
}

void bp_tuning_shape_grid(bp_world *world)
{
    bp_grid *grid = &world->cpu->grid;
    choose_levels(world);
    grid->bucket_count = 0;
    if (grid->level_count == 0) // An MPI rank may have no balls.
        return;
    if (grid->skin == 0)
        grid->skin = initial_skin(grid, diameter_of(world, grid->levels[grid->main_level].balls));
    if (grid->has_neighbour_list)
        grid->skin = fmin(grid->skin, MAX_LIST_SKIN * 2 * world->radii.smallest * world->box.scale);

    const bp_bounds bounds = gather_bounds(world->cpu);
    const int along = grid->row_axis = choose_row_axis(world->cpu, bounds);
    double buckets = 0; // an estimate of those that both counting sorts would need without the hash
    for (bp_level *level = grid->levels; level < grid->levels + grid->level_count; level++) {
        shape_level(world, level);
        if (level == grid->levels || level->max_drift < grid->least_max_drift)
            grid->least_max_drift = level->max_drift;
        level->first_row = bp_grid_row_at(level, (uint32_t)bounds.low[1 - along]);
        level->first_bucket = (uint32_t)grid->bucket_count;
        uint32_t rows = bp_grid_row_at(level, (uint32_t)bounds.high[1 - along]) - level->first_row + 1;
        uint32_t cells = bp_grid_cell_at(level, (uint32_t)(bounds.high[along] - bounds.low[along])) + 1;
        grid->bucket_count += rows;
        buckets += rows + fmin(rows, (double)level->balls.count) * (level->balls.count > 1 ? cells : 1);
    }
    grid->hashed =
        world->broadphase == BP_BROADPHASE_HASH ||
        (world->broadphase == BP_BROADPHASE_AUTO && buckets > HASH_ABOVE * (double)world->store.count + 1024);
}
