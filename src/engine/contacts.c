#include "engine/contacts.h"

#include <string.h>

enum { LOOK_AHEAD = 8 };

// A turn keeps only its hash, so the ids are fetched again for the rare tie.
static bool comes_before(const bp_substep *substep, const bp_store *store, const bp_turn *one, const bp_turn *other)
{
    if (one->hash != other->hash)
        return one->hash < other->hash;
    return bp_contact_compare(bp_contacts_key(substep, store, one->contact),
                              bp_contacts_key(substep, store, other->contact)) < 0;
}

static size_t bucket_of(uint64_t hash, size_t buckets)
{
    return (size_t)((hash >> 32) * buckets >> 32);
}

bool bp_contacts_append(bp_contacts *list, const bp_contact *contacts, size_t count, bp_memory *memory)
{
    if (!BP_LIST_ROOM(memory, *list, count))
        return false;
    if (count)
        memcpy(list->items + list->count, contacts, count * sizeof *contacts);
    list->count += count;
    return true;
}

bool bp_contacts_reserve(bp_queue *queue, size_t count, bp_memory *memory)
{
    return BP_LIST_RESET(memory, queue->turns, count + 1) && BP_LIST_RESET(memory, queue->unsorted, count + 1) &&
           BP_LIST_RESET(memory, queue->buckets, 2 * count + 1);
}

// Hashes are spread evenly, so dealing them into twice as many buckets leaves next to nothing for the insertion sort.
bool bp_contacts_order(const bp_substep *substep, const bp_store *store, const bp_contacts *contacts, bp_queue *queue)
{

    size_t count = contacts->count;
    size_t buckets = 2 * count;
    if (!bp_contacts_reserve(queue, count, store->memory))
        return false;
    bp_turn *unsorted = queue->unsorted.items;
    bp_turn *turns = queue->turns.items;
    uint32_t *starts = queue->buckets.items;
    const bp_column *low_ids = &store->columns[BP_FIELD_ID_LOW];

    memset(starts, 0, (buckets + 1) * sizeof *starts);
    for (size_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count) {
            __builtin_prefetch(low_ids->values + (contacts->items[i + LOOK_AHEAD].first & low_ids->mask));
            __builtin_prefetch(low_ids->values + (contacts->items[i + LOOK_AHEAD].second & low_ids->mask));
        }
        unsorted[i] = (bp_turn){bp_contacts_key(substep, store, contacts->items[i]).hash, contacts->items[i]};
    }
    for (size_t i = 0; i < count; i++)
        starts[bucket_of(unsorted[i].hash, buckets) + 1]++;
    for (size_t bucket = 1; bucket < buckets; bucket++)
        starts[bucket] += starts[bucket - 1];
    for (size_t i = 0; i < count; i++)
        turns[starts[bucket_of(unsorted[i].hash, buckets)]++] = unsorted[i];
    for (size_t i = 1; i < count; i++) {
        bp_turn turn = turns[i];
        size_t place = i;
        for (; place > 0 && comes_before(substep, store, &turn, &turns[place - 1]); place--)
            turns[place] = turns[place - 1];
        turns[place] = turn;
    }
    queue->turns.count = count;
    return true;
}

void bp_contacts_free_queue(bp_queue *queue, bp_memory *memory)
{
    bp_memory_free(memory, queue->turns.items);
    bp_memory_free(memory, queue->unsorted.items);
    bp_memory_free(memory, queue->buckets.items);
}
