// Random placement in two phases. The first is random sequential addition, large balls before small ones, except that a
// ball may overlap others: it takes the best of several trial positions. The second is relaxation, in which overlapping
// pairs are pushed apart, one pair at a time, until none is left. No ball overlaps an obstacle at any time.
//
// Both phases find neighbours with cell lists. Radii may differ widely, so the discs are divided by size into levels,
// with the largest in level 0, and each level has a grid of its own. Discs are inserted in order of level, and each
// looks only for those inserted before it. So a disc never searches a grid whose cells are smaller than itself.
#include "scene/placing/scatter.h"

#include "base/error.h"
#include "scene/properties.h"

#include <stdlib.h>
#include <string.h>

// ---- Cell lists -----------------------------------------------------------------------------------------------------

enum { MAX_LEVELS = 16 };
static const double LEVEL_RATIO = 3.1; // the largest radius in one level, divided by that in the next

// Two discs are neighbours if their distance is less than this times the sum of their radii. The excess over 1 lets a
// list of neighbours serve for several sweeps of the relaxation.
static const double NEIGHBOUR_RANGE = 1.2;

// The cells of all levels are hashed into one table of buckets, so empty space costs nothing.
typedef struct cell_list {
    const bp_disc *discs;
    double max_radius;
    uint32_t used_levels;            // a bit for each level that has a disc in the table
    double inverse_cell[MAX_LEVELS]; // 1 / the side of a cell
    uint64_t row_stride[MAX_LEVELS]; // in buckets
    size_t mask;                     // the number of buckets, less 1
    uint32_t *heads, *next;          // a linked list for each bucket; a link is 1 + a disc's index, or 0 at the end
    uint8_t *levels;                 // of each disc
} cell_list;

// Makes an empty table for `count` discs in a box of a given width. Returns false when memory runs out.
static bool create_cells(cell_list *cells, const bp_disc *discs, size_t count, double max_radius, double width)
{
    size_t buckets = 1024;
    while (buckets < 2 * count)
        buckets *= 2;
    *cells = (cell_list){.discs = discs, .max_radius = max_radius, .mask = buckets - 1};
    double cell = 2 * NEIGHBOUR_RANGE * max_radius;
    for (int level = 0; level < MAX_LEVELS; level++) {
        cells->inverse_cell[level] = 1 / cell;
        // Short rows of cells follow each other in the table. Long rows would wrap around the table on to each other,
        // so a large odd stride scatters them instead.
        double columns = width / cell;
        cells->row_stride[level] = columns < (double)buckets / 32 ? (uint64_t)columns + 5 : 0x9e3779b1;
        cell /= LEVEL_RATIO;
    }
    cells->heads = calloc(buckets, sizeof *cells->heads);
    cells->next = calloc(count + 1, sizeof *cells->next);
    cells->levels = calloc(count + 1, sizeof *cells->levels);
    return cells->heads && cells->next && cells->levels;
}

static int level_of(const cell_list *cells, double radius)
{
    int level = 0;
    for (; level + 1 < MAX_LEVELS && radius * LEVEL_RATIO <= cells->max_radius; level++)
        radius *= LEVEL_RATIO;
    return level;
}

static int64_t cell_of(const cell_list *cells, int level, double coordinate)
{
    return (int64_t)(coordinate * cells->inverse_cell[level]);
}

static size_t bucket_of(const cell_list *cells, int level, int64_t column, int64_t row)
{
    return ((uint64_t)column + (uint64_t)row * cells->row_stride[level] + (uint64_t)level * 0x85ebca6b) & cells->mask;
}

static void insert_disc(cell_list *cells, uint32_t index)
{
    const bp_disc *disc = &cells->discs[index];
    int level = level_of(cells, disc->radius);
    size_t bucket = bucket_of(cells, level, cell_of(cells, level, disc->x), cell_of(cells, level, disc->y));
    cells->used_levels |= 1U << level;
    cells->levels[index] = (uint8_t)level;
    cells->next[index] = cells->heads[bucket];
    cells->heads[bucket] = index + 1;
}

