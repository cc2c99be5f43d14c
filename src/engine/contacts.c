#include "engine/contacts.h"

#include <string.h>

enum { LOOK_AHEAD = 8 };

// A turn keeps only its hash, so the ids are fetched again for the rare tie.
static bool comes_before(const bp_substep *substep, const bp_store *store, const bp_turn *one, const bp_turn *other)
{
    if (one->hash != other->hash)
        return one->hash < other->hash;
    return bp_contact_compare(bp_contacts_key(substep, store, bp_contacts_impact_of(*one)),
                              bp_contacts_key(substep, store, bp_contacts_impact_of(*other))) < 0;
}

// `firsts` has the first bucket of each age, oldest first.
static size_t bucket_of(uint64_t hash, const size_t *firsts)
{
    const size_t *first = &firsts[hash >> BP_CONTACT_AGE_SHIFT];
    return first[0] + (size_t)((uint64_t)(uint32_t)(hash >> (BP_CONTACT_AGE_SHIFT - 32)) * (first[1] - first[0]) >> 32);
}

bool bp_contacts_append(bp_impacts *list, const bp_impact *impacts, size_t count, bp_memory *memory)
{
    if (!BP_LIST_ROOM(memory, *list, count))
        return false;
    if (count)
        memcpy(list->items + list->count, impacts, count * sizeof *impacts);
    list->count += count;
    return true;
}

bool bp_contacts_reserve(bp_queue *queue, size_t count, bp_memory *memory)
{
    return BP_LIST_RESET(memory, queue->turns, count + 1) && BP_LIST_RESET(memory, queue->unsorted, count + 1) &&
           BP_LIST_RESET(memory, queue->buckets, 2 * count + 1);
}

// The hashes of one age are spread evenly, so dealing them into twice as many buckets leaves next to nothing for the
// insertion sort.
bool bp_contacts_order(const bp_substep *substep, const bp_store *store, const bp_impacts *impacts, bp_queue *queue)
{

    size_t count = impacts->count;
    size_t buckets = 2 * count;
    if (!bp_contacts_reserve(queue, count, store->memory))
        return false;
    bp_turn *unsorted = queue->unsorted.items;
    bp_turn *turns = queue->turns.items;
    uint32_t *starts = queue->buckets.items;
    const bp_column *low_ids = &store->columns[BP_FIELD_ID_LOW];

    size_t firsts[BP_COLLISION_AGES + 1] = {0};
    memset(starts, 0, (buckets + 1) * sizeof *starts);
    for (size_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count) {
            __builtin_prefetch(low_ids->values + (impacts->items[i + LOOK_AHEAD].contact.first & low_ids->mask));
            __builtin_prefetch(low_ids->values + (impacts->items[i + LOOK_AHEAD].contact.second & low_ids->mask));
        }
        unsorted[i] = (bp_turn){bp_contacts_key(substep, store, impacts->items[i]).hash, impacts->items[i].contact};
        firsts[(unsorted[i].hash >> BP_CONTACT_AGE_SHIFT) + 1] += 2;
    }
    for (int age = 1; age <= BP_COLLISION_AGES; age++)
        firsts[age] += firsts[age - 1];
    for (size_t i = 0; i < count; i++)
        starts[bucket_of(unsorted[i].hash, firsts) + 1]++;
    for (size_t bucket = 1; bucket < buckets; bucket++)
        starts[bucket] += starts[bucket - 1];
    for (size_t i = 0; i < count; i++)
        turns[starts[bucket_of(unsorted[i].hash, firsts)]++] = unsorted[i];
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
