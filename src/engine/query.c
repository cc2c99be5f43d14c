// Spatial queries: which balls cover a point or touch a region, and which pairs of balls overlap. For a region, the
// back end narrows the search to some ranges of slots (indices in the store) if it can, and each ball in those is then
// tested exactly. For overlaps, the back end runs the search of a substep without moving anything.
#include "base/radix.h"
#include "engine/balls.h"
#include "engine/step.h"

// A rectangle with rounded corners. It is a circle if the half sizes are 0, and a point if the radius is 0 too.
typedef struct region {
    double centre[2], half[2], radius; // in world units; the centre is relative to the box's lower left corner
} region;

// A search of one region, and what it has found so far.
typedef struct region_search {
    const bp_world *world;
    region where;
    uint64_t *ids; // the lowest ids; once more than `capacity` are found, this is a max-heap
    size_t capacity, count;
    uint64_t nearest;       // the ball whose centre is nearest to the region's rectangle; the lowest id wins a tie
    double nearest_squared; // its squared distance
} region_search;

static void sift_down(uint64_t *heap, size_t count, size_t node)
{
    for (size_t child = 2 * node + 1; child < count; node = child, child = 2 * node + 1) {
        child += child + 1 < count && heap[child + 1] > heap[child]; // pick the larger child
        if (heap[child] <= heap[node])
            return;
        uint64_t parent = heap[node];
        heap[node] = heap[child];
        heap[child] = parent;
    }
}

// Records a ball that touches the region. When the array first overflows it is made a heap, and from then on a lower id
// replaces the highest.
static void record_ball(region_search *search, uint64_t id, double squared)
{
    if (search->count == 0 || squared < search->nearest_squared ||
        (squared == search->nearest_squared && id < search->nearest)) {
        search->nearest = id;
        search->nearest_squared = squared;
    }
    if (search->count < search->capacity) {
        search->ids[search->count] = id;
    } else if (search->capacity) {
        for (size_t node = search->count == search->capacity ? search->capacity / 2 : 0; node-- > 0;)
            sift_down(search->ids, search->capacity, node);
        search->ids[0] = id < search->ids[0] ? id : search->ids[0];
        sift_down(search->ids, search->capacity, 0);
    }
    search->count++;
}

// A bp_slots_visitor, which tests each ball's distance from the region, across periodic edges too.
static void search_slots(void *context, size_t first, size_t end)
{
    region_search *search = context;
    const bp_world *world = search->world;
    const region *where = &search->where;
    const bp_box *box = &world->box;
    for (size_t slot = first; slot < end; slot++) {
        double squared = 0;
        for (int axis = 0; axis < 2; axis++) {
            int32_t position = bp_box_wrap(box, axis, bp_store_positions(&world->store, axis)[slot].fixed);
            double distance = fabs(position * box->unit - where->centre[axis]);
            if (box->period[axis] && distance > box->side[axis] / 2)
                distance = box->side[axis] - distance;
            distance -= where->half[axis];
            squared += distance > 0 ? distance * distance : 0;
        }
        double reach = where->radius + bp_store_radius(&world->store, slot);
        if (squared <= reach * reach)
            record_ball(search, bp_store_id(&world->store, slot), squared);
    }
}

static double wrap_length(double length, double period)
{
    double rest = fmod(length, period);
    return rest < 0 ? rest + period : rest;
}

