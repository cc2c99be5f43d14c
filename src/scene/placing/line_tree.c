#include "scene/placing/line_tree.h"

#include "base/maths.h"
#include "engine/inspect.h"

#include <math.h>
#include <stdlib.h>

// A line ends at most one box outside the box, so its nearest image is no more than this many periods away.
enum { FARTHEST_IMAGE = 2 };

typedef struct bp_line_leaf {
    uint64_t key;
    const bp_line *line;
    const bp_scene_wall *wall;
} leaf;

typedef struct bp_line_bounds {
    double low[2], high[2];
} bounds;

static uint64_t z_order(const bp_line *line, const double box[2])
{
    double side = bp_maths_max(box[0], box[1]);
    double middle[2] = {(line->x1 + line->x2) / 2, (line->y1 + line->y2) / 2};
    uint64_t key = 0;
    for (int axis = 0; axis < 2; axis++) {
        uint64_t place = (uint64_t)(bp_maths_clamp((middle[axis] / side + 1) / 3, 0, 1) * UINT32_MAX);
        for (int bit = 0; bit < 32; bit++)
            key |= (place >> bit & 1) << (2 * bit + axis);
    }
    return key;
}

// No two leaves are equal, so every qsort gives the one order.
static int compare_leaves(const void *first, const void *second)
{
    const leaf *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : (a->line > b->line) - (a->line < b->line);
}

static bounds bound_leaf(const leaf *held)
{
    const bp_line *line = held->line;
    double half = held->wall->thickness / 2;
    return (bounds){{bp_maths_min(line->x1, line->x2) - half, bp_maths_min(line->y1, line->y2) - half},
                    {bp_maths_max(line->x1, line->x2) + half, bp_maths_max(line->y1, line->y2) + half}};
}

static bounds unite(const bounds *a, const bounds *b)
{
    return (bounds){{bp_maths_min(a->low[0], b->low[0]), bp_maths_min(a->low[1], b->low[1])},
                    {bp_maths_max(a->high[0], b->high[0]), bp_maths_max(a->high[1], b->high[1])}};
}

bp_status bp_line_tree_make(bp_line_tree *tree, const bp_scene *scene)
{
    static const bounds nothing = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    const bp_scene_walls *walls = &scene->walls;
    const double *box = scene->options.box;
    *tree = (bp_line_tree){.count = walls->line_count, .first_leaf = 1};
    for (int axis = 0; axis < 2; axis++)
        tree->period[axis] = bp_boundary_is_periodic(scene->options.boundary, axis) ? box[axis] : 0;
    while (tree->first_leaf < tree->count)
        tree->first_leaf *= 2;
    tree->leaves = calloc(tree->first_leaf, sizeof *tree->leaves);
    tree->bounds = calloc(2 * tree->first_leaf, sizeof *tree->bounds);
    if (!tree->leaves || !tree->bounds)
        return bp_error_set(BP_ERROR_MEMORY, "out of memory while placing balls");

    for (size_t owner = 0; owner < walls->count; owner++) {
        const bp_scene_wall *wall = &walls->list[owner];
        for (size_t index = wall->first_line; index < wall->first_line + wall->line_count; index++)
            tree->leaves[index] = (leaf){z_order(&walls->lines[index], box), &walls->lines[index], wall};
    }
    qsort(tree->leaves, tree->count, sizeof *tree->leaves, compare_leaves);
    for (size_t index = 0; index < tree->first_leaf; index++)
        tree->bounds[tree->first_leaf + index] = index < tree->count ? bound_leaf(&tree->leaves[index]) : nothing;
    for (size_t node = tree->first_leaf - 1; node > 0; node--)
        tree->bounds[node] = unite(&tree->bounds[2 * node], &tree->bounds[2 * node + 1]);
    return BP_OK;
}

void bp_line_tree_free(bp_line_tree *tree)
{
    free(tree->leaves);
    free(tree->bounds);
}

static void probe_leaf(const leaf *held, const bp_disc *disc, bp_intrusion *deepest)
{
    const bp_line *line = held->line;
    double along_x = line->x2 - line->x1, along_y = line->y2 - line->y1;
    double x = disc->x - line->x1, y = disc->y - line->y1;
    double square = along_x * along_x + along_y * along_y;
    double share = square > 0 ? bp_maths_clamp((x * along_x + y * along_y) / square, 0, 1) : 0;
    x -= share * along_x;
    y -= share * along_y;
    double distance = sqrt(x * x + y * y);
    double depth = disc->radius + held->wall->thickness / 2 - distance;
    if (depth > deepest->depth)
        *deepest =
            (bp_intrusion){depth, {distance > 0 ? x / distance : 0, distance > 0 ? y / distance : 1}, held->wall};
}

// Depth first, with no stack: after a node comes the sibling of the lowest left child on the way up from it.
static void probe_image(const bp_line_tree *tree, const bp_disc *disc, bp_intrusion *deepest)
{
    size_t node = 1;
    do {
        const bounds *around = &tree->bounds[node];
        bool near = disc->x + disc->radius > around->low[0] && disc->x - disc->radius < around->high[0] &&
                    disc->y + disc->radius > around->low[1] && disc->y - disc->radius < around->high[1];
        if (near && node < tree->first_leaf) {
            node *= 2;
            continue;
        }
        if (near)
            probe_leaf(&tree->leaves[node - tree->first_leaf], disc, deepest);
        for (node++; node % 2 == 0;)
            node /= 2;
    } while (node > 1);
}

bp_intrusion bp_line_tree_probe(const bp_line_tree *tree, const bp_disc *disc)
{
    bp_intrusion deepest = {0};
    const double *period = tree->period;
    int columns = period[0] > 0 ? FARTHEST_IMAGE : 0, rows = period[1] > 0 ? FARTHEST_IMAGE : 0;
    for (int row = -rows; row <= rows; row++)
        for (int column = -columns; column <= columns; column++)
            probe_image(tree, &(bp_disc){disc->x + column * period[0], disc->y + row * period[1], disc->radius},
                        &deepest);
    return deepest;
}
