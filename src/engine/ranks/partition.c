// Decides which MPI rank owns which ball (ranks.h). A rank owns the balls of one slab of the box, between two cuts.
//
// At the start each rank has built or loaded an arbitrary part of the world. bp_build_join divides the box into slabs
// with about equal numbers of balls, and the cuts never move again. At that time, and before every sort, each ball that
// is outside its rank's slab migrates: it passes from neighbour to neighbour until it reaches the slab that holds it.
#include "engine/balls.h"
#include "engine/build.h"
#include "engine/ranks/ranks.h"

#include <math.h>

// ---- Migration ------------------------------------------------------------------------------------------------------

// Messages are limited to this many balls, so that even when all balls start on the wrong ranks, no rank ever holds
// much more than its share.
enum { MAX_BALLS_PER_MESSAGE = 1 << 15 };

// Returns the cut by which a ball at this position should leave the slab, or BP_NO_CUT if it should stay. In a periodic
// box the ball takes the shorter way round.
static int exit_cut(const bp_world *world, int32_t position)
{
    const bp_slab *slab = &world->ranks->slab;
    int64_t under_lower_cut = (int64_t)slab->cuts[BP_CUT_BELOW] - position;
    int64_t over_upper_cut = (int64_t)position - slab->cuts[BP_CUT_ABOVE];
    int64_t size = world->box.size[slab->axis];
    // A ball exactly on a cut belongs to the slab above, except at the box's far side.
    if (under_lower_cut <= 0 && (over_upper_cut < 0 || (position == size && over_upper_cut == 0)))
        return BP_NO_CUT;
    if (!world->box.period[slab->axis])
        return under_lower_cut > 0 ? BP_CUT_BELOW : BP_CUT_ABOVE;
    return (under_lower_cut + size) % size <= (over_upper_cut + size) % size ? BP_CUT_BELOW : BP_CUT_ABOVE;
}

// Returns the first slot from `slot` on whose ball is not between the cuts, or the number of balls if there is none.
// Most blocks of slots have no such ball, so each block is first checked by a fast loop without a branch.
static size_t next_outside(const bp_world *world, size_t slot)
{
    enum { BLOCK = 64 };
    const bp_slab *slab = &world->ranks->slab;
    const bp_word *positions = bp_store_positions(&world->store, slab->axis);
    const uint32_t low = (uint32_t)slab->cuts[BP_CUT_BELOW];
    const uint32_t width = (uint32_t)slab->cuts[BP_CUT_ABOVE] - low;
    // The subtraction is unsigned, so a position below `low` wraps round and fails the test too.
    for (; slot + BLOCK <= world->store.count && positions[slot].bits - low < width; slot += BLOCK) {
        uint32_t outside = 0;
        for (size_t i = 0; i < BLOCK; i++)
            outside |= positions[slot + i].bits - low >= width;
        if (outside)
            break;
    }
    while (slot < world->store.count && positions[slot].bits - low < width)
        slot++;
    return slot;
}

// Moves the balls that must leave from the store to the outgoing messages, whose counts are in bytes. Starts at `slot`,
// and returns the slot at which to continue, which is before the store's end if a message is full.
static size_t pack_leaving_balls(bp_world *world, size_t slot)
{
    bp_ranks *ranks = world->ranks;
    const bp_word *positions = bp_store_positions(&world->store, ranks->slab.axis);
    ranks->out[BP_CUT_BELOW].count = ranks->out[BP_CUT_ABOVE].count = 0;
    while ((slot = next_outside(world, slot)) < world->store.count) {
        int cut = exit_cut(world, positions[slot].fixed);
        if (cut == BP_NO_CUT) {
            slot++;
            continue;
        }
        if (ranks->out[cut].count >= MAX_BALLS_PER_MESSAGE * sizeof(bp_record))
            break;
        bp_record record = bp_store_get(&world->store, slot);
        bp_ranks_append(world, cut, &record, sizeof record);
        bp_balls_remove_slot(world, slot); // The last ball fills the slot, and is looked at next.
    }
    return slot;
}

// The `migrate` hook of bp_slab, which is collective. It exchanges balls until no rank has any to send. Arriving balls
// are appended to the store, so the next exchange passes on any that have further to go.
static void migrate(bp_world *world)
{
    bp_ranks *ranks = world->ranks;
    for (size_t checked = 0;;) {
        checked = pack_leaving_balls(world, checked);
        if (!bp_comm_sum_of(world->comm, ranks->out[BP_CUT_BELOW].count || ranks->out[BP_CUT_ABOVE].count))
            break;
        bp_ranks_exchange(world);
        for (int cut = 0; cut < BP_CUTS; cut++)
            bp_ranks_require(world, bp_balls_add_records(world, (const bp_record *)ranks->in[cut].items,
                                                         ranks->in[cut].count / sizeof(bp_record)) == BP_OK);
    }
    world->radii = bp_balls_radii(world);
}

// ---- Cutting the box ------------------------------------------------------------------------------------------------

// Wraps the balls into the box, and gives the least and the greatest position on each axis, over all ranks. A world
// with no balls gives the whole box.
static void find_bounds(bp_world *world, int32_t low[2], int32_t high[2])
{
    low[0] = low[1] = INT32_MAX;
    high[0] = high[1] = 0;
    bp_slab_wrap_and_bound(world, low, high);
    for (int axis = 0; axis < 2; axis++) {
        double extremes[2] = {-low[axis], high[axis]};
        bp_comm_maximum(world->comm, extremes, 2);
        low[axis] = world->global.balls ? (int32_t)-extremes[0] : 0;
        high[axis] = world->global.balls ? (int32_t)extremes[1] : world->box.size[axis];
    }
}

