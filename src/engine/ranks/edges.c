// The contacts across a cut. Both ranks see the same two lists of edge balls, and so find the same contacts without
// another word. The rank below the cut does the counting.
//
// Each thread takes the neighbour's balls in one stretch of the cut, and sets against them all of this rank's that
// reach that stretch. So every pair is met once, and the order in which they are met is lost when the contacts are
// sorted. Only many cores gain from that: one cut is about 3% of the work of a rank of 2M balls, so on one thread it
// would take as long as all the rest does on 32.
#include "base/radix.h"
#include "engine/cpu/loads.h"
#include "engine/cpu/resolve.h"
#include "engine/ranks/ranks.h"
#include "engine/rules/pair.h"

#include <math.h>

typedef struct edge_ball {
    bp_body body;
    uint32_t slot;
} edge_ball;

static bool has_neighbour(const bp_world *world, int side)
{
    const bp_comm *comm = world->comm;
    return world->box.period[world->ranks->axis] || comm->rank != (side == BP_BELOW ? 0 : comm->count - 1);
}

// How near a cut a ball must be to touch one from beyond it, in units.
static int64_t reach_of(const bp_world *world, float radius)
{
    return (int64_t)(((double)radius + world->whole.radii.largest) * world->box.scale) + world->ranks->stray + 1;
}

static bp_span edge_slots(const bp_world *world, const bp_level *level, int side)
{
    int64_t cut = world->ranks->cuts[side];
    int64_t depth = reach_of(world, level->balls.largest) + level->allowance;
    bp_span rows = bp_grid_rows_between(&world->cpu->grid, level, cut - depth, cut + depth);
    return bp_grid_slots(&world->cpu->grid, rows);
}

void bp_ranks_guard_edges(bp_world *world)
{
    const bp_grid *grid = &world->cpu->grid;
    double stray = 0;
    for (int level = 0; level < grid->level_count; level++)
        stray = fmax(stray, grid->levels[level].allowance);
    world->ranks->stray = (int32_t)bp_comm_most(world->comm, stray);
    if (grid->level_count == 0 || bp_grid_has_failed(&world->cpu->grid))
        return;
    uint32_t first = has_neighbour(world, BP_BELOW) ? edge_slots(world, grid->levels, BP_BELOW).last : 0;
    uint32_t last = has_neighbour(world, BP_ABOVE) ? edge_slots(world, grid->levels, BP_ABOVE).first : UINT32_MAX;
    for (bp_worker *worker = world->cpu->workers; worker < world->cpu->workers + world->cpu->threads.size; worker++) {
        worker->inner.first = bp_span_clamp(worker->inner, first);
        worker->inner.last = bp_span_clamp(worker->inner, last);
    }
}

// Goes through a thread's share of the rows beside a cut, and counts the edge balls. It also lists them in `balls`,
// unless that is NULL.
static size_t list_edge(const bp_world *world, int thread, int side, edge_ball *balls)
{
    const bp_store *store = &world->store;
    const bp_ranks *ranks = world->ranks;
    const bp_word *positions = bp_store_positions(store, ranks->axis);
    int threads = world->cpu->threads.size;
    size_t count = 0;
    for (int level = 0; level < world->cpu->grid.level_count && has_neighbour(world, side); level++) {
        bp_span slots = edge_slots(world, &world->cpu->grid.levels[level], side);
        size_t last = slots.first + bp_threads_share(slots.last - slots.first, thread + 1, threads);
        for (size_t slot = slots.first + bp_threads_share(slots.last - slots.first, thread, threads); slot < last;
             slot++) {
            int64_t beyond = (int64_t)positions[slot].fixed - ranks->cuts[side];
            bool near = (side == BP_ABOVE ? -beyond : beyond) <= reach_of(world, bp_store_radius(store, slot));
            if (balls && near)
                balls[count] = (edge_ball){bp_store_get_body(store, slot), (uint32_t)slot};
            count += near;
        }
    }
    return count;
}

