// What the last step leaves for the caller to read: its list of collisions, and its warnings.
#include "engine/events.h"

#include "base/radix.h"

enum { KEY_WORDS = 9 };

// Returns one word of an event's sort key: the time, then the ids. A ball may hit two walls at the same time, so the
// event's other members break the remaining ties.
static uint64_t key_word(const void *events, size_t index, int word)
{
    const bp_collision_event *event = (const bp_collision_event *)events + index;
    if (word == 0)
        return bp_radix_double_key(event->time);
    const uint64_t rest[KEY_WORDS - 1] = {event->first,
                                          event->second,
                                          bp_radix_double_key(event->x),
                                          bp_radix_double_key(event->y),
                                          bp_radix_double_key(event->normal_x),
                                          bp_radix_double_key(event->normal_y),
                                          bp_radix_double_key(event->impulse),
                                          event->wall};
    return rest[word - 1];
}

bool bp_events_collect(bp_world *world)
{
    const bp_collision_event *events = world->tally.events.items;
    size_t count = world->tally.events.count;
    world->tally.events.count = 0;
    if (!BP_LIST_RESET(&world->memory, world->collisions, count) ||
        !BP_LIST_RESET(&world->memory, world->collision_walls, count) ||
        !BP_LIST_RESET(&world->memory, world->event_order, count))
        return false;
    bp_radix_order(&(bp_radix_keys){key_word, events, KEY_WORDS}, count, world->event_order.items);
    for (size_t i = 0; i < count; i++) {
        const bp_collision_event *event = &events[world->event_order.items[i]];
        world->collision_walls.items[i] = (uint32_t)event->wall;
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

const uint32_t *bp_world_collision_walls(const bp_world *world, size_t *count)
{
    bp_world_collisions(world, count);
    return world ? world->collision_walls.items : NULL;
}

uint32_t bp_world_warnings(const bp_world *world)
{
    return world ? world->warnings : 0;
}

const char *bp_warning_message(bp_warning warning)
{
    switch (warning) {
    case BP_WARNING_OVERLAP:
        return "balls stay deeply overlapped, because they have too little room or too few substeps; they are not hard "
               "discs, and energy and pressure are not to be trusted";
    case BP_WARNING_COARSE:
        return "the fixed number of substeps lets a ball move further than the smallest radius at once, so collisions "
               "may be missed; take more, or automatic ones";
    case BP_WARNING_CRUSHED:
        return "a ball is crushed between walls that leave it no room; it stays where it is, and may end on the wrong "
               "side of one";
    default:
        return "";
    }
}
