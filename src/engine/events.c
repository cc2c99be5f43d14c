#include "engine/events.h"

#include "base/radix.h"

enum { KEY_WORDS = 9 };

// By time, then by id. A ball may meet two walls at once, so the rest counts too.
static uint64_t key_word(const void *events, size_t index, int word)
{
    const bp_collision_event *event = (const bp_collision_event *)events + index;
    if (word == 0)
        return bp_radix_word_of(event->time);
    const uint64_t rest[KEY_WORDS - 1] = {event->first,
                                          event->second,
                                          bp_radix_word_of(event->x),
                                          bp_radix_word_of(event->y),
                                          bp_radix_word_of(event->normal_x),
                                          bp_radix_word_of(event->normal_y),
                                          bp_radix_word_of(event->impulse),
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
