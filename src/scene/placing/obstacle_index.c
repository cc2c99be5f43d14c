// Collects a scene's obstacles, sorts them, lists them in the grid, and tests discs against them. The grid only
// proposes candidates. Overlaps are computed in the scene's units of length, so they do not depend on the grid.
//
// A candidate is first tested against a bounding rectangle that it shares with its neighbour in the sorted order. For a
// disc that just touches a line, rounding in that test can decide the outcome. So changing the order or the pairs can
// change where a scene's balls start.
#include "scene/placing/obstacle_index.h"

#include "base/error.h"
#include "engine/state/boundary.h"

#include <stdlib.h>

// A line ends at most one box length outside the box, and its offset adds less than one more. So its nearest periodic
// image is at most this many periods from a ball.
enum { FARTHEST_IMAGE = 3 };

enum { BALLS_PER_BROADCAST = 1024 };

// The side of the tile in the grid's integer units. The grid widens each line by 2 of those units to allow for
// rounding. At this scale, that is far more than the rounding error and far less than a cell.
enum { TILE_UNITS = 1 << 20 };

enum { COORDINATES = 4 };

typedef struct bp_indexed_obstacle {
    double ends[COORDINATES]; // x1, y1, x2, y2
    double radius;
    uint32_t keys[COORDINATES]; // the ends in fixed point, for sorting
    const bp_scene_wall *wall;  // NULL for a ball from a file
} obstacle;

static const bp_region NOWHERE = {INFINITY, INFINITY, -INFINITY, -INFINITY, false};

static bp_capsule shape_of(const obstacle *item)
{
    const double *ends = item->ends;
    return (bp_capsule){{ends[0], ends[1]}, {ends[2] - ends[0], ends[3] - ends[1]}, item->radius};
}

// ---- Building -------------------------------------------------------------------------------------------------------

// Subtracts whole periods from a coordinate, if the axis is periodic.
static double drop_periods(const bp_obstacle_index *index, int axis, double coordinate)
{
    return index->period[axis] > 0 ? fmod(coordinate, index->period[axis]) : coordinate;
}

// Appends an obstacle. Its ends are put in a fixed order, so that rounding does not depend on which way it was drawn.
static void add_obstacle(bp_obstacle_index *index, const double box[2], bp_line line, double radius,
                         const bp_scene_wall *wall)
{
    if (line.x2 + line.y2 / 2 < line.x1 + line.y1 / 2)
        line = (bp_line){line.x2, line.y2, line.x1, line.y1};
    obstacle *item = &index->obstacles[index->count++];
    *item = (obstacle){{line.x1, line.y1, line.x2, line.y2}, radius, .wall = wall};
    for (int i = 0; i < COORDINATES; i++) {
        // The keys cover the range from -1 to 3 box lengths.
        double fraction = item->ends[i] / bp_maths_max(box[0], box[1]);
        item->keys[i] = (uint32_t)(bp_maths_clamp((fraction + 1) / 4, 0, 1) * UINT32_MAX);
    }
}

static void add_wall(bp_obstacle_index *index, const bp_scene *scene, const bp_scene_wall *wall)
{
    double sine = bp_maths_sine(wall->phase);
    bp_vector shift = {drop_periods(index, 0, wall->offset[0] + wall->shake[0] * sine),
                       drop_periods(index, 1, wall->offset[1] + wall->shake[1] * sine)};
    for (size_t i = 0; i < wall->line_count; i++) {
        bp_line line = scene->walls.lines[wall->first_line + i];
        line = (bp_line){line.x1 + shift.x, line.y1 + shift.y, line.x2 + shift.x, line.y2 + shift.y};
        add_obstacle(index, scene->options.box, line, wall->thickness / 2, wall);
    }
}

// Adds those balls of a file that the part numbered `sender` holds (base/part.h). Every part needs all of a file's
// balls, so each in turn broadcasts those that it holds.
static bp_status add_file_balls(bp_obstacle_index *index, const bp_scene *scene, const bp_file_group *group, int sender)
{
    const bp_options *options = &scene->options;
    int64_t total = (int64_t)group->own_count;
    bp_status status = bp_part_broadcast(&scene->part, sender, &total, 1);
    for (size_t first = 0; first < (size_t)total && status == BP_OK; first += BALLS_PER_BROADCAST) {
        size_t count = (size_t)total - first < BALLS_PER_BROADCAST ? (size_t)total - first : BALLS_PER_BROADCAST;
        union {
            bp_disc discs[BALLS_PER_BROADCAST];
            int64_t bits[3 * BALLS_PER_BROADCAST];
        } sent = {0};
        for (size_t i = 0; i < count && sender == scene->part.index; i++) {
            const bp_ball *ball = &group->balls[first + i];
            sent.discs[i] = (bp_disc){ball->x - options->origin[0], ball->y - options->origin[1], ball->radius};
        }
        status = bp_part_broadcast(&scene->part, sender, sent.bits, 3 * count);
        for (const bp_disc *disc = sent.discs; disc < sent.discs + count && status == BP_OK; disc++) {
            double x = drop_periods(index, 0, disc->x), y = drop_periods(index, 1, disc->y);
            double radius = disc->radius + bp_region_padding(options->box, disc->radius);
            add_obstacle(index, options->box, (bp_line){x, y, x, y}, radius, NULL);
        }
    }
    return status;
}

