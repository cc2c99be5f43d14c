#include "engine/contacts.h"

#include <string.h>

enum { FULL_BUCKET = 16 }; // turns, above which an insertion sort would be slow

// Ages seldom tie, and only then are the balls' ids fetched for the rest of the key.
static bool comes_before(const bp_substep *substep, const bp_store *store, const bp_turn *one, const bp_turn *other)
{
    if (one->hash != other->hash)
        return one->hash < other->hash;
    return bp_contact_compare(bp_contacts_key(substep, store, bp_contacts_impact_of(*one)),
                              bp_contacts_key(substep, store, bp_contacts_impact_of(*other))) < 0;
}

static void hash_fully(const bp_substep *substep, const bp_store *store, bp_turn *turns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        turns[i].hash = bp_contacts_key(substep, store, bp_contacts_impact_of(turns[i])).hash;
}

// Buckets of equal width between two hashes.
typedef struct ruler {
    uint64_t least, buckets_per_hash; // the second is in 2^-32, of a hash that has lost `shift` bits
    int shift;
} ruler;

static size_t bucket_of(ruler buckets, uint64_t hash)
{
    return (size_t)(((hash - buckets.least) >> buckets.shift) * buckets.buckets_per_hash >> 32);
}

typedef struct hash_range {
    uint64_t least, most;
} hash_range;

static hash_range range_of(const bp_turn *turns, size_t count)
{
    hash_range range = {UINT64_MAX, 0};
    for (size_t i = 0; i < count; i++) {
        range.least = turns[i].hash < range.least ? turns[i].hash : range.least;
        range.most = turns[i].hash > range.most ? turns[i].hash : range.most;
    }
    return range;
}

// Deals turns from `from` into twice as many buckets of `to`, over the range that their hashes span. Ages are spread
// evenly, and so are the hashes of one age, but many turns may share an age: a full bucket is dealt again.
static void deal(const bp_substep *substep, const bp_store *store, bp_turn *from, bp_turn *to, size_t count,
                 uint32_t *starts)
{
    hash_range range = range_of(from, count);
    if (range.least == range.most) {
        hash_fully(substep, store, from, count);
        range = range_of(from, count);
    }
    const uint64_t least = range.least, most = range.most;
    int shift = (most - least) >> 32 ? 32 - __builtin_clzll(most - least) : 0;
    ruler buckets = {least, ((uint64_t)count << 33) / (((most - least) >> shift) + 1), shift};
    memset(starts, 0, (2 * count + 1) * sizeof *starts);
    for (size_t i = 0; i < count; i++)
        starts[bucket_of(buckets, from[i].hash) + 1]++;
    uint32_t fullest = 0;
    for (size_t bucket = 1; bucket <= 2 * count; bucket++) {
        fullest = starts[bucket] > fullest ? starts[bucket] : fullest;
        starts[bucket] += starts[bucket - 1];
    }
    for (size_t i = 0; i < count; i++)
        to[starts[bucket_of(buckets, from[i].hash)]++] = from[i];

    for (size_t first = 0; fullest > FULL_BUCKET && least < most && first + FULL_BUCKET < count; first++) {
        size_t bucket = bucket_of(buckets, to[first].hash);
        size_t last = first + FULL_BUCKET;
        while (last < count && bucket_of(buckets, to[last].hash) == bucket)
            last++;
        if (last > first + FULL_BUCKET) {
            memcpy(from + first, to + first, (last - first) * sizeof *to);
            deal(substep, store, from + first, to + first, last - first, starts);
            first = last - 1;
        }
    }
}

bool bp_contacts_append(bp_impacts *list, const bp_impact *impacts, size_t count, bp_memory *memory)
{
    if (!BP_LIST_RESERVE(memory, *list, count))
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

// Dealing leaves next to nothing for the insertion sort.
bool bp_contacts_order(const bp_substep *substep, const bp_store *store, const bp_impacts *impacts, bp_queue *queue)
{
    size_t count = impacts->count;
    if (!bp_contacts_reserve(queue, count, store->memory))
        return false;
    bp_turn *turns = queue->turns.items;
    bp_turn *unsorted = count > FULL_BUCKET ? queue->unsorted.items : turns;
    for (size_t i = 0; i < count; i++)
        unsorted[i] = (bp_turn){(uint64_t)(BP_OLDEST_AGE - impacts->items[i].age) << BP_CONTACT_AGE_SHIFT,
                                impacts->items[i].contact};
    if (count > FULL_BUCKET)
        deal(substep, store, unsorted, turns, count, queue->buckets.items);
    else
        hash_fully(substep, store, turns, count);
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
