#include "engine/events.h"

#include <stdlib.h>

static int compare_events(const void *a, const void *b)
{
    const bp_collision_event *one = a;
    const bp_collision_event *other = b;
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
    bp_collision_event *events = world->tally.events.items;
    size_t count = world->tally.events.count;
    world->tally.events.count = 0;
    if (!BP_LIST_RESET(&world->memory, world->collisions, count))
        return false;
    if (count > 1)
        qsort(events, count, sizeof *events, compare_events);
    for (size_t i = 0; i < count; i++) {
        const bp_collision_event *event = &events[i];
        world->collisions.items[world->collisions.count++] =
            (bp_collision){event->first,    event->second,   event->x,       event->y,
                           event->normal_x, event->normal_y, event->impulse, event->time};
    }
    return true;
}

const bp_collision *bp_world_collisions(const bp_world *world, size_t *count)
{
    if (count)
        *count = world ? world->collisions.count : 0;
    return world ? world->collisions.items : NULL;
}
