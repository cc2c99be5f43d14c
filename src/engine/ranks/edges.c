// The contacts across a cut. Both ranks see the same two lists of edge balls, and so find the same contacts without
// another word. The rank below the cut does the counting.
#include "base/radix.h"
#include "engine/cpu/resolve.h"
#include "engine/rules/pair.h"

#include <math.h>

typedef struct edge_ball {
    uint64_t id;
    bp_word position[2], radius;
    uint32_t slot;
} edge_ball;

static bool has_neighbour(const bp_world *world, int side)
{
    const bp_comm *comm = world->ranks.comm;
    return world->box.periodic || comm->rank != (side == BP_BELOW ? 0 : comm->count - 1);
}

// How near a cut a ball must be to touch one from beyond it, in units.
static int64_t reach_of(const bp_world *world, float radius)
{
    return (int64_t)(((double)radius + world->ranks.largest_radius) * world->box.scale) + world->ranks.stray + 1;
}

static bp_span edge_slots(const bp_world *world, const bp_level *level, int side)
{
    int64_t cut = world->ranks.cuts[side];
    int64_t depth = reach_of(world, level->balls.largest) + level->allowance;
    bp_span rows = bp_grid_rows_between(&world->grid, level, cut - depth, cut + depth);
    return bp_grid_slots(&world->grid, rows);
}

void bp_ranks_guard_edges(bp_world *world)
{
    const bp_grid *grid = &world->grid;
    double stray = 0;
    for (int level = 0; level < grid->level_count; level++)
        stray = fmax(stray, grid->levels[level].allowance);
    world->ranks.stray = (int32_t)bp_comm_most(world->ranks.comm, stray);
    if (grid->level_count != 1 || bp_grid_has_failed(&world->grid))
        return;
    uint32_t first = has_neighbour(world, BP_BELOW) ? edge_slots(world, grid->levels, BP_BELOW).last : 0;
    uint32_t last = has_neighbour(world, BP_ABOVE) ? edge_slots(world, grid->levels, BP_ABOVE).first : UINT32_MAX;
    for (bp_worker *worker = world->workers; worker < world->workers + world->threads.size; worker++) {
        worker->inner.first = bp_span_clamp(worker->inner, first);
        worker->inner.last = bp_span_clamp(worker->inner, last);
    }
}

static void pack_edge(bp_world *world, int side)
{
    const bp_store *store = &world->store;
    bp_ranks *ranks = &world->ranks;
    ranks->out[side].count = 0;
    for (int level = 0; level < world->grid.level_count && has_neighbour(world, side); level++) {
        bp_span slots = edge_slots(world, &world->grid.levels[level], side);
        for (uint32_t slot = slots.first; slot < slots.last; slot++) {
            float radius = bp_store_radius(store, slot);
            int64_t beyond = (int64_t)bp_store_positions(store, ranks->axis)[slot].fixed - ranks->cuts[side];
            if ((side == BP_ABOVE ? -beyond : beyond) > reach_of(world, radius))
                continue;
            edge_ball ball = {bp_store_id(store, slot),
                              {bp_store_positions(store, 0)[slot], bp_store_positions(store, 1)[slot]},
                              {.real = radius},
                              slot};
            bp_ranks_pack(world, side, &ball, sizeof ball);
        }
    }
}

static void seat(bp_store *pair, size_t slot, const edge_ball *ball)
{
    pair->columns[BP_FIELD_X].values[slot] = ball->position[0];
    pair->columns[BP_FIELD_Y].values[slot] = ball->position[1];
    pair->columns[BP_FIELD_RADIUS].values[slot] = ball->radius;
}

// Two ranks in a periodic box meet at both cuts, and a pair belongs to the one that it is nearest across.
static void meet(bp_world *world, const bp_substep *paired, int side, const edge_ball *own, const edge_ball *other)
{
    bp_ranks *ranks = &world->ranks;
    int32_t apart = other->position[ranks->axis].fixed - own->position[ranks->axis].fixed;
    int periods = side == BP_ABOVE ? ranks->comm->rank == ranks->comm->count - 1 : -(ranks->comm->rank == 0);
    if (bp_box_image(&world->box, ranks->axis, apart) != periods)
        return;
    seat(&ranks->pair, 0, own);
    seat(&ranks->pair, 1, other);
    bp_outcome uncounted = {0};
    if (!bp_pair_find(paired, 0, 1, side == BP_ABOVE ? &world->workers[0].tally.outcome : &uncounted) ||
        paired->surveying)
        return;
    bp_ranks_require(world, BP_LIST_ROOM(&world->memory, ranks->pending, 1));
    ranks->pending.items[ranks->pending.count++] =
        (bp_pending){bp_contact_key_of_ids(paired, own->id, other->id), {own->slot, own->slot}, side, 0};
    world->grid.marks[own->slot] |= BP_MARK_BLOCKED;
}

// The first entry of the order that is not before a position along the cut.
static size_t find_along(const bp_ranks *ranks, int64_t position)
{
    size_t first = 0;
    for (size_t count = ranks->order.count; count; count /= 2)
        first += (int64_t)(ranks->order.items[first + count / 2] >> 32) < position ? count - count / 2 : 0;
    return first;
}

static void find_across(bp_world *world, const bp_substep *paired, int side)
{
    bp_ranks *ranks = &world->ranks;
    const bp_box *box = &world->box;
    int along = 1 - ranks->axis;
    const edge_ball *others = (const edge_ball *)ranks->in[side].items;
    size_t count = ranks->in[side].count / sizeof *others;
    bp_ranks_require(world, BP_LIST_RESET(&world->memory, ranks->order, count));
    float largest = 0;
    for (size_t i = 0; i < count; i++) {
        ranks->order.items[ranks->order.count++] =
            (uint64_t)bp_box_wrap(box, along, others[i].position[along].fixed) << 32 | i;
        bp_tally_raise(&largest, others[i].radius.real);
    }
    bp_radix_sort(ranks->order.items, count);

    const edge_ball *own = (const edge_ball *)ranks->out[side].items;
    for (size_t left = ranks->out[side].count / sizeof *own; left; left--, own++) {
        int64_t reach = (int64_t)(((double)own->radius.real + largest) * box->scale);
        if (box->periodic && reach > (box->size[along] - 1) / 2) // or one ball would be met in two images
            reach = (box->size[along] - 1) / 2;
        for (int64_t image = -(int)box->periodic; image <= box->periodic; image++) {
            int64_t centre = bp_box_wrap(box, along, own->position[along].fixed) + image * box->size[along];
            if (centre + reach < 0 || centre - reach > box->size[along])
                continue;
            for (size_t i = find_along(ranks, centre - reach);
                 i < count && (int64_t)(ranks->order.items[i] >> 32) <= centre + reach; i++)
                meet(world, paired, side, own, &others[(uint32_t)ranks->order.items[i]]);
        }
        if (ranks->pending.count > bp_contact_limit(ranks->balls)) {
            world->grid.too_deep = true;
            return;
        }
    }
}

void bp_ranks_find(bp_world *world)
{
    bp_substep paired = world->substep;
    paired.store = &world->ranks.pair;
    world->ranks.pending.count = 0;
    pack_edge(world, BP_BELOW);
    pack_edge(world, BP_ABOVE);
    bp_ranks_trade(world);
    find_across(world, &paired, BP_BELOW);
    find_across(world, &paired, BP_ABOVE);
}
