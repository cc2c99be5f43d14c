// A ball that has left its slab passes from neighbour to neighbour until it is home. Parcels are limited, so that even
// a world dealt out at random is put right without any rank holding much more than its share.
#include "engine/balls.h"
#include "engine/ranks/ranks.h"

enum { MOST_IN_PARCEL = 1 << 15, BLOCK = 64 };

// The side by which a ball should leave, or BP_SIDES. In a periodic box that is the shorter way round.
static int way_out(const bp_world *world, int32_t position)
{
    const bp_ranks *ranks = world->ranks;
    int64_t under = (int64_t)ranks->cuts[BP_BELOW] - position;
    int64_t over = (int64_t)position - ranks->cuts[BP_ABOVE];
    int64_t size = world->box.size[ranks->axis];
    if (under <= 0 && (over < 0 || (position == size && over == 0)))
        return BP_SIDES;
    if (!world->box.period[ranks->axis])
        return under > 0 ? BP_BELOW : BP_ABOVE;
    return (under + size) % size <= (over + size) % size ? BP_BELOW : BP_ABOVE;
}

// The first slot from `next` on whose ball is not plainly between the cuts, or the count. Most blocks have none, which
// a loop without a branch sees at the speed of memory.
static size_t skip_insiders(const bp_world *world, size_t next)
{
    const bp_word *positions = bp_store_positions(&world->store, world->ranks->axis);
    uint32_t low = (uint32_t)world->ranks->cuts[BP_BELOW], width = (uint32_t)world->ranks->cuts[BP_ABOVE] - low;
    for (; next + BLOCK <= world->store.count && positions[next].bits - low < width; next += BLOCK) {
        uint32_t outside = 0;
        for (size_t i = 0; i < BLOCK; i++)
            outside |= positions[next + i].bits - low >= width;
        if (outside)
            break;
    }
    while (next < world->store.count && positions[next].bits - low < width)
        next++;
    return next;
}

// Looks from slot `next` up, until a parcel is full. Returns where it stopped.
static size_t pack_leavers(bp_world *world, size_t next)
{
    bp_ranks *ranks = world->ranks;
    const bp_word *positions = bp_store_positions(&world->store, ranks->axis);
    ranks->out[BP_BELOW].count = ranks->out[BP_ABOVE].count = 0;
    while ((next = skip_insiders(world, next)) < world->store.count) {
        int side = way_out(world, positions[next].fixed);
        if (side == BP_SIDES) {
            next++;
            continue;
        }
        if (ranks->out[side].count >= MOST_IN_PARCEL * sizeof(bp_record))
            break;
        bp_record record = bp_store_get(&world->store, next);
        bp_ranks_pack(world, side, &record, sizeof record);
        bp_balls_take_out(world, next);
    }
    return next;
}

void bp_ranks_migrate(bp_world *world)
{
    bp_ranks *ranks = world->ranks;
    for (size_t settled = 0;;) {
        settled = pack_leavers(world, settled);
        if (!bp_comm_total(world->comm, ranks->out[BP_BELOW].count || ranks->out[BP_ABOVE].count))
            break;
        bp_ranks_trade(world);
        for (int side = 0; side < BP_SIDES; side++)
            bp_ranks_require(world, bp_balls_add_records(world, (const bp_record *)ranks->in[side].items,
                                                         ranks->in[side].count / sizeof(bp_record)) == BP_OK);
    }
    world->radii = bp_balls_radii(world);
}
