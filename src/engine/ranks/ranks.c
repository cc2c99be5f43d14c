// The communication between MPI ranks (ranks.h): messages to the two neighbours, and values that cover all ranks.
#include "engine/ranks/ranks.h"

#include "engine/balls.h"

#include <math.h>
#include <string.h>

void bp_ranks_require(const bp_world *world, bool allocated)
{
    if (allocated)
        return;
    bp_store_out_of_memory("exchanging data with other ranks, while holding", world->store.count);
    world->comm->abort_all(bp_error_message());
    __builtin_unreachable();
}

void bp_ranks_append(bp_world *world, int cut, const void *item, size_t size)
{
    bp_ranks_message *message = &world->ranks->out[cut];
    bp_ranks_require(world, BP_LIST_RESERVE(&world->memory, *message, size));
    memcpy(message->items + message->count, item, size);
    message->count += size;
}

// The sizes of the messages, in bytes, are exchanged first, so that each rank can reserve its buffers.
void bp_ranks_exchange(bp_world *world)
{
    const bp_ranks_message *out = world->ranks->out;
    bp_ranks_message *in = world->ranks->in;
    const size_t out_bytes[BP_CUTS] = {out[0].count, out[1].count};
    const size_t size_bytes[BP_CUTS] = {sizeof(size_t), sizeof(size_t)};
    size_t in_bytes[BP_CUTS] = {0};
    world->comm->exchange((const void *[]){&out_bytes[0], &out_bytes[1]}, size_bytes,
                          (void *[]){&in_bytes[0], &in_bytes[1]}, size_bytes);
    for (int cut = 0; cut < BP_CUTS; cut++) {
        bp_ranks_require(world, BP_LIST_RESET(&world->memory, in[cut], in_bytes[cut]));
        in[cut].count = in_bytes[cut];
    }
    world->comm->exchange((const void *[]){out[0].items, out[1].items}, out_bytes, (void *[]){in[0].items, in[1].items},
                          in_bytes);
}

void bp_ranks_update_global(bp_world *world)
{
    world->radii = bp_balls_radii(world);
    // The smallest radius is negated, so that one collective maximum finds both the smallest and the largest.
    double radii[2] = {world->store.count ? -world->radii.smallest : -INFINITY, world->radii.largest};
    bp_comm_maximum(world->comm, radii, 2);
    world->global.balls = (size_t)bp_comm_sum_of(world->comm, (int64_t)world->store.count);
    world->global.radii =
        (bp_radii){.smallest = world->global.balls ? (float)-radii[0] : 0, .largest = (float)radii[1]};
}

// Each rank writes its values at its own offset in an array of zeros, so that the sum over all ranks holds them all.
// That is done first for the counts, which give the offsets, and then for the bodies.
void bp_ranks_gather(bp_world *world, bp_body *bodies)
{
    const bp_comm *comm = world->comm;
    bp_ranks *ranks = world->ranks;
    bp_ranks_require(world, BP_LIST_RESET(&world->memory, ranks->sums, (size_t)comm->count));
    for (int rank = 0; rank < comm->count; rank++)
        ranks->sums.items[rank] = rank == comm->rank ? (int64_t)world->store.count : 0;
    bp_comm_sum(comm, ranks->sums.items, (size_t)comm->count);
    int64_t offset = 0;
    for (int rank = 0; rank < comm->rank; rank++)
        offset += ranks->sums.items[rank];

    enum { WORDS = sizeof(bp_body) / sizeof(int64_t) };
    bp_ranks_require(world, BP_LIST_RESET(&world->memory, ranks->sums, world->global.balls * WORDS));
    int64_t *words = memset(ranks->sums.items, 0, world->global.balls * sizeof *bodies);
    memcpy(words + offset * WORDS, bodies, world->store.count * sizeof *bodies);
    bp_comm_sum(comm, words, world->global.balls * WORDS);
    memcpy(bodies, words, world->global.balls * sizeof *bodies);
}

void bp_ranks_destroy(bp_world *world)
{
    bp_ranks *ranks = world->ranks;
    bp_memory *memory = &world->memory;
    if (!ranks)
        return;
    for (int cut = 0; cut < BP_CUTS; cut++) {
        bp_memory_free(memory, ranks->out[cut].items);
        bp_memory_free(memory, ranks->in[cut].items);
    }
    for (size_t i = 0; i < ranks->scratch.count; i++) {
        bp_memory_free(memory, ranks->scratch.items[i].ghosts.items);
        bp_memory_free(memory, ranks->scratch.items[i].found.items);
    }
    bp_memory_free(memory, ranks->scratch.items);
    bp_memory_free(memory, ranks->sums.items);
    bp_memory_free(memory, ranks->pending.items);
    bp_memory_free(memory, ranks);
}
