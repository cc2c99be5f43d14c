#include "scene/placing/line_tree.h"

#include "base/error.h"
#include "base/maths.h"
#include "engine/state/boundary.h"

#include <math.h>
#include <stdlib.h>

// A line ends at most one box outside the box, and its offset is less than a box more, so its nearest image is no more
// than this many periods away.
enum { FARTHEST_IMAGE = 3, ENDS = 4, SENT_AT_ONCE = 1024 };

typedef struct capsule {
    double ends[ENDS]; // x1, y1, x2, y2
    double radius;
} capsule;

typedef struct bp_line_node {
    double low[2], high[2];
    capsule around; // with a radius of 0 if it is not worth testing
} node;

typedef struct bp_line_leaf {
    capsule shape;
    uint32_t keys[ENDS]; // the ends, in steps of a fine grid
    const bp_scene_wall *wall;
} leaf;

// ---- Leaves ---------------------------------------------------------------------------------------------------------

static leaf make_leaf(bp_line line, double radius, const bp_scene_wall *wall, const double box[2])
{
    bool reversed = line.x2 + line.y2 / 2 < line.x1 + line.y1 / 2; // along a slope that few lines are square to
    leaf made = {reversed ? (capsule){{line.x2, line.y2, line.x1, line.y1}, radius}
                          : (capsule){{line.x1, line.y1, line.x2, line.y2}, radius},
                 .wall = wall};
    for (int index = 0; index < ENDS; index++) {
        double share = made.shape.ends[index] / bp_maths_max(box[0], box[1]);
        made.keys[index] = (uint32_t)(bp_maths_clamp((share + 1) / 4, 0, 1) * UINT32_MAX);
    }
    return made;
}

// Along a Z-shaped curve, the key that differs in the highest bit decides. Leaves that are equal in all that is
// compared can stand for each other, so every qsort gives the same tree.
static int compare_leaves(const void *first, const void *second)
{
    const leaf *a = first, *b = second;
    int deciding = 0;
    for (int index = 1; index < ENDS; index++) {
        uint32_t highest = a->keys[deciding] ^ b->keys[deciding], differing = a->keys[index] ^ b->keys[index];
        deciding = highest < differing && highest < (highest ^ differing) ? index : deciding;
    }
    if (a->keys[deciding] != b->keys[deciding])
        return a->keys[deciding] > b->keys[deciding] ? 1 : -1;
    for (int index = 0; index < ENDS; index++)
        if (a->shape.ends[index] != b->shape.ends[index])
            return a->shape.ends[index] > b->shape.ends[index] ? 1 : -1;
    if (a->shape.radius != b->shape.radius)
        return a->shape.radius > b->shape.radius ? 1 : -1;
    return ((uintptr_t)a->wall > (uintptr_t)b->wall) - ((uintptr_t)a->wall < (uintptr_t)b->wall);
}

static void add_walls(bp_line_tree *tree, const bp_scene *scene)
{
    const bp_scene_walls *walls = &scene->walls;
    for (size_t owner = 0; owner < walls->count; owner++) {
        const bp_scene_wall *wall = &walls->list[owner];
        double shift[2];
        for (int axis = 0; axis < 2; axis++) {
            shift[axis] = wall->offset[axis] + wall->shake[axis] * bp_maths_sine(wall->phase);
            shift[axis] = tree->period[axis] > 0 ? fmod(shift[axis], tree->period[axis]) : shift[axis];
        }
        for (size_t index = wall->first_line; index < wall->first_line + wall->line_count; index++) {
            const bp_line *line = &walls->lines[index];
            tree->leaves[tree->count++] =
                make_leaf((bp_line){line->x1 + shift[0], line->y1 + shift[1], line->x2 + shift[0], line->y2 + shift[1]},
                          wall->thickness / 2, wall, scene->options.box);
        }
    }
}