static void count_edges(void *context, int thread)
{
    const bp_world *world = context;
    for (int side = 0; side < BP_SIDES; side++)
        world->ranks->searchers.items[thread].packed[side] = list_edge(world, thread, side, NULL);
}

static void fill_edges(void *context, int thread)
{
    const bp_world *world = context;
    const bp_ranks *ranks = world->ranks;
    for (int side = 0; side < BP_SIDES; side++) {
        size_t before = 0;
        for (int other = 0; other < thread; other++)
            before += ranks->searchers.items[other].packed[side];
        if (ranks->searchers.items[thread].packed[side])
            list_edge(world, thread, side, (edge_ball *)ranks->out[side].items + before);
    }
}

static void pack_edges(bp_world *world)
{
    bp_ranks *ranks = world->ranks;
    bp_cpu_run(world, BP_PHASE_FIND, count_edges);
    for (int side = 0; side < BP_SIDES; side++) {
        size_t bytes = 0;
        for (int thread = 0; thread < world->cpu->threads.size; thread++)
            bytes += ranks->searchers.items[thread].packed[side] * sizeof(edge_ball);
        bp_ranks_require(world, BP_LIST_RESET(&world->memory, ranks->out[side], bytes));
        ranks->out[side].count = bytes;
    }
    bp_cpu_run(world, BP_PHASE_FIND, fill_edges);
}

typedef struct search {
    bp_world *world;
    bool surveying;
    atomic_size_t found; // by all threads
    atomic_bool out_of_memory;
} search;

// Two ranks in a periodic box meet at both cuts, and a pair belongs to the one that it is nearest across.
static void meet(search *all, int thread, int side, const edge_ball *own, const edge_ball *other)
{
    bp_world *world = all->world;
    const bp_ranks *ranks = world->ranks;
    bp_worker *worker = &world->cpu->workers[thread];
    bp_searcher *searcher = &ranks->searchers.items[thread];
    int32_t apart = other->body.position[ranks->axis] - own->body.position[ranks->axis];
    int periods = side == BP_ABOVE ? world->comm->rank == world->comm->count - 1 : -(world->comm->rank == 0);
    bp_tally *tally = side == BP_ABOVE ? &worker->tally : NULL;
    if (bp_box_image(&world->box, ranks->axis, apart) != periods ||
        !bp_pair_find(&world->substep, &own->body, &other->body, tally) || all->surveying)
        return;
    bp_impulse loads[2];
    if (bp_spring_press(&world->substep, &own->body, &other->body, loads, tally)) {
        if (!bp_loads_hand_over(world, worker, own->slot, loads[0]))
            all->out_of_memory = true;
    } else if (BP_LIST_RESERVE(&world->memory, searcher->found, 1)) {
        uint32_t age = bp_pair_age(&world->substep, &own->body, &other->body);
        searcher->found.items[searcher->found.count++] = (bp_pending){
            bp_contact_key_of(&world->substep, own->body.id, other->body.id, age), {own->slot, own->slot}, side, 0};
        if (++all->found > bp_contact_limit(world->whole.balls))
            world->cpu->grid.too_deep = true;
    } else {
        all->out_of_memory = true;
    }
}

// From 0 to the box's size, even for a ball that has been pushed behind a wall.
static int64_t place_along(const bp_box *box, int along, const edge_ball *ball)
{
    int32_t position = bp_box_wrap(box, along, ball->body.position[along]);
    return position < 0 ? 0 : position > box->size[along] ? box->size[along] : position;
}

// A thread's part of a cut, from `low` up to but not including `high`, and the largest of the neighbour's balls there.
typedef struct stretch {
    int64_t low, high;
    float largest;
} stretch;