// Sets a rectangle's centre and half size along one axis, clipped to the range that a ball can touch. Without that, the
// centre of a huge rectangle would be too coarsely rounded to tell where its near edge is.
static void set_extent(const bp_box *box, int axis, double start, double length, region *where)
{
    double side = box->side[axis];
    double low = start - box->corner[axis];
    if (box->period[axis]) {
        low = length < side ? wrap_length(low, side) : 0;
        length = fmin(length, side);
    } else if (low < -side || low + length > 2 * side) {
        double high = fmin(low + length, 2 * side); // fmin ignores the NaN from an infinite start and length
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

// Searches a region, and sorts the ids that were kept. A region with a negative or NaN size holds no balls.
static void find(const bp_world *world, region where, region_search *search)
{
    if (!(where.half[0] >= 0 && where.half[1] >= 0 && where.radius >= 0) || !isfinite(where.centre[0]) ||
        !isfinite(where.centre[1]))
        return;
    double low[2];
    double high[2];
    for (int axis = 0; axis < 2; axis++) {
        if (world->box.period[axis])
            where.centre[axis] = wrap_length(where.centre[axis], world->box.side[axis]);
        low[axis] = (where.centre[axis] - where.half[axis] - where.radius) * world->box.scale;
        high[axis] = (where.centre[axis] + where.half[axis] + where.radius) * world->box.scale;
    }
    search->world = world;
    search->where = where;
    bp_balls_fetch(world);
    bp_balls_visit_near(world, low, high, search_slots, search);
    bp_radix_sort(search->ids, search->count < search->capacity ? search->count : search->capacity);
}

static size_t list_ids(const bp_world *world, region where, uint64_t *ids, size_t capacity)
{
    region_search search = {.capacity = ids ? capacity : 0};
    search.ids = ids;
    find(world, where, &search);
    return search.count;
}

uint64_t bp_world_pick(const bp_world *world, double x, double y)
{
    region_search search = {.nearest = BP_NO_BALL};
    if (world)
        find(world, circle(&world->box, x, y, 0), &search);
    return search.nearest;
}

size_t bp_world_query_rectangle(const bp_world *world, double x, double y, double width, double height, uint64_t *ids,
                                size_t capacity)
{
    if (!world || isnan(x) || isnan(y) || !(width >= 0 && height >= 0))
        return 0;
    region where = {0};
    set_extent(&world->box, 0, x, width, &where);
    set_extent(&world->box, 1, y, height, &where);
    return list_ids(world, where, ids, capacity);
}

size_t bp_world_query_circle(const bp_world *world, double x, double y, double radius, uint64_t *ids, size_t capacity)
{
    return world ? list_ids(world, circle(&world->box, x, y, radius), ids, capacity) : 0;
}

// ---- Overlapping pairs ----------------------------------------------------------------------------------------------

bp_status bp_world_measure_overlap(bp_world *world, double threshold, uint64_t *pairs, double *mean, double *deepest)
{
    bp_outcome outcome;
    bp_status status = bp_step_find_overlaps(world, threshold, false, &outcome);
    if (status != BP_OK)
        return status;
    double overlaps = (double)outcome.counts[BP_COUNT_OVERLAPS];
    if (pairs)
        *pairs = (uint64_t)overlaps;
    if (mean)
        *mean = overlaps > 0 ? (double)outcome.counts[BP_COUNT_DEPTH] / BP_DEPTH_ONE / overlaps : 0;
    if (deepest)
        *deepest = outcome.maxima[BP_MAXIMUM_DEPTH];
    return BP_OK;
}

static uint64_t pair_key(const void *events, size_t index, int word)
{
    const bp_collision_event *event = (const bp_collision_event *)events + index;
    return word ? event->second : event->first;
}

// Fills world->overlaps from the events of a search for overlaps, which carry their depth in `impulse`.
static bp_status sort_overlaps(bp_world *world, const bp_collision_event *events, size_t count)
{
    if (!BP_LIST_RESET(&world->memory, world->overlaps, count) ||
        !BP_LIST_RESET(&world->memory, world->event_order, count))
        return bp_store_out_of_memory("listing the overlaps of", world->store.count);
    bp_radix_order(&(bp_radix_keys){pair_key, events, 2}, count, world->event_order.items);
    for (size_t i = 0; i < count; i++) {
        const bp_collision_event *event = &events[world->event_order.items[i]];
        world->overlaps.items[world->overlaps.count++] = (bp_overlap){event->first, event->second, event->impulse};
    }
    return BP_OK;
}

bp_status bp_world_list_overlaps(bp_world *world, double threshold, const bp_overlap **pairs, size_t *count)
{
    if (!world || !pairs || !count)
        return bp_error_set(BP_ERROR_ARGUMENT, "the %s is NULL", world ? "place for the list" : "world");
    bp_outcome outcome;
    bp_status status = bp_step_find_overlaps(world, threshold, true, &outcome);
    if (status == BP_OK)
        status = sort_overlaps(world, world->tally.events.items, world->tally.events.count);
    world->tally.events.count = 0;
    *pairs = status == BP_OK ? world->overlaps.items : NULL;
    *count = status == BP_OK ? world->overlaps.count : 0;
    return status;
}