// Writes the indices of up to `capacity` neighbours of a disc among those inserted, and returns their number.
static size_t find_neighbours(const cell_list *cells, const bp_disc *disc, uint32_t *found, size_t capacity)
{
    size_t count = 0;
    for (int level = 0; cells->used_levels >> level; level++) {
        if (!(cells->used_levels >> level & 1))
            continue;
        double span = NEIGHBOUR_RANGE * disc->radius + 0.5 / cells->inverse_cell[level];
        int64_t left = cell_of(cells, level, disc->x - span), right = cell_of(cells, level, disc->x + span);
        int64_t top = cell_of(cells, level, disc->y + span);
        for (int64_t row = cell_of(cells, level, disc->y - span); row <= top; row++) {
            for (int64_t column = left; column <= right; column++) {
                uint32_t link = cells->heads[bucket_of(cells, level, column, row)];
                for (; link && count < capacity; link = cells->next[link - 1]) {
                    const bp_disc *other = &cells->discs[link - 1];
                    double dx = other->x - disc->x, dy = other->y - disc->y;
                    double range = NEIGHBOUR_RANGE * (other->radius + disc->radius);
                    // Always write the index, and keep it only for a neighbour. A bucket may mix levels.
                    found[count] = link - 1;
                    count += dx * dx + dy * dy < range * range && cells->levels[link - 1] == level;
                }
            }
        }
    }
    return count;
}

// ---- Random sequential addition -------------------------------------------------------------------------------------

// A ball's first HOME_TRIALS trial positions are in its home cell (see below). A position that overlaps an obstacle
// does not count towards MAX_TRIALS, but does count towards MAX_ATTEMPTS.
enum { HOME_TRIALS = 4, MAX_TRIALS = 64, MAX_ATTEMPTS = 1 << 20, MAX_TRIAL_NEIGHBOURS = 64 };

// A batch is the balls of one group in one level. A grid over the region gives each ball a home cell, which spreads the
// balls evenly and keeps neighbours close in memory.
typedef struct batch {
    const bp_scatter_group *group;
    size_t first_disc;
    uint64_t count, columns, rows;
} batch;

static double padded_radius(const bp_scatter *scatter, const bp_group *group, uint64_t index)
{
    double radius = bp_properties_radius(group, index);
    return radius + bp_region_padding(scatter->box, radius);
}