// Adds a leaf for each ball that the part numbered `sender` holds of a group. Every part needs all of a file's balls,
// so the sender broadcasts its own, a few at a time.
static bp_status add_balls(bp_line_tree *tree, const bp_scene *scene, const bp_listed_group *group, int sender)
{
    const bp_options *options = &scene->options;
    int64_t total = (int64_t)group->own_count;
    bp_status status = bp_part_broadcast(&scene->part, sender, &total, 1);
    for (size_t first = 0; first < (size_t)total && status == BP_OK; first += SENT_AT_ONCE) {
        size_t count = (size_t)total - first < SENT_AT_ONCE ? (size_t)total - first : SENT_AT_ONCE;
        union {
            bp_disc discs[SENT_AT_ONCE];
            int64_t bits[3 * SENT_AT_ONCE];
        } sent = {0};
        for (size_t i = 0; i < count && sender == scene->part.index; i++) {
            const bp_ball *ball = &group->balls[first + i];
            sent.discs[i] = (bp_disc){ball->x - options->origin[0], ball->y - options->origin[1], ball->radius};
        }
        status = bp_part_broadcast(&scene->part, sender, sent.bits, 3 * count);
        for (size_t i = 0; i < count && status == BP_OK; i++) {
            bp_disc disc = sent.discs[i];
            disc.x = tree->period[0] > 0 ? fmod(disc.x, tree->period[0]) : disc.x;
            disc.y = tree->period[1] > 0 ? fmod(disc.y, tree->period[1]) : disc.y;
            tree->leaves[tree->count++] =
                make_leaf((bp_line){disc.x, disc.y, disc.x, disc.y},
                          disc.radius + bp_region_clearance(options->box, disc.radius), NULL, options->box);
        }
    }
    return status;
}

// ---- The tree -------------------------------------------------------------------------------------------------------

// Gives the way from the nearest point of the capsule's segment to a point, and returns the square of its length.
static double measure_from(const capsule *shape, double x, double y, double away[2])
{
    double along_x = shape->ends[2] - shape->ends[0], along_y = shape->ends[3] - shape->ends[1];
    x -= shape->ends[0];
    y -= shape->ends[1];
    double square = along_x * along_x + along_y * along_y;
    double share = square > 0 ? bp_maths_clamp((x * along_x + y * along_y) / square, 0, 1) : 0;
    away[0] = x - share * along_x;
    away[1] = y - share * along_y;
    return away[0] * away[0] + away[1] * away[1];
}

// A capsule is convex, so it holds a line if it holds both ends.
static double radius_around(const capsule *bound, const leaf *leaves, size_t count)
{
    double radius = 0;
    for (const leaf *held = leaves; held < leaves + count; held++) {
        const double *ends = held->shape.ends;
        double away[2];
        double square =
            bp_maths_max(measure_from(bound, ends[0], ends[1], away), measure_from(bound, ends[2], ends[3], away));
        radius = bp_maths_max(radius, sqrt(square) + held->shape.radius);
    }
    return radius;
}

static node bound_leaves(const leaf *leaves, size_t count)
{
    node bounds = {.low = {INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY}};
    double *middle = bounds.around.ends;
    for (const leaf *held = leaves; held < leaves + count; held++) {
        for (int index = 0; index < ENDS; index++) {
            double end = held->shape.ends[index];
            bounds.low[index % 2] = bp_maths_min(bounds.low[index % 2], end - held->shape.radius);
            bounds.high[index % 2] = bp_maths_max(bounds.high[index % 2], end + held->shape.radius);
            middle[index] += end;
        }
    }
    for (int index = 0; index < ENDS && count > 0; index++)
        middle[index] /= (double)count;
    // Only a segment that spans much of the rectangle, along both axes, can leave much of it out.
    double width = bounds.high[0] - bounds.low[0], height = bounds.high[1] - bounds.low[1];
    if (count > 1 && 4 * fabs(middle[2] - middle[0]) > width && 4 * fabs(middle[3] - middle[1]) > height)
        bounds.around.radius = radius_around(&bounds.around, leaves, count) + 0x1p-40 * (width + height); // rounding
    return bounds;
}

static bool has_loose_balls(const bp_scene *scene)
{
    for (size_t index = 0; index < scene->group_count; index++)
        if (scene->groups[index].count > 0 && !bp_group_is_pinned(&scene->groups[index]))
            return true;
    return false;
}

