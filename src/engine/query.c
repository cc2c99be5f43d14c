// Which balls are at a point or in a region. While the grid's order holds only the rows in reach are looked at, and
// otherwise every ball.
#include "engine/radix.h"
#include "engine/world.h"

#include <math.h>

// A rectangle with its corners rounded, which may be a circle or a point. Lengths are from the box's corner.
typedef struct region {
    double centre[2], half[2], radius;
} region;

typedef struct findings {
    uint64_t *ids; // once full, a heap with the highest on top
    size_t capacity, count;
    uint64_t nearest;
    double least_squared;
} findings;

static void sift_down(uint64_t *heap, size_t count, size_t place)
{
    for (size_t child = 2 * place + 1; child < count; place = child, child = 2 * place + 1) {
        child += child + 1 < count && heap[child + 1] > heap[child];
        if (heap[child] <= heap[place])
            return;
        uint64_t lower = heap[place];
        heap[place] = heap[child];
        heap[child] = lower;
    }
}

static void keep(findings *found, uint64_t id, double squared)
{
    if (found->count == 0 || squared < found->least_squared ||
        (squared == found->least_squared && id < found->nearest)) {
        found->nearest = id;
        found->least_squared = squared;
    }
    if (found->count < found->capacity) {
        found->ids[found->count] = id;
    } else if (found->capacity) {
        for (size_t place = found->count == found->capacity ? found->capacity / 2 : 0; place-- > 0;)
            sift_down(found->ids, found->capacity, place);
        found->ids[0] = id < found->ids[0] ? id : found->ids[0];
        sift_down(found->ids, found->capacity, 0);
    }
    found->count++;
}

static void look_through(const bp_world *world, const region *where, bp_span slots, findings *found)
{
    const bp_box *box = &world->box;
    for (uint32_t slot = slots.first; slot < slots.last; slot++) {
        double squared = 0;
        for (int axis = 0; axis < 2; axis++) {
            int32_t position = bp_box_wrap(box, axis, bp_store_positions(&world->store, axis)[slot].fixed);
            double apart = fabs(position * box->unit - where->centre[axis]);
            if (box->periodic && apart > box->side[axis] / 2)
                apart = box->side[axis] - apart;
            apart -= where->half[axis];
            squared += apart > 0 ? apart * apart : 0;
        }
        double reach = where->radius + bp_store_radius(&world->store, slot);
        if (squared <= reach * reach)
            keep(found, bp_store_id(&world->store, slot), squared);
    }
}

static bp_span slots_near(const bp_world *world, const region *where, const bp_level *level)
{
    int across = 1 - world->grid.along;
    double reach =
        (where->half[across] + where->radius + level->balls.largest) * world->box.scale + level->allowance + 2;
    double low = where->centre[across] * world->box.scale - reach;
    double high = where->centre[across] * world->box.scale + reach;
    if (world->box.periodic && (low < 0 || high >= world->box.size[across]))
        return level->slots;
    bp_span rows = bp_grid_rows_between(&world->grid, level, (int64_t)fmin(fmax(low, 0), INT32_MAX),
                                        (int64_t)fmin(fmax(high, 0), INT32_MAX));
    return bp_grid_slots(&world->grid, rows);
}

static void find(const bp_world *world, region where, findings *found)
{
    if (!world || !(where.half[0] >= 0 && where.half[1] >= 0 && where.radius >= 0) || !isfinite(where.centre[0]) ||
        !isfinite(where.centre[1]))
        return;
    for (int axis = 0; axis < 2; axis++) {
        where.centre[axis] -= world->box.corner[axis];
        if (world->box.periodic)
            where.centre[axis] -= floor(where.centre[axis] / world->box.side[axis]) * world->box.side[axis];
    }
    if (!bp_grid_holds(world, 0))
        look_through(world, &where, (bp_span){0, (uint32_t)world->store.count}, found);
    else
        for (int level = 0; level < world->grid.level_count; level++)
            look_through(world, &where, slots_near(world, &where, &world->grid.levels[level]), found);
    bp_radix_sort(found->ids, found->count < found->capacity ? found->count : found->capacity);
}

static size_t list(const bp_world *world, region where, uint64_t *ids, size_t capacity)
{
    findings found = {.capacity = ids ? capacity : 0};
    found.ids = ids;
    find(world, where, &found);
    return found.count;
}

uint64_t bp_world_pick(const bp_world *world, double x, double y)
{
    findings found = {.nearest = BP_NO_BALL};
    find(world, (region){.centre = {x, y}}, &found);
    return found.nearest;
}

size_t bp_world_query_rectangle(const bp_world *world, double x, double y, double width, double height, uint64_t *ids,
                                size_t capacity)
{
    return list(world, (region){{x + width / 2, y + height / 2}, {width / 2, height / 2}, 0}, ids, capacity);
}

size_t bp_world_query_circle(const bp_world *world, double x, double y, double radius, uint64_t *ids, size_t capacity)
{
    return list(world, (region){.centre = {x, y}, .radius = radius}, ids, capacity);
}