// Puts the neighbour's balls that lie in a thread's stretch in order along the cut.
static stretch order_stretch(search *all, int thread, int side)
{
    bp_world *world = all->world;
    const bp_ranks *ranks = world->ranks;
    bp_searcher *searcher = &ranks->searchers.items[thread];
    int along = 1 - ranks->axis, threads = world->cpu->threads.size;
    int64_t length = (int64_t)world->box.size[along] + 1;
    stretch part = {length * thread / threads, length * (thread + 1) / threads, 0};
    const edge_ball *others = (const edge_ball *)ranks->in[side].items;
    searcher->order.count = 0;
    for (size_t i = 0; i < ranks->in[side].count / sizeof *others; i++) {
        int64_t position = place_along(&world->box, along, &others[i]);
        if (position < part.low || position >= part.high)
            continue;
        if (!BP_LIST_RESERVE(&world->memory, searcher->order, 1)) {
            all->out_of_memory = true;
            break;
        }
        searcher->order.items[searcher->order.count++] = (uint64_t)position << 32 | i;
        bp_tally_raise(&part.largest, others[i].body.radius);
    }
    bp_radix_sort(searcher->order.items, searcher->order.count);
    return part;
}

// The first entry of the order that is not before a position along the cut.
static size_t find_along(const bp_searcher *searcher, int64_t position)
{
    size_t first = 0;
    for (size_t count = searcher->order.count; count; count /= 2)
        first += (int64_t)(searcher->order.items[first + count / 2] >> 32) < position ? count - count / 2 : 0;
    return first;
}

static void find_across(search *all, int thread, int side)
{
    const bp_world *world = all->world;
    const bp_ranks *ranks = world->ranks;
    const bp_searcher *searcher = &ranks->searchers.items[thread];
    const bp_box *box = &world->box;
    int along = 1 - ranks->axis;
    int64_t images = box->period[along] != 0;
    stretch part = order_stretch(all, thread, side);
    const edge_ball *others = (const edge_ball *)ranks->in[side].items;
    const edge_ball *own = (const edge_ball *)ranks->out[side].items;
    for (size_t left = ranks->out[side].count / sizeof *own; left && !world->cpu->grid.too_deep; left--, own++) {
        int64_t reach = (int64_t)(((double)own->body.radius + part.largest) * box->scale);
        if (images && reach > (box->size[along] - 1) / 2) // or one ball would be met in two images
            reach = (box->size[along] - 1) / 2;
        for (int64_t image = -images; image <= images; image++) {
            int64_t centre = place_along(box, along, own) + image * box->size[along];
            if (centre + reach < part.low || centre - reach >= part.high)
                continue;
            for (size_t i = find_along(searcher, centre - reach);
                 i < searcher->order.count && (int64_t)(searcher->order.items[i] >> 32) <= centre + reach; i++)
                meet(all, thread, side, own, &others[(uint32_t)searcher->order.items[i]]);
        }
    }
}

static void search_stretch(void *context, int thread)
{
    search *all = context;
    all->world->ranks->searchers.items[thread].found.count = 0;
    for (int side = 0; side < BP_SIDES; side++)
        find_across(all, thread, side);
}

static void gather_found(bp_world *world, size_t count)
{
    bp_ranks *ranks = world->ranks;
    bp_ranks_require(world, BP_LIST_RESET(&world->memory, ranks->pending, count));
    for (int thread = 0; thread < world->cpu->threads.size; thread++) {
        const bp_searcher *searcher = &ranks->searchers.items[thread];
        for (size_t i = 0; i < searcher->found.count; i++) {
            ranks->pending.items[ranks->pending.count++] = searcher->found.items[i];
            world->cpu->grid.holds[searcher->found.items[i].contact.first] |= BP_HELD_DEFERRED;
        }
    }
}

void bp_ranks_find(bp_world *world, bool surveying)
{
    bp_ranks *ranks = world->ranks;
    while (ranks->searchers.count < (size_t)world->cpu->threads.size) {
        bp_ranks_require(world, BP_LIST_RESERVE(&world->memory, ranks->searchers, 1));
        ranks->searchers.items[ranks->searchers.count++] = (bp_searcher){0};
    }
    pack_edges(world);
    bp_ranks_trade(world);
    search all = {.world = world, .surveying = surveying};
    bp_threads_run(&world->cpu->threads, BP_PHASE_FIND, search_stretch, &all);
    bp_ranks_require(world, !all.out_of_memory); // only this thread may speak to the other ranks
    gather_found(world, all.found);
}