// Orders obstacles along a Z-order (Morton) curve through their four keys. That means comparing only the key in which
// the two differ at the highest bit. The order is total, so it does not depend on qsort or on how many parts the files
// were read in.
static int compare_obstacles(const void *first, const void *second)
{
    const obstacle *a = first, *b = second;
    int deciding = 0;
    for (int i = 1; i < COORDINATES; i++) {
        uint32_t highest = a->keys[deciding] ^ b->keys[deciding], differing = a->keys[i] ^ b->keys[i];
        // The two comparisons together test whether the top set bit of `differing` is above that of `highest`.
        deciding = highest < differing && highest < (highest ^ differing) ? i : deciding;
    }
    if (a->keys[deciding] != b->keys[deciding])
        return a->keys[deciding] > b->keys[deciding] ? 1 : -1;
    for (int i = 0; i < COORDINATES; i++)
        if (a->ends[i] != b->ends[i])
            return a->ends[i] > b->ends[i] ? 1 : -1;
    if (a->radius != b->radius)
        return a->radius > b->radius ? 1 : -1;
    return ((uintptr_t)a->wall > (uintptr_t)b->wall) - ((uintptr_t)a->wall < (uintptr_t)b->wall);
}

// Returns a rectangle that has been enlarged to hold an obstacle.
static bp_region enclose(bp_region bounds, const obstacle *item)
{
    const double *ends = item->ends;
    return (bp_region){bp_maths_min(bounds.left, bp_maths_min(ends[0], ends[2]) - item->radius),
                       bp_maths_min(bounds.bottom, bp_maths_min(ends[1], ends[3]) - item->radius),
                       bp_maths_max(bounds.right, bp_maths_max(ends[0], ends[2]) + item->radius),
                       bp_maths_max(bounds.top, bp_maths_max(ends[1], ends[3]) + item->radius), false};
}

static bp_capsule get_line(const void *context, uint32_t number)
{
    const bp_obstacle_index *index = context;
    bp_capsule shape = shape_of(&index->obstacles[number]);
    double scale = index->tile.scale;
    return (bp_capsule){bp_scaled(shape.from, scale), bp_scaled(shape.along, scale), shape.radius * scale};
}

// Builds the grid, with about as many cells as entries. An entry lists one line in one cell. Returns false when memory
// runs out.
//
// A line of length L and thickness t reaches about (L + t + cell) (t + cell) / cell^2 cells. The cells start two discs
// wide, and are doubled until n lines have at most 256 n entries, and also at most 8 n plus a million.
static bool make_grid(bp_obstacle_index *index, double radius)
{
    double count = (double)index->count, areas = 0, lengths = 0;
    for (const obstacle *item = index->obstacles; item < index->obstacles + index->count; item++) {
        bp_capsule shape = shape_of(item);
        double length = fabs(shape.along.x) + fabs(shape.along.y), thickness = 2 * shape.radius;
        areas += (length + thickness) * thickness;
        lengths += length + 2 * thickness;
    }
    double entries;
    index->cell = 2 * radius;
    do {
        index->cell *= 2;
        entries = (areas / index->cell + lengths) / index->cell + count;
    } while (entries > bp_maths_min(256 * count, 8 * count + 1e6));
    index->tile = (bp_box){.scale = TILE_UNITS / (sqrt(entries) * index->cell),
                           .size = {TILE_UNITS, TILE_UNITS},
                           .period = {TILE_UNITS, TILE_UNITS}};
    bp_line_grid_input input = {&index->tile, entries, index->count, get_line, index};
    return bp_line_grid_make(&index->grid, NULL, &input, &index->view);
}

bp_status bp_obstacle_index_make(bp_obstacle_index *index, const bp_scene *scene, double radius)
{
    *index = (bp_obstacle_index){.bounds = NOWHERE};
    for (int axis = 0; axis < 2; axis++)
        index->period[axis] = bp_boundary_is_periodic(scene->options.boundary, axis) ? scene->options.box[axis] : 0;
    bool with_files = false; // only the balls whose positions are still to be found avoid those from files
    for (size_t group = 0; group < scene->group_count; group++)
        with_files |= bp_group_needs_placing(&scene->groups[group]);
    size_t count = scene->walls.line_count + (with_files ? (size_t)bp_file_groups_count_balls(&scene->file_groups) : 0);
    if (count == 0)
        return BP_OK;
    index->obstacles = calloc(count, sizeof *index->obstacles);
    index->pair_bounds = calloc(count / 2 + 1, sizeof *index->pair_bounds);
    if (!index->obstacles || !index->pair_bounds)
        return bp_error_set(BP_ERROR_MEMORY, "out of memory while placing balls");

    for (size_t wall = 0; wall < scene->walls.count; wall++)
        add_wall(index, scene, &scene->walls.items[wall]);
    bp_status status = BP_OK;
    for (size_t group = 0; group < scene->file_groups.count && with_files; group++)
        for (int sender = 0; sender < bp_part_count(&scene->part) && status == BP_OK; sender++)
            status = add_file_balls(index, scene, &scene->file_groups.items[group], sender);
    if (status != BP_OK)
        return status;
    qsort(index->obstacles, count, sizeof *index->obstacles, compare_obstacles);
    for (size_t i = 0; i < count; i++) {
        index->pair_bounds[i / 2] = enclose(i % 2 ? index->pair_bounds[i / 2] : NOWHERE, &index->obstacles[i]);
        index->bounds = enclose(index->bounds, &index->obstacles[i]);
    }
    return make_grid(index, radius) ? BP_OK : bp_error_set(BP_ERROR_MEMORY, "out of memory while placing balls");
}