// Returns how many of a group's balls are too small for `level`. A group's radii ascend, so this bisects.
static uint64_t count_smaller(const bp_scatter *scatter, const cell_list *cells, const bp_group *group, int level)
{
    uint64_t low = 0, high = group->count;
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        if (level_of(cells, padded_radius(scatter, group, middle)) > level)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Returns a random position for ball `index` of the group, which is added as number `turn` of its batch.
static bp_disc trial_position(const batch *balls, uint64_t turn, uint64_t index, double radius, uint32_t attempt)
{
    const bp_region *region = &balls->group->region;
    bp_stream stream = balls->group->stream;
    bp_draw draw = bp_random_draw(stream, BP_PURPOSE_POSITION, index, attempt);
    double across = draw.uniform[0], up = draw.uniform[1]; // fractions of the range in which the centre may lie
    if (region->is_circle) {                               // A circle has no home cells.
        double direction[2];
        // bp_random_direction takes no attempt number, so the seed is varied instead.
        stream.seed += 1 + attempt;
        double distance = sqrt(bp_random_direction(stream, index, direction));
        across = (1 + distance * direction[0]) / 2;
        up = (1 + distance * direction[1]) / 2;
    } else if (attempt < HOME_TRIALS) {
        uint64_t home = turn * (balls->columns * balls->rows) / balls->count, row = home / balls->columns;
        across = ((double)(home % balls->columns) + across) / (double)balls->columns;
        up = ((double)row + up) / (double)balls->rows;
    }
    return (bp_disc){region->left + radius + across * (region->right - region->left - 2 * radius),
                     region->bottom + radius + up * (region->top - region->bottom - 2 * radius), radius};
}

// Returns the trial position with the least cost, or a disc of radius 0 if every trial overlapped an obstacle. The cost
// is the sum of squared overlaps. Overlaps with fixed discs and with earlier batches count four times.
//
// The search ends after HOME_TRIALS if the best position overlaps only balls of the same batch, since relaxation
// removes such overlaps easily. It continues if an obstacle is near, because the position may then be a pocket with
// room for only one ball.
static bp_disc choose_position(const bp_scatter *scatter, const cell_list *cells, const batch *balls, uint64_t turn,
                               uint64_t index)
{
    double radius = padded_radius(scatter, balls->group->group, index), best_cost = INFINITY;
    bp_disc best = {0};
    uint32_t trials = 0, max_trials = MAX_TRIALS;
    for (uint32_t attempt = 0; best_cost > 0 && trials < max_trials && attempt < MAX_ATTEMPTS; attempt++) {
        bp_disc disc = trial_position(balls, turn, index, radius, attempt);
        if (bp_obstacle_index_blocks(scatter->obstacles, &disc))
            continue;
        trials++;
        uint32_t found[MAX_TRIAL_NEIGHBOURS];
        size_t count = find_neighbours(cells, &disc, found, MAX_TRIAL_NEIGHBOURS);
        double this_batch = 0, earlier = 0;
        for (size_t i = 0; i < count; i++) {
            const bp_disc *other = &scatter->discs[found[i]];
            double dx = other->x - disc.x, dy = other->y - disc.y;
            double depth = bp_maths_max(other->radius + radius - sqrt(dx * dx + dy * dy), 0);
            *(found[i] >= balls->first_disc ? &this_batch : &earlier) += depth * depth;
        }
        if (this_batch + 4 * earlier < best_cost) {
            best_cost = this_batch + 4 * earlier;
            best = disc;
            bp_disc surroundings = {disc.x, disc.y, 3 * radius};
            bool easy = earlier == 0 && !bp_obstacle_index_blocks(scatter->obstacles, &surroundings);
            max_trials = easy ? HOME_TRIALS : MAX_TRIALS;
        }
    }
    return best;
}

static void append(bp_scatter *scatter, cell_list *cells, bp_disc disc, bp_scatter_id id)
{
    scatter->discs[scatter->count] = disc;
    scatter->ids[scatter->count] = id;
    insert_disc(cells, (uint32_t)scatter->count++);
}

// Adds a group's balls of one level, in random order. Returns false if one finds no place clear of the obstacles.
static bool add_batch(bp_scatter *scatter, cell_list *cells, uint32_t group_index, int level)
{
    batch balls = {.group = &scatter->groups[group_index], .first_disc = scatter->count};
    const bp_region *region = &balls.group->region;
    uint64_t first_index = count_smaller(scatter, cells, balls.group->group, level);
    balls.count = count_smaller(scatter, cells, balls.group->group, level - 1) - first_index;
    if (balls.count == 0)
        return true;
    double aspect = (region->right - region->left) / (region->top - region->bottom);
    balls.columns = (uint64_t)bp_maths_clamp(sqrt((double)balls.count * aspect), 1, (double)balls.count);
    balls.rows = (balls.count + balls.columns - 1) / balls.columns;
    bp_permutation order = bp_random_permutation(balls.group->stream, BP_PURPOSE_ORDER, balls.count);
    for (uint64_t turn = 0; turn < balls.count; turn++) {
        uint64_t index = first_index + bp_random_permute(&order, turn);
        bp_disc disc = choose_position(scatter, cells, &balls, turn, index);
        if (disc.radius == 0)
            return false;
        append(scatter, cells, disc, (bp_scatter_id){group_index, (uint32_t)index});
    }
    return true;
}

// ---- Relaxation -----------------------------------------------------------------------------------------------------

// Pairs are pushed apart until there is a small gap, so that the last overlaps end instead of shrinking for ever.
static const double GAP = 1.004;

// Pairs are also pushed by this multiple of their overlap, which spreads a push through a dense region in far fewer
// sweeps.
static const double OVER_RELAXATION = 1.8;

enum { SWEEPS_PER_SEARCH = 12, MAX_NEIGHBOURS = 256, MAX_SLIDES = 4 };

typedef struct pair {
    uint32_t first, second;
} pair;

typedef struct pair_list {
    BP_LIST(pair) pairs;
    double overlap;   // the sum of the depths, each divided by the sum of its pair's radii
    uint32_t deepest; // a movable disc of the deepest pair
} pair_list;

static bool is_fixed(const bp_scatter *scatter, uint32_t index)
{
    return scatter->ids[index].group == BP_FIXED_DISC;
}

// Lists the pairs of neighbours, except those of two fixed discs. Returns false when memory runs out.
static bool find_pairs(const bp_scatter *scatter, cell_list *cells, pair_list *list)
{
    list->pairs.count = 0;
    list->overlap = 0;
    double max_depth = 0;
    memset(cells->heads, 0, (cells->mask + 1) * sizeof *cells->heads);
    cells->used_levels = 0;
    for (uint32_t first = 0; first < scatter->count; first++) {
        if (!BP_LIST_RESERVE(NULL, list->pairs, MAX_NEIGHBOURS))
            return false;
        const bp_disc *a = &scatter->discs[first];
        uint32_t found[MAX_NEIGHBOURS];
        size_t count = find_neighbours(cells, a, found, MAX_NEIGHBOURS);
        insert_disc(cells, first);
        for (size_t i = 0; i < count; i++) {
            uint32_t second = found[i];
            if (is_fixed(scatter, first) && is_fixed(scatter, second))
                continue;
            list->pairs.items[list->pairs.count++] = (pair){first, second};
            const bp_disc *b = &scatter->discs[second];
            double squared = (b->x - a->x) * (b->x - a->x) + (b->y - a->y) * (b->y - a->y);
            double touch = a->radius + b->radius;
            double depth = squared < touch * touch ? 1 - sqrt(squared) / touch : 0;
            list->overlap += depth;
            if (depth > max_depth) {
                max_depth = depth;
                list->deepest = is_fixed(scatter, first) ? second : first;
            }
        }
    }
    return true;
}

// Moves a disc within its region. If the disc then overlaps an obstacle, it is pushed back out, and so slides along the
// obstacle. A disc that is still not clear after MAX_SLIDES moves stays where it was.
static void move(bp_scatter *scatter, uint32_t index, bp_vector step)
{
    if (is_fixed(scatter, index))
        return;
    bp_disc disc = scatter->discs[index];
    for (int slide = 0; slide < MAX_SLIDES; slide++) {
        disc.x += step.x;
        disc.y += step.y;
        bp_region_confine(&scatter->groups[scatter->ids[index].group].region, &disc);
        bp_penetration overlap =
            scatter->obstacles->count > 0 ? bp_obstacle_index_deepest(scatter->obstacles, &disc) : (bp_penetration){0};
        if (overlap.depth == 0) {
            scatter->discs[index] = disc;
            return;
        }
        step = bp_scaled(overlap.normal, overlap.depth + (GAP - 1) * disc.radius);
    }
}

// Separates a pair, moving the smaller disc farther. Returns false if the pair did not overlap.
static bool push_apart(bp_scatter *scatter, pair both)
{
    const bp_disc *a = &scatter->discs[both.first], *b = &scatter->discs[both.second];
    bp_vector delta = {b->x - a->x, b->y - a->y};
    double touch = a->radius + b->radius;
    if (bp_dot(delta, delta) >= touch * touch)
        return false;
    if (delta.x == 0 && delta.y == 0) // Both were pushed into one corner, so any direction will do.
        delta = (bp_vector){0.01 * touch, 0.007 * touch};
    double distance = bp_magnitude(delta), depth = touch - distance, smaller = bp_maths_min(a->radius, b->radius);
    double push = (depth + (OVER_RELAXATION - 1) * bp_maths_min(depth, smaller) + 2 * (GAP - 1) * smaller) / distance;
    double fraction = is_fixed(scatter, both.first) ? 0 : is_fixed(scatter, both.second) ? 1 : b->radius / touch;
    move(scatter, both.first, bp_scaled(delta, -fraction * push));
    move(scatter, both.second, bp_scaled(delta, (1 - fraction) * push));
    return true;
}

// Alternates a search for pairs with sweeps over them, until nothing overlaps. Returns BP_ERROR_LIMIT when the total
// overlap has not fallen by a fifth in `patience` searches.
static bp_status relax(bp_scatter *scatter, cell_list *cells, pair_list *list, size_t *stuck)
{
    // Small scenes get more searches, because they depend more on luck and each search is quick.
    size_t patience = 40 + 200000 / (scatter->count + 50);
    double target = INFINITY;
    for (size_t stalled = 0; stalled < patience; stalled++) {
        if (!find_pairs(scatter, cells, list))
            return BP_ERROR_MEMORY;
        if (list->overlap == 0)
            return BP_OK;
        if (list->overlap < target) {
            target = 0.8 * list->overlap;
            stalled = 0;
        }
        *stuck = scatter->ids[list->deepest].group;
        bool pushed = true;
        for (int sweep = 0; sweep < SWEEPS_PER_SEARCH && pushed; sweep++) {
            pushed = false;
            for (size_t i = 0; i < list->pairs.count; i++)
                pushed |= push_apart(scatter, list->pairs.items[i]);
        }
    }
    return BP_ERROR_LIMIT;
}

// ---- Both phases ----------------------------------------------------------------------------------------------------

// Adds all discs, level by level. Returns false if a ball of group *stuck finds no place clear of the obstacles.
static bool add_all(bp_scatter *scatter, cell_list *cells, const bp_disc *fixed, size_t fixed_count, size_t *stuck)
{
    for (int level = 0; level < MAX_LEVELS; level++) {
        for (size_t i = 0; i < fixed_count; i++)
            if (level_of(cells, fixed[i].radius) == level)
                append(scatter, cells, fixed[i], (bp_scatter_id){BP_FIXED_DISC, 0});
        for (*stuck = 0; *stuck < scatter->group_count; ++*stuck)
            if (!add_batch(scatter, cells, (uint32_t)*stuck, level))
                return false;
    }
    return true;
}

bp_status bp_scatter_place(bp_scatter *scatter, const bp_disc *fixed, size_t fixed_count, size_t *stuck)
{
    size_t count = fixed_count;
    double max_radius = 0;
    for (size_t i = 0; i < fixed_count; i++)
        max_radius = bp_maths_max(max_radius, fixed[i].radius);
    for (size_t i = 0; i < scatter->group_count; i++) {
        const bp_group *group = scatter->groups[i].group;
        count += group->count;
        max_radius = bp_maths_max(max_radius, padded_radius(scatter, group, group->count - 1));
    }
    bp_scatter_free(scatter);
    scatter->count = 0;
    scatter->discs = calloc(count + 1, sizeof *scatter->discs);
    scatter->ids = calloc(count + 1, sizeof *scatter->ids);
    cell_list cells;
    pair_list list = {0};
    bp_status status = BP_ERROR_MEMORY;
    if (create_cells(&cells, scatter->discs, count, max_radius, scatter->box[0]) && scatter->discs && scatter->ids)
        status =
            add_all(scatter, &cells, fixed, fixed_count, stuck) ? relax(scatter, &cells, &list, stuck) : BP_ERROR_LIMIT;
    free(list.pairs.items);
    free(cells.heads);
    free(cells.next);
    free(cells.levels);
    return status == BP_ERROR_MEMORY ? bp_error_set(status, "out of memory while placing balls") : status;
}

void bp_scatter_free(bp_scatter *scatter)
{
    free(scatter->discs);
    free(scatter->ids);
}