// Sets this rank's cuts, from a histogram of all ranks' positions between `low` and `high`. Every rank computes all the
// cuts. A cut is moved where a slab would be narrower than `min_width` position units.
static void place_cuts(bp_world *world, int32_t low, int32_t high, int64_t min_width)
{
    enum { BINS = 1 << 16 };
    bp_slab *slab = &world->ranks->slab;
    const bp_comm *comm = world->comm;
    int64_t *bins = bp_memory_allocate(&world->memory, BINS * sizeof *bins);
    bp_ranks_require(world, bins);
    int32_t bin_width = (high - low) / BINS + 1;
    const bp_word *positions = bp_store_positions(&world->store, slab->axis);
    for (size_t slot = 0; slot < world->store.count; slot++)
        bins[(positions[slot].fixed - low) / bin_width]++;
    bp_comm_sum(comm, bins, BINS);

    int64_t lower_cut = 0;
    int64_t balls_so_far = 0;
    slab->narrowest = INT32_MAX;
    for (int rank = 0, bin = 0; rank < comm->count; rank++) {
        while (bin < BINS && balls_so_far * comm->count < (int64_t)world->global.balls * (rank + 1))
            balls_so_far += bins[bin++];
        int64_t upper_cut = low + (int64_t)bin * bin_width;
        // Leave room for each later slab to have the minimum width.
        int64_t highest = world->box.size[slab->axis] - (comm->count - 1 - rank) * min_width;
        upper_cut = upper_cut < lower_cut + min_width ? lower_cut + min_width : upper_cut;
        upper_cut = upper_cut > highest || rank == comm->count - 1 ? highest : upper_cut;
        if (rank == comm->rank) {
            slab->cuts[BP_CUT_BELOW] = (int32_t)lower_cut;
            slab->cuts[BP_CUT_ABOVE] = (int32_t)upper_cut;
        }
        slab->narrowest = upper_cut - lower_cut < slab->narrowest ? (int32_t)(upper_cut - lower_cut) : slab->narrowest;
        lower_cut = upper_cut;
    }
    bp_memory_free(&world->memory, bins);
}

// Returns the maximum of a value over all ranks. The ranks can compare only doubles, which cannot hold 64 bits, so the
// two halves are found in turn.
static uint64_t maximum_over_ranks(const bp_comm *comm, uint64_t value)
{
    double high_half = bp_comm_maximum_of(comm, (double)(value >> 32));
    double low_half = bp_comm_maximum_of(comm, (double)(value >> 32) == high_half ? (uint32_t)value : 0);
    return (uint64_t)high_half << 32 | (uint64_t)low_half;
}

bp_status bp_build_join(bp_world *world, const bp_comm *comm)
{
    enum { ROUNDING = 16 }; // position units added to a diameter
    if (comm->count == 1)
        return BP_OK;
    if (world->broadphase == BP_BROADPHASE_ALL_PAIRS)
        return bp_error_set(BP_ERROR_ARGUMENT, "the all-pairs broadphase cannot be split among ranks");

    world->comm = comm;
    bp_ranks *ranks = world->ranks = world->ranks ? world->ranks : bp_memory_allocate(&world->memory, sizeof *ranks);
    bp_ranks_require(world, ranks);
    bp_ranks_update_global(world);
    int32_t low[2];
    int32_t high[2];
    find_bounds(world, low, high);

    // The longer side of the occupied region is divided, which keeps the cuts short; y is preferred if the two sides
    // are nearly equal. If the slabs would then be narrower than the largest ball, the box's longer side is divided
    // instead.
    const bp_box *box = &world->box;
    double diameter = ceil(2.0 * world->global.radii.largest * box->scale) + ROUNDING;
    int axis = high[1] - low[1] >= 0.9 * (high[0] - low[0]);
    if (box->size[axis] < diameter * comm->count)
        axis = box->size[1] >= box->size[0];
    int32_t mean_width = box->size[axis] / comm->count;
    if (mean_width < diameter) {
        world->comm = NULL;
        return bp_error_set(BP_ERROR_LIMIT,
                            "a ball of radius %g is wider than a slab: %d ranks cut the box into slabs %g wide, so use "
                            "at most %.0f",
                            world->global.radii.largest, comm->count, mean_width * box->unit,
                            fmax(1, floor(box->size[axis] / diameter)));
    }
    bool periodic = box->period[axis] != 0;
    ranks->slab = (bp_slab){.axis = axis,
                            .has_neighbour = {periodic || comm->rank > 0, periodic || comm->rank < comm->count - 1},
                            .migrate = migrate,
                            .find = bp_halo_find_contacts,
                            .resolve = bp_rounds_resolve};
    bp_slab_attach(world, &ranks->slab);
    // Slabs are at least two diameters wide where possible, which leaves room for balls to move between sorts.
    place_cuts(world, low[axis], high[axis], (int64_t)fmin(2 * diameter, mean_width));

    // The store gets spare capacity, so that ordinary migration never reallocates it.
    size_t share = world->global.balls / (size_t)comm->count;
    bp_ranks_require(world, bp_store_reserve(&world->store, share + share / 32 + 1024));
    world->history.next_id = maximum_over_ranks(comm, world->history.next_id);
    // A negative top speed means that it is unknown. Measuring it is collective, so if one rank must, all must.
    if (bp_comm_sum_of(comm, world->control.top_speed_squared < 0))
        bp_balls_changed(world, BP_CHANGED_VALUES);
    migrate(world);
    bp_balls_changed(world, BP_CHANGED_ORDER);
    return BP_OK;
}
