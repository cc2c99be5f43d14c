// ballpit as a broadphase (pairs.h), through its public API alone. It makes a new world for each frame, which in a gas
// is three times as fast as writing every ball into the old one.
#include "bench/peers/broadphases/pairs.h"
#include "bench/peers/library.h"

enum { CHUNK = 1024 };

size_t bp_pairs_find(const bp_pairs_frame *frame, bp_pairs_pair *pairs, size_t capacity)
{
    bp_world *world = NULL;
    bp_peer_require(bp_world_create(&world, 0, 0, frame->width, frame->height, BP_BOUNDARY_WALLS));
    for (size_t next = 0; next < frame->count;) {
        bp_ball chunk[CHUNK];
        size_t count = 0;
        for (; count < CHUNK && next < frame->count; count++, next++)
            chunk[count] = (bp_ball){frame->x[next], frame->y[next], .radius = frame->radius[next], .mass = 1};
        bp_peer_require(bp_world_add(world, chunk, count, NULL));
    }
    const bp_overlap *overlaps = NULL;
    size_t count = 0;
    bp_peer_require(bp_world_list_overlaps(world, 0, &overlaps, &count));
    for (size_t index = 0; index < count && index < capacity; index++) // ids start from 1
        pairs[index] = (bp_pairs_pair){(uint32_t)overlaps[index].first - 1, (uint32_t)overlaps[index].second - 1};
    bp_world_destroy(world);
    return count;
}
