// Makes one world of the parts that the ranks have built: cuts the box into slabs with as many balls in each, and hands
// every ball to its slab.
#include "engine/world.h"

#include <math.h>

enum { BINS = 1 << 16, ROUNDING = 16 };

// The least and the greatest position on each axis, over all ranks.
static bp_bounds find_bounds(bp_world *world)
{
    double extremes[2][2] = {{-INT32_MAX, 0}, {-INT32_MAX, 0}};
    for (int axis = 0; axis < 2; axis++) {
        bp_word *positions = bp_store_positions(&world->store, axis);
        int32_t low = INT32_MAX;
        int32_t high = 0;
        for (size_t slot = 0; slot < world->store.count; slot++) {
            int32_t position = positions[slot].fixed = bp_box_wrap(&world->box, axis, positions[slot].fixed);
            low = position < low ? position : low;
            high = position > high ? position : high;
        }
        extremes[axis][0] = -low;
        extremes[axis][1] = high;
        bp_comm_maximum(world->ranks.comm, extremes[axis], 2);
    }
    if (world->ranks.balls == 0)
        return (bp_bounds){{0, 0}, {world->box.size[0], world->box.size[1]}};
    return (bp_bounds){{(int32_t)-extremes[0][0], (int32_t)-extremes[1][0]},
                       {(int32_t)extremes[0][1], (int32_t)extremes[1][1]}};
}

// Every rank works out all the cuts from one histogram. A cut gives way where a slab would be narrower than `least`.
static void cut(bp_world *world, int32_t low, int32_t high, int64_t least)
{
    bp_ranks *ranks = &world->ranks;
    const bp_comm *comm = ranks->comm;
    int64_t *bins = bp_memory_allocate(&world->memory, BINS * sizeof *bins);
    bp_ranks_require(world, bins);
    int32_t width = (high - low) / BINS + 1;
    const bp_word *positions = bp_store_positions(&world->store, ranks->axis);
    for (size_t slot = 0; slot < world->store.count; slot++)
        bins[(positions[slot].fixed - low) / width]++;
    bp_comm_sum(comm, bins, BINS);

    int64_t size = world->box.size[ranks->axis];
    int64_t below = 0;
    int64_t passed = 0;
    ranks->narrowest = INT32_MAX;
    for (int rank = 0, bin = 0; rank < comm->count; rank++) {
        while (bin < BINS && passed * comm->count < (int64_t)ranks->balls * (rank + 1))
            passed += bins[bin++];
        int64_t above = low + (int64_t)bin * width;
        int64_t latest = size - (comm->count - 1 - rank) * least;
        above = above < below + least ? below + least : above;
        above = above > latest || rank == comm->count - 1 ? latest : above;
        if (rank == comm->rank) {
            ranks->cuts[BP_BELOW] = (int32_t)below;
            ranks->cuts[BP_ABOVE] = (int32_t)above;
        }
        ranks->narrowest = above - below < ranks->narrowest ? (int32_t)(above - below) : ranks->narrowest;
        below = above;
    }
    bp_memory_free(&world->memory, bins);
}

static bool make_room(bp_world *world)
{
    bp_store *pair = &world->ranks.pair;
    bool room = bp_store_create(pair, &world->memory);
    for (int field = 0; field < BP_FIELD_COUNT; field++)
        room = room && bp_store_vary(pair, (bp_field)field);
    // With some to spare, so that the usual comings and goings copy nothing.
    size_t share = world->ranks.balls / (size_t)world->ranks.comm->count;
    return room && bp_store_reserve(&world->store, share + share / 32 + 1024);
}

bp_status bp_inspect_join(bp_world *world, const bp_comm *comm)
{
    if (comm->count == 1)
        return BP_OK;
    if (world->broadphase == BP_BROADPHASE_ALL_PAIRS)
        return bp_error_set(BP_ERROR_ARGUMENT, "the all-pairs broadphase cannot be split among ranks");
    bp_ranks *ranks = &world->ranks;
    ranks->comm = comm;
    bp_ranks_count(world);
    bp_bounds bounds = find_bounds(world);

    double diameter = ceil(2.0 * ranks->largest_radius * world->box.scale) + ROUNDING;
    ranks->axis = bounds.high[1] - bounds.low[1] >= 0.9 * (bounds.high[0] - bounds.low[0]);
    if (world->box.size[ranks->axis] < diameter * comm->count)
        ranks->axis = world->box.size[1] >= world->box.size[0];
    int32_t widest = world->box.size[ranks->axis] / comm->count;
    if (widest < diameter) {
        ranks->comm = NULL;
        return bp_error_set(BP_ERROR_LIMIT,
                            "a ball of radius %g is wider than a slab: %d ranks cut the box into slabs %g wide, so use "
                            "at most %.0f",
                            ranks->largest_radius, comm->count, widest * world->box.unit,
                            fmax(1, floor(world->box.size[ranks->axis] / diameter)));
    }
    // Room for a skin as well, if the box has it.
    cut(world, bounds.low[ranks->axis], bounds.high[ranks->axis], (int64_t)fmin(2 * diameter, widest));
    bp_ranks_require(world, make_room(world));

    // Halves, since a double cannot hold every id.
    uint64_t next_id = world->history.next_id;
    double high = bp_comm_most(comm, (double)(next_id >> 32));
    double low = bp_comm_most(comm, (double)(next_id >> 32) == high ? (uint32_t)next_id : 0);
    world->history.next_id = (uint64_t)high << 32 | (uint64_t)low;
    if (bp_comm_total(comm, world->control.top_speed_squared < 0))
        world->control.top_speed_squared = -1;
    bp_ranks_migrate(world);
    bp_grid_forget(&world->grid);
    return BP_OK;
}
