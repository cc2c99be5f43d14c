// Trading parcels with the neighbours.
#include "engine/ranks/ranks.h"

#include "engine/balls.h"

#include <math.h>
#include <string.h>

void bp_ranks_require(const bp_world *world, bool room)
{
    if (room)
        return;
    bp_store_out_of_memory("trading with other ranks, while holding", world->store.count);
    world->comm->abandon(bp_error_message());
    __builtin_unreachable();
}

void bp_ranks_pack(bp_world *world, int side, const void *item, size_t size)
{
    bp_parcel *parcel = &world->ranks->out[side];
    bp_ranks_require(world, BP_LIST_RESERVE(&world->memory, *parcel, size));
    memcpy(parcel->items + parcel->count, item, size);
    parcel->count += size;
}

void bp_ranks_trade(bp_world *world)
{
    bp_ranks *ranks = world->ranks;
    const size_t sent[BP_SIDES] = {ranks->out[BP_BELOW].count, ranks->out[BP_ABOVE].count};
    const size_t one_size[BP_SIDES] = {sizeof(size_t), sizeof(size_t)};
    size_t coming[BP_SIDES] = {0};
    world->comm->trade((const void *[]){&sent[BP_BELOW], &sent[BP_ABOVE]}, one_size,
                       (void *[]){&coming[BP_BELOW], &coming[BP_ABOVE]}, one_size);
    for (int side = 0; side < BP_SIDES; side++) {
        bp_ranks_require(world, BP_LIST_RESET(&world->memory, ranks->in[side], coming[side]));
        ranks->in[side].count = coming[side];
    }
    world->comm->trade((const void *[]){ranks->out[BP_BELOW].items, ranks->out[BP_ABOVE].items}, sent,
                       (void *[]){ranks->in[BP_BELOW].items, ranks->in[BP_ABOVE].items}, coming);
}

void bp_ranks_count(bp_world *world)
{
    world->radii = bp_balls_radii(world);
    double radii[2] = {world->store.count ? -world->radii.smallest : -INFINITY, world->radii.largest};
    bp_comm_maximum(world->comm, radii, 2);
    world->whole.balls = (size_t)bp_comm_total(world->comm, (int64_t)world->store.count);
    world->whole.radii = (bp_radii){.smallest = world->whole.balls ? (float)-radii[0] : 0, .largest = (float)radii[1]};
}

// Each rank writes its bodies in its own place among zeros, and a sum over the ranks then has them all.
void bp_ranks_gather(bp_world *world, bp_body *bodies)
{
    const bp_comm *comm = world->comm;
    bp_ranks *ranks = world->ranks;
    bp_ranks_require(world, BP_LIST_RESET(&world->memory, ranks->counts, (size_t)comm->count));
    for (int rank = 0; rank < comm->count; rank++)
        ranks->counts.items[rank] = rank == comm->rank ? (int64_t)world->store.count : 0;
    bp_comm_sum(comm, ranks->counts.items, (size_t)comm->count);
    int64_t before = 0;
    for (int rank = 0; rank < comm->rank; rank++)
        before += ranks->counts.items[rank];

    enum { WORDS = sizeof(bp_body) / sizeof(int64_t) };
    bp_ranks_require(world, BP_LIST_RESET(&world->memory, ranks->counts, world->whole.balls * WORDS));
    int64_t *words = memset(ranks->counts.items, 0, world->whole.balls * sizeof *bodies);
    memcpy(words + before * WORDS, bodies, world->store.count * sizeof *bodies);
    bp_comm_sum(comm, words, world->whole.balls * WORDS);
    memcpy(bodies, words, world->whole.balls * sizeof *bodies);
}

void bp_ranks_destroy(bp_world *world)
{
    bp_ranks *ranks = world->ranks;
    bp_memory *memory = &world->memory;
    if (!ranks)
        return;
    for (int side = 0; side < BP_SIDES; side++) {
        bp_memory_free(memory, ranks->out[side].items);
        bp_memory_free(memory, ranks->in[side].items);
    }
    for (size_t i = 0; i < ranks->searchers.count; i++) {
        bp_memory_free(memory, ranks->searchers.items[i].order.items);
        bp_memory_free(memory, ranks->searchers.items[i].found.items);
    }
    bp_memory_free(memory, ranks->searchers.items);
    bp_memory_free(memory, ranks->counts.items);
    bp_memory_free(memory, ranks->pending.items);
    bp_memory_free(memory, ranks);
}
