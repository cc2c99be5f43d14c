#include "scene/placing/relax.h"

#include <math.h>
#include <stdlib.h>

#define GAP 1.004     // pairs are pushed a little past touching, so that the last overlaps end and do not merely fade
#define OVERSHOOT 1.8 // and farther than they need, which carries a push through the balls in far fewer sweeps

enum { SWEEPS = 12, PATIENCE = 40, MOST_FOUND = 256, SLIDES = 4 };

typedef struct pair_list {
    uint32_t (*pairs)[2];
    size_t count, capacity;
    double overlap;   // the sum of depths, each over the sum of the pair's radii
    uint32_t deepest; // a disc that can move, of the deepest pair
} pair_list;

static bool is_fixed(const bp_scatter *scatter, uint32_t index)
{
    return scatter->owners[index].group == BP_FIXED_DISC;
}

static bool make_room(pair_list *list)
{
    if (list->count + MOST_FOUND <= list->capacity)
        return true;
    size_t capacity = list->capacity + list->capacity / 2 + MOST_FOUND;
    uint32_t(*pairs)[2] = realloc(list->pairs, capacity * sizeof *pairs);
    if (!pairs)
        return false;
    list->pairs = pairs;
    list->capacity = capacity;
    return true;
}

static bool find_pairs(const bp_scatter *scatter, bp_neighbours *neighbours, pair_list *list)
{
    list->count = 0;
    list->overlap = 0;
    double deepest = 0;
    bp_neighbours_clear(neighbours);
    for (uint32_t first = 0; first < scatter->count; first++) {
        if (!make_room(list))
            return false;
        const bp_disc *a = &scatter->discs[first];
        uint32_t found[MOST_FOUND];
        size_t count = bp_neighbours_find(neighbours, a, found, MOST_FOUND);
        bp_neighbours_add(neighbours, first);
        for (size_t index = 0; index < count; index++) {
            uint32_t second = found[index];
            if (is_fixed(scatter, first) && is_fixed(scatter, second))
                continue;
            list->pairs[list->count][0] = first;
            list->pairs[list->count++][1] = second;
            const bp_disc *b = &scatter->discs[second];
            double square = (b->x - a->x) * (b->x - a->x) + (b->y - a->y) * (b->y - a->y);
            double touch = a->radius + b->radius;
            double depth = square < touch * touch ? 1 - sqrt(square) / touch : 0;
            list->overlap += depth;
            if (depth > deepest) {
                deepest = depth;
                list->deepest = is_fixed(scatter, first) ? second : first;
            }
        }
    }
    return true;
}

// A disc slides along an obstacle, and stays where it was if that only leads it into another.
static void move(bp_scatter *scatter, uint32_t index, double dx, double dy)
{
    if (is_fixed(scatter, index))
        return;
    bp_disc disc = scatter->discs[index];
    for (int slide = 0; slide < SLIDES; slide++) {
        disc.x += dx;
        disc.y += dy;
        bp_region_confine(&scatter->loose_groups[scatter->owners[index].group].region, &disc);
        bp_intrusion intrusion =
            scatter->lines->count > 0 ? bp_line_tree_probe(scatter->lines, &disc) : (bp_intrusion){0};
        if (intrusion.depth == 0) {
            scatter->discs[index] = disc;
            return;
        }
        double push = intrusion.depth + (GAP - 1) * disc.radius;
        dx = push * intrusion.out[0];
        dy = push * intrusion.out[1];
    }
}

// The smaller ball gives way the more. Says whether the pair had to be pushed.
static bool push_apart(bp_scatter *scatter, uint32_t first, uint32_t second)
{
    const bp_disc *a = &scatter->discs[first];
    const bp_disc *b = &scatter->discs[second];
    double dx = b->x - a->x;
    double dy = b->y - a->y;
    double touch = a->radius + b->radius;
    if (dx * dx + dy * dy >= touch * touch)
        return false;
    if (dx == 0 && dy == 0) { // both were pressed into one corner
        dx = 0.01 * touch;
        dy = 0.007 * touch;
    }
    double distance = sqrt(dx * dx + dy * dy);
    double smaller = a->radius < b->radius ? a->radius : b->radius;
    double depth = touch - distance;
    double push = (depth + (OVERSHOOT - 1) * (depth < smaller ? depth : smaller) + 2 * (GAP - 1) * smaller) / distance;
    double share = is_fixed(scatter, first) ? 0 : is_fixed(scatter, second) ? 1 : b->radius / touch;
    move(scatter, first, -share * push * dx, -share * push * dy);
    move(scatter, second, (1 - share) * push * dx, (1 - share) * push * dy);
    return true;
}

static void sweep(bp_scatter *scatter, const pair_list *list)
{
    bool pushed = true;
    for (int pass = 0; pass < SWEEPS && pushed; pass++) {
        pushed = false;
        for (size_t pair = 0; pair < list->count; pair++)
            pushed |= push_apart(scatter, list->pairs[pair][0], list->pairs[pair][1]);
    }
}

bp_status bp_relax_part(bp_scatter *scatter, bp_neighbours *neighbours, size_t *stuck)
{
    pair_list list = {0};
    bp_status status = BP_ERROR_LIMIT;
    // Small scenes are the likeliest to need luck, and the cheapest to wait for.
    size_t patience = PATIENCE + 200000 / (scatter->count + 50);
    double to_beat = INFINITY;
    for (size_t idle = 0; idle < patience; idle++) {
        if (!find_pairs(scatter, neighbours, &list)) {
            status = BP_ERROR_MEMORY;
            break;
        }
        if (list.overlap == 0) {
            status = BP_OK;
            break;
        }
        if (list.overlap < to_beat) {
            to_beat = 0.8 * list.overlap;
            idle = 0;
        }
        *stuck = scatter->owners[list.deepest].group;
        sweep(scatter, &list);
    }
    free(list.pairs);
    return status;
}