void bp_obstacle_index_free(bp_obstacle_index *index)
{
    free(index->obstacles);
    free(index->pair_bounds);
    free(index->grid.starts.items);
    free(index->grid.entries.items);
}

// ---- Searching ------------------------------------------------------------------------------------------------------

// Returns whether a disc's bounding square overlaps a rectangle.
static bool bounds_overlap(const bp_region *bounds, const bp_disc *disc)
{
    return disc->y + disc->radius > bounds->bottom && disc->y - disc->radius < bounds->top &&
           disc->x + disc->radius > bounds->left && disc->x - disc->radius < bounds->right;
}

// Replaces *deepest if the disc overlaps an obstacle more deeply, or as deeply and the obstacle's number is below
// *tie_limit. That limit then becomes this obstacle's number.
static void test_obstacle(const bp_obstacle_index *index, size_t number, const bp_disc *disc, bp_penetration *deepest,
                          size_t *tie_limit)
{
    bp_capsule shape = shape_of(&index->obstacles[number]);
    bp_vector away = bp_lines_away(shape.along, bp_minus((bp_vector){disc->x, disc->y}, shape.from));
    double distance = bp_magnitude(away);
    double depth = disc->radius + shape.radius - distance;
    if (depth > deepest->depth || (depth == deepest->depth && number < *tie_limit)) {
        bp_vector normal = distance > 0 ? (bp_vector){away.x / distance, away.y / distance} : (bp_vector){0, 1};
        *deepest = (bp_penetration){depth, normal, index->obstacles[number].wall};
        *tie_limit = number;
    }
}

// Tests one periodic image of a disc against the obstacles near it, until one is deeper than `enough`. In a tie, an
// earlier image wins, and then an earlier obstacle.
static void search_image(const bp_obstacle_index *index, const bp_disc *disc, double enough, bp_penetration *deepest)
{
    size_t tie_limit = 0;
    double cells_across = 2 * disc->radius / index->cell + 1;
    if (4 * cells_across * cells_across > (double)index->count) { // Testing every obstacle is quicker.
        for (size_t number = 0; number < index->count && deepest->depth <= enough; number++)
            if (bounds_overlap(&index->pair_bounds[number / 2], disc))
                test_obstacle(index, number, disc, deepest, &tie_limit);
        return;
    }
    bp_vector low = bp_scaled((bp_vector){disc->x - disc->radius, disc->y - disc->radius}, index->tile.scale);
    bp_vector high = bp_scaled((bp_vector){disc->x + disc->radius, disc->y + disc->radius}, index->tile.scale);
    bp_lines_search search = bp_lines_begin(&index->view, &index->tile, low, high);
    while (deepest->depth <= enough && bp_lines_next(&index->view, &index->tile, &search)) {
        // A displaced segment belongs to another repeat of the tile, and merely hashes to the same cell.
        bool in_this_tile = search.displacement.x == 0 && search.displacement.y == 0;
        if (in_this_tile && bounds_overlap(&index->pair_bounds[search.segment / 2], disc))
            test_obstacle(index, search.segment, disc, deepest, &tie_limit);
    }
}

// Returns the deepest overlap, or the first that is deeper than `enough`.
static bp_penetration search_images(const bp_obstacle_index *index, const bp_disc *disc, double enough)
{
    bp_penetration deepest = {0};
    int columns = index->period[0] > 0 ? FARTHEST_IMAGE : 0, rows = index->period[1] > 0 ? FARTHEST_IMAGE : 0;
    for (int row = -rows; row <= rows; row++) {
        for (int column = -columns; column <= columns; column++) {
            bp_disc image = {disc->x + column * index->period[0], disc->y + row * index->period[1], disc->radius};
            if (bounds_overlap(&index->bounds, &image))
                search_image(index, &image, enough, &deepest);
        }
    }
    return deepest;
}

bp_penetration bp_obstacle_index_deepest(const bp_obstacle_index *index, const bp_disc *disc)
{
    return search_images(index, disc, INFINITY);
}

bool bp_obstacle_index_blocks(const bp_obstacle_index *index, const bp_disc *disc)
{
    return search_images(index, disc, 0).depth > 0;
}
