#include "engine/events.h"

#include <stdlib.h>
#include <string.h>

static int compare_collisions(const void *a, const void *b)
{
    const bp_collision *one = a;
    const bp_collision *other = b;
    if (one->time != other->time)
        return one->time < other->time ? -1 : 1;
    if (one->first != other->first)
        return one->first < other->first ? -1 : 1;
    if (one->second != other->second)
        return one->second < other->second ? -1 : 1;
    const double rest[2][5] = {{one->x, one->y, one->normal_x, one->normal_y, one->impulse},
                               {other->x, other->y, other->normal_x, other->normal_y, other->impulse}};
    for (int i = 0; i < 5; i++)
        if (rest[0][i] != rest[1][i])
            return rest[0][i] < rest[1][i] ? -1 : 1;
    return 0;
}

bool bp_events_collect(bp_world *world)
{
    bool room = true;
    world->events.count = 0;
    for (int thread = 0; thread < world->threads.size && world->recording; thread++) {
        bp_tally *tally = &world->workers[thread].tally;
        room = room && BP_LIST_ROOM(&world->memory, world->events, tally->events.count);
        if (room && tally->events.count) {
            memcpy(world->events.items + world->events.count, tally->events.items,
                   tally->events.count * sizeof(bp_collision));
            world->events.count += tally->events.count;
        }
        tally->events.count = 0;
    }
    if (world->events.count > 1)
        qsort(world->events.items, world->events.count, sizeof(bp_collision), compare_collisions);
    return room;
}

const bp_collision *bp_world_collisions(const bp_world *world, size_t *count)
{
    if (count)
        *count = world ? world->events.count : 0;
    return world ? world->events.items : NULL;
}
