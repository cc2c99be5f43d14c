// Which balls are at a point or in a region. The back end may know where to look, and otherwise every ball is
// looked at.
#include "base/radix.h"
#include "engine/balls.h"

#include <math.h>

// A rectangle with its corners rounded, which may be a circle or a point. Lengths are from the box's corner.
typedef struct region {
    double centre[2], half[2], radius;
} region;

typedef struct findings {
    const bp_world *world;
    region where;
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

static void look_through(void *context, size_t first, size_t last)
{
    findings *found = context;
    const bp_world *world = found->world;
    const region *where = &found->where;
    const bp_box *box = &world->box;
    for (size_t slot = first; slot < last; slot++) {
        double squared = 0;
        for (int axis = 0; axis < 2; axis++) {
            int32_t position = bp_box_wrap(box, axis, bp_store_positions(&world->store, axis)[slot].fixed);
            double apart = fabs(position * box->unit - where->centre[axis]);
            if (box->period[axis] && apart > box->side[axis] / 2)
                apart = box->side[axis] - apart;
            apart -= where->half[axis];
            squared += apart > 0 ? apart * apart : 0;
        }
        double reach = where->radius + bp_store_radius(&world->store, slot);
        if (squared <= reach * reach)
            keep(found, bp_store_id(&world->store, slot), squared);
    }
}

static double wrapped(double length, double period)
{
    double rest = fmod(length, period);
    return rest < 0 ? rest + period : rest;
}

// Gives a rectangle its extent along an axis, cut to what any ball can touch: the centre of a far longer one would be
// too coarse to tell where its near edge is.
static void set_extent(const bp_box *box, int axis, double start, double length, region *where)
{
    double side = box->side[axis];
    double low = start - box->corner[axis];
    if (box->period[axis]) {
        low = length < side ? wrapped(low, side) : 0;
        length = fmin(length, side);
    } else if (low < -side || low + length > 2 * side) {
        double high = fmin(low + length, 2 * side); // which passes over the NaN of an infinite start and length
        low = fmax(low, -side);
        length = high - low;
    }
    where->centre[axis] = low + length / 2;
    where->half[axis] = length / 2;
}

static region circle(const bp_box *box, double x, double y, double radius)
{
    return (region){.centre = {x - box->corner[0], y - box->corner[1]}, .radius = radius};
}

static void find(const bp_world *world, region where, findings *found)
{
    if (!(where.half[0] >= 0 && where.half[1] >= 0 && where.radius >= 0) || !isfinite(where.centre[0]) ||
        !isfinite(where.centre[1]))
        return;
    double low[2];
    double high[2];
    for (int axis = 0; axis < 2; axis++) {
        if (world->box.period[axis])
            where.centre[axis] = wrapped(where.centre[axis], world->box.side[axis]);
        low[axis] = (where.centre[axis] - where.half[axis] - where.radius) * world->box.scale;
        high[axis] = (where.centre[axis] + where.half[axis] + where.radius) * world->box.scale;
    }
    found->world = world;
    found->where = where;
    bp_balls_fetch(world);
    if (!world->backend->near || !world->backend->near(world, low, high, look_through, found))
        look_through(found, 0, world->store.count);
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
    if (world)
        find(world, circle(&world->box, x, y, 0), &found);
    return found.nearest;
}

size_t bp_world_query_rectangle(const bp_world *world, double x, double y, double width, double height, uint64_t *ids,
                                size_t capacity)
{
    if (!world || isnan(x) || isnan(y) || !(width >= 0 && height >= 0))
        return 0;
    region where = {0};
    set_extent(&world->box, 0, x, width, &where);
    set_extent(&world->box, 1, y, height, &where);
    return list(world, where, ids, capacity);
}

size_t bp_world_query_circle(const bp_world *world, double x, double y, double radius, uint64_t *ids, size_t capacity)
{
    return world ? list(world, circle(&world->box, x, y, radius), ids, capacity) : 0;
}
