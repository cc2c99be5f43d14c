// The contacts across a cut. Both ranks see the same two lists of edge balls, and so find the same contacts without
// another word. The rank below the cut does the counting.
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
    if (grid->level_count != 1 || bp_grid_has_failed(&world->cpu->grid))
        return;
    uint32_t first = has_neighbour(world, BP_BELOW) ? edge_slots(world, grid->levels, BP_BELOW).last : 0;
    uint32_t last = has_neighbour(world, BP_ABOVE) ? edge_slots(world, grid->levels, BP_ABOVE).first : UINT32_MAX;
    for (bp_worker *worker = world->cpu->workers; worker < world->cpu->workers + world->cpu->threads.size; worker++) {
        worker->inner.first = bp_span_clamp(worker->inner, first);
        worker->inner.last = bp_span_clamp(worker->inner, last);
    }
}

static void pack_edge(bp_world *world, int side)
{
    const bp_store *store = &world->store;
    bp_ranks *ranks = world->ranks;
    ranks->out[side].count = 0;
    for (int level = 0; level < world->cpu->grid.level_count && has_neighbour(world, side); level++) {
        bp_span slots = edge_slots(world, &world->cpu->grid.levels[level], side);
        for (uint32_t slot = slots.first; slot < slots.last; slot++) {
            float radius = bp_store_radius(store, slot);
            int64_t beyond = (int64_t)bp_store_positions(store, ranks->axis)[slot].fixed - ranks->cuts[side];
            if ((side == BP_ABOVE ? -beyond : beyond) > reach_of(world, radius))
                continue;
            edge_ball ball = {bp_store_get_body(store, slot), slot};
            bp_ranks_pack(world, side, &ball, sizeof ball);
        }
    }
}

// Two ranks in a periodic box meet at both cuts, and a pair belongs to the one that it is nearest across.
static void meet(bp_world *world, bool surveying, int side, const edge_ball *own, const edge_ball *other)
{
    bp_ranks *ranks = world->ranks;
    int32_t apart = other->body.position[ranks->axis] - own->body.position[ranks->axis];
    int periods = side == BP_ABOVE ? world->comm->rank == world->comm->count - 1 : -(world->comm->rank == 0);
    bp_tally *tally = side == BP_ABOVE ? &world->cpu->workers->tally : NULL;
    if (bp_box_image(&world->box, ranks->axis, apart) != periods ||
        !bp_pair_find(&world->substep, &own->body, &other->body, tally) || surveying)
        return;
    bp_load loads[2];
    if (bp_spring_press(&world->substep, &own->body, &other->body, loads, tally)) {
        bp_ranks_require(world, bp_loads_hand_over(world, world->cpu->workers, own->slot, loads[0]));
        return;
    }
    uint32_t age = bp_pair_age(&world->substep, &own->body, &other->body);
    bp_ranks_require(world, BP_LIST_ROOM(&world->memory, ranks->pending, 1));
    ranks->pending.items[ranks->pending.count++] = (bp_pending){
        bp_contact_key_of(&world->substep, own->body.id, other->body.id, age), {own->slot, own->slot}, side, 0};
    world->cpu->grid.marks[own->slot] |= BP_MARK_BLOCKED;
}

// The first entry of the order that is not before a position along the cut.
static size_t find_along(const bp_ranks *ranks, int64_t position)
{
    size_t first = 0;
    for (size_t count = ranks->order.count; count; count /= 2)
        first += (int64_t)(ranks->order.items[first + count / 2] >> 32) < position ? count - count / 2 : 0;
    return first;
}

static void find_across(bp_world *world, bool surveying, int side)
{
    bp_ranks *ranks = world->ranks;
    const bp_box *box = &world->box;
    int along = 1 - ranks->axis;
    int64_t images = box->period[along] != 0;
    const edge_ball *others = (const edge_ball *)ranks->in[side].items;
    size_t count = ranks->in[side].count / sizeof *others;
    bp_ranks_require(world, BP_LIST_RESET(&world->memory, ranks->order, count));
    float largest = 0;
    for (size_t i = 0; i < count; i++) {
        ranks->order.items[ranks->order.count++] =
            (uint64_t)bp_box_wrap(box, along, others[i].body.position[along]) << 32 | i;
        bp_tally_raise(&largest, others[i].body.radius);
    }
    bp_radix_sort(ranks->order.items, count);

    const edge_ball *own = (const edge_ball *)ranks->out[side].items;
    for (size_t left = ranks->out[side].count / sizeof *own; left; left--, own++) {
        int64_t reach = (int64_t)(((double)own->body.radius + largest) * box->scale);
        if (images && reach > (box->size[along] - 1) / 2) // or one ball would be met in two images
            reach = (box->size[along] - 1) / 2;
        for (int64_t image = -images; image <= images; image++) {
            int64_t centre = bp_box_wrap(box, along, own->body.position[along]) + image * box->size[along];
            if (centre + reach < 0 || centre - reach > box->size[along])
                continue;
            for (size_t i = find_along(ranks, centre - reach);
                 i < count && (int64_t)(ranks->order.items[i] >> 32) <= centre + reach; i++)
                meet(world, surveying, side, own, &others[(uint32_t)ranks->order.items[i]]);
        }
        if (ranks->pending.count > bp_contact_limit(world->whole.balls)) {
            world->cpu->grid.too_deep = true;
            return;
        }
    }
}

void bp_ranks_find(bp_world *world, bool surveying)
{
    world->ranks->pending.count = 0;
    pack_edge(world, BP_BELOW);
    pack_edge(world, BP_ABOVE);
    bp_ranks_trade(world);
    find_across(world, surveying, BP_BELOW);
    find_across(world, surveying, BP_ABOVE);
}