bp_status bp_line_tree_make(bp_line_tree *tree, const bp_scene *scene)
{
    *tree = (bp_line_tree){.first_leaf = 2};
    if (scene->group_count == 0)
        return BP_OK;
    for (int axis = 0; axis < 2; axis++)
        tree->period[axis] = bp_boundary_is_periodic(scene->options.boundary, axis) ? scene->options.box[axis] : 0;
    bool with_balls = has_loose_balls(scene);
    size_t count = scene->walls.line_count + (with_balls ? (size_t)bp_listed_count(&scene->listed) : 0);
    while (tree->first_leaf < count)
        tree->first_leaf *= 2;
    tree->leaves = calloc(count + 1, sizeof *tree->leaves);
    tree->nodes = calloc(tree->first_leaf, sizeof *tree->nodes);
    if (!tree->leaves || !tree->nodes)
        return bp_error_set(BP_ERROR_MEMORY, "out of memory while placing balls");

    add_walls(tree, scene);
    for (size_t index = 0; index < scene->listed.count && with_balls; index++) {
        for (int sender = 0; sender < bp_part_count(&scene->part); sender++) {
            bp_status status = add_balls(tree, scene, &scene->listed.list[index], sender);
            if (status != BP_OK)
                return status;
        }
    }
    qsort(tree->leaves, count, sizeof *tree->leaves, compare_leaves);
    for (size_t index = 1, span = tree->first_leaf; span > 1; span /= 2) {
        for (size_t first = 0; first < tree->first_leaf; first += span, index++) {
            size_t start = first < count ? first : count, end = first + span < count ? first + span : count;
            tree->nodes[index] = bound_leaves(tree->leaves + start, end - start);
        }
    }
    return BP_OK;
}

void bp_line_tree_free(bp_line_tree *tree)
{
    free(tree->leaves);
    free(tree->nodes);
}

// ---- Probing --------------------------------------------------------------------------------------------------------

static void probe_leaf(const leaf *held, const bp_disc *disc, bp_intrusion *deepest)
{
    double away[2];
    double distance = sqrt(measure_from(&held->shape, disc->x, disc->y, away));
    double depth = disc->radius + held->shape.radius - distance;
    if (depth > deepest->depth)
        *deepest = (bp_intrusion){
            depth, {distance > 0 ? away[0] / distance : 0, distance > 0 ? away[1] / distance : 1}, held->wall};
}

static bool is_near(const node *bounds, const bp_disc *disc)
{
    double away[2];
    double reach = bounds->around.radius + disc->radius;
    return disc->x + disc->radius > bounds->low[0] && disc->x - disc->radius < bounds->high[0] &&
           disc->y + disc->radius > bounds->low[1] && disc->y - disc->radius < bounds->high[1] &&
           (bounds->around.radius == 0 || measure_from(&bounds->around, disc->x, disc->y, away) < reach * reach);
}

// Depth first, with no stack: after a node comes the sibling of the lowest left child on the way up from it.
static void probe_image(const bp_line_tree *tree, const bp_disc *disc, double enough, bp_intrusion *deepest)
{
    size_t index = 1;
    do {
        if (index < tree->first_leaf && is_near(&tree->nodes[index], disc)) {
            index *= 2;
            continue;
        }
        if (index >= tree->first_leaf && index - tree->first_leaf < tree->count)
            probe_leaf(&tree->leaves[index - tree->first_leaf], disc, deepest);
        for (index++; index % 2 == 0;)
            index /= 2;
    } while (index > 1 && deepest->depth <= enough);
}

// It stops at the first intrusion that is deeper than `enough`.
static bp_intrusion probe(const bp_line_tree *tree, const bp_disc *disc, double enough)
{
    bp_intrusion deepest = {0};
    const double *period = tree->period;
    int columns = period[0] > 0 ? FARTHEST_IMAGE : 0, rows = period[1] > 0 ? FARTHEST_IMAGE : 0;
    for (int row = -rows; row <= rows && tree->count > 0; row++)
        for (int column = -columns; column <= columns && deepest.depth <= enough; column++)
            probe_image(tree, &(bp_disc){disc->x + column * period[0], disc->y + row * period[1], disc->radius}, enough,
                        &deepest);
    return deepest;
}

bp_intrusion bp_line_tree_probe(const bp_line_tree *tree, const bp_disc *disc)
{
    return probe(tree, disc, INFINITY);
}

bool bp_line_tree_blocks(const bp_line_tree *tree, const bp_disc *disc)
{
    return probe(tree, disc, 0).depth > 0;
}
