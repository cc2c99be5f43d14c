// Makes one world of the parts that the ranks have built: cuts the box into slabs with as many balls in each, and hands
// every ball to its slab.
#include "engine/balls.h"
#include "engine/build.h"
#include "engine/cpu/cpu.h"
#include "engine/ranks/ranks.h"

#include <math.h>

enum { BINS = 1 << 16, ROUNDING = 16 };

// The least and the greatest position on each axis, over all ranks.
static bp_bounds find_bounds(bp_world *world)
{
    double extremes[2][2] = {{-INT32_MAX, 0}, {-INT32_MAX, 0}};
    const bp_kernels *kernels = bp_kernels_for(world->simd);
    kernels->wrap(world, (bp_span){0, (uint32_t)world->store.count});
    for (int axis = 0; axis < 2; axis++) {
        int32_t low = INT32_MAX;
        int32_t high = 0;
        kernels->bound(bp_store_positions(&world->store, axis), world->store.count, &low, &high);
        extremes[axis][0] = -low;
        extremes[axis][1] = high;
        bp_comm_maximum(world->comm, extremes[axis], 2);
    }
    if (world->whole.balls == 0)
        return (bp_bounds){{0, 0}, {world->box.size[0], world->box.size[1]}};
    return (bp_bounds){{(int32_t)-extremes[0][0], (int32_t)-extremes[1][0]},
                       {(int32_t)extremes[0][1], (int32_t)extremes[1][1]}};
}

// Every rank works out all the cuts from one histogram. A cut gives way where a slab would be narrower than `least`.
static void cut(bp_world *world, int32_t low, int32_t high, int64_t least)
{
    bp_ranks *ranks = world->ranks;
    const bp_comm *comm = world->comm;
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
    ranks->slab.narrowest = INT32_MAX;
    for (int rank = 0, bin = 0; rank < comm->count; rank++) {
        while (bin < BINS && passed * comm->count < (int64_t)world->whole.balls * (rank + 1))
            passed += bins[bin++];
        int64_t above = low + (int64_t)bin * width;
        int64_t latest = size - (comm->count - 1 - rank) * least;
        above = above < below + least ? below + least : above;
        above = above > latest || rank == comm->count - 1 ? latest : above;
        if (rank == comm->rank) {
            ranks->cuts[BP_BELOW] = (int32_t)below;
            ranks->cuts[BP_ABOVE] = (int32_t)above;
        }
        ranks->slab.narrowest =
            above - below < ranks->slab.narrowest ? (int32_t)(above - below) : ranks->slab.narrowest;
        below = above;
    }
    bp_memory_free(&world->memory, bins);
}

// With some to spare, so that the usual comings and goings copy nothing.
static bool make_room(bp_world *world)
{
    size_t share = world->whole.balls / (size_t)world->comm->count;
    return bp_store_reserve(&world->store, share + share / 32 + 1024);
}

bp_status bp_build_join(bp_world *world, const bp_comm *comm)
{
    if (comm->count == 1)
        return BP_OK;

    if (world->broadphase == BP_BROADPHASE_ALL_PAIRS)
        return bp_error_set(BP_ERROR_ARGUMENT, "the all-pairs broadphase cannot be split among ranks");
    world->comm = comm;
    bp_ranks *ranks = world->ranks = world->ranks ? world->ranks : bp_memory_allocate(&world->memory, sizeof *ranks);
    bp_ranks_require(world, ranks);
    bp_ranks_count(world);
    bp_bounds bounds = find_bounds(world);

    double diameter = ceil(2.0 * world->whole.radii.largest * world->box.scale) + ROUNDING;
    ranks->axis = bounds.high[1] - bounds.low[1] >= 0.9 * (bounds.high[0] - bounds.low[0]);
    if (world->box.size[ranks->axis] < diameter * comm->count)
        ranks->axis = world->box.size[1] >= world->box.size[0];
    int32_t widest = world->box.size[ranks->axis] / comm->count;
    if (widest < diameter) {
        world->comm = NULL;
        return bp_error_set(BP_ERROR_LIMIT,
                            "a ball of radius %g is wider than a slab: %d ranks cut the box into slabs %g wide, so use "
                            "at most %.0f",
                            world->whole.radii.largest, comm->count, widest * world->box.unit,
                            fmax(1, floor(world->box.size[ranks->axis] / diameter)));
    }
    ranks->slab = (bp_slab){.along = 1 - ranks->axis,
                            .migrate = bp_ranks_migrate,
                            .guard_edges = bp_ranks_guard_edges,
                            .find = bp_ranks_find,
                            .resolve = bp_ranks_resolve};
    world->cpu->slab = &ranks->slab;
    // Room for a skin as well, if the box has it.
    cut(world, bounds.low[ranks->axis], bounds.high[ranks->axis], (int64_t)fmin(2 * diameter, widest));
    bp_ranks_require(world, make_room(world));

    // Halves, since a double cannot hold every id.
    uint64_t next_id = world->history.next_id;
    double high = bp_comm_most(comm, (double)(next_id >> 32));
    double low = bp_comm_most(comm, (double)(next_id >> 32) == high ? (uint32_t)next_id : 0);
    world->history.next_id = (uint64_t)high << 32 | (uint64_t)low;
    if (bp_comm_total(comm, world->control.top_speed_squared < 0))
        bp_balls_changed(world, BP_CHANGED_VALUES);
    bp_ranks_migrate(world);
    bp_balls_changed(world, BP_CHANGED_ORDER);
    return BP_OK;
}
