// Sorts impacts (the overlapping pairs that collide) by their keys in about linear time. A bucket sort puts them nearly
// in order, and an insertion sort finishes the job.
//
// A key is the impact's age, which is the time since its balls touched, followed by a hash of their ids. The oldest
// impact comes first. A priority is the first 64 bits of a key (rules/contact_order.h). Ages seldom tie, and the ids
// must be fetched from the store, so the sort starts with the ages alone and computes hashes only where it needs them.
#include "engine/contacts.h"

#include <string.h>

enum { MAX_INSERTION_SORT = 16 }; // impacts; an insertion sort of more would be slow

static bool comes_before(const bp_substep *substep, const bp_store *store, const bp_queued_impact *one,
                         const bp_queued_impact *other)
{
    if (one->priority != other->priority)
        return one->priority < other->priority;
    return bp_contact_compare(bp_contacts_key(substep, store, bp_contacts_impact_of(*one)),
                              bp_contacts_key(substep, store, bp_contacts_impact_of(*other))) < 0;
}

// Puts each impact's hash in the low bits of its priority, below the age.
static void add_hashes(const bp_substep *substep, const bp_store *store, bp_queued_impact *impacts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        impacts[i].priority = bp_contacts_key(substep, store, bp_contacts_impact_of(impacts[i])).priority;
}

// A linear map from the priorities between `lowest` and `highest` to buckets.
typedef struct bucket_map {
    uint64_t lowest, highest;
    int shift;      // reduces a priority's distance from `lowest` to 32 bits
    uint64_t scale; // buckets per unit of that reduced distance, times 2^32
} bucket_map;

// Returns the map that spreads `count` impacts over twice as many buckets.
static bucket_map map_for(const bp_queued_impact *impacts, size_t count)
{
    uint64_t lowest = UINT64_MAX;
    uint64_t highest = 0;
    for (size_t i = 0; i < count; i++) {
        lowest = impacts[i].priority < lowest ? impacts[i].priority : lowest;
        highest = impacts[i].priority > highest ? impacts[i].priority : highest;
    }
    int shift = (highest - lowest) >> 32 ? 32 - __builtin_clzll(highest - lowest) : 0;
    return (bucket_map){lowest, highest, shift, ((uint64_t)count << 33) / (((highest - lowest) >> shift) + 1)};
}

static size_t bucket_of(bucket_map map, uint64_t priority)
{
    return (size_t)(((priority - map.lowest) >> map.shift) * map.scale >> 32);
}

// Copies impacts from `from` to `to` in the order of their buckets, and may overwrite `from`. `starts` is scratch with
// room for 2 * count + 1 numbers. Ages are spread evenly, and so are the hashes within one age, so most buckets stay
// small. But many impacts may share an age, and a bucket too large for the insertion sort is sorted recursively.
static void bucket_sort(const bp_substep *substep, const bp_store *store, bp_queued_impact *from, bp_queued_impact *to,
                        size_t count, uint32_t *starts)
{
    bucket_map map = map_for(from, count);
    if (map.lowest == map.highest) {
        add_hashes(substep, store, from, count);
        map = map_for(from, count);
    }
    memset(starts, 0, (2 * count + 1) * sizeof *starts);
    for (size_t i = 0; i < count; i++)
        starts[bucket_of(map, from[i].priority) + 1]++;
    uint32_t largest = 0;
    for (size_t bucket = 1; bucket <= 2 * count; bucket++) {
        largest = starts[bucket] > largest ? starts[bucket] : largest;
        starts[bucket] += starts[bucket - 1];
    }
    for (size_t i = 0; i < count; i++)
        to[starts[bucket_of(map, from[i].priority)]++] = from[i];
    if (largest <= MAX_INSERTION_SORT || map.lowest == map.highest)
        return;

    // The recursion overwrites `starts`, so the large buckets are found again from the impacts themselves.
    for (size_t first = 0; first + MAX_INSERTION_SORT < count; first++) {
        size_t bucket = bucket_of(map, to[first].priority);
        size_t end = first + MAX_INSERTION_SORT;
        while (end < count && bucket_of(map, to[end].priority) == bucket)
            end++;
        if (end > first + MAX_INSERTION_SORT) {
            memcpy(from + first, to + first, (end - first) * sizeof *to);
            bucket_sort(substep, store, from + first, to + first, end - first, starts);
            first = end - 1;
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

bool bp_contacts_reserve(bp_impact_queue *queue, size_t count, bp_memory *memory)
{
    return BP_LIST_RESET(memory, queue->sorted, count + 1) && BP_LIST_RESET(memory, queue->unsorted, count + 1) &&
           BP_LIST_RESET(memory, queue->buckets, 2 * count + 1);
}

bool bp_contacts_sort(const bp_substep *substep, const bp_store *store, const bp_impacts *impacts,
                      bp_impact_queue *queue)
{
    size_t count = impacts->count;
    if (!bp_contacts_reserve(queue, count, store->memory))
        return false;
    bp_queued_impact *sorted = queue->sorted.items;
    bp_queued_impact *unsorted = count > MAX_INSERTION_SORT ? queue->unsorted.items : sorted;
    for (size_t i = 0; i < count; i++)
        unsorted[i] = (bp_queued_impact){(uint64_t)(BP_OLDEST_AGE - impacts->items[i].age) << BP_CONTACT_AGE_SHIFT,
                                         impacts->items[i].contact};
    if (count > MAX_INSERTION_SORT)
        bucket_sort(substep, store, unsorted, sorted, count, queue->buckets.items);
    else
        add_hashes(substep, store, sorted, count);
    for (size_t i = 1; i < count; i++) {
        bp_queued_impact impact = sorted[i];
        size_t place = i;
        for (; place > 0 && comes_before(substep, store, &impact, &sorted[place - 1]); place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = impact;
    }
    queue->sorted.count = count;
    return true;
}

void bp_contacts_free_queue(bp_impact_queue *queue, bp_memory *memory)
{
    bp_memory_free(memory, queue->sorted.items);
    bp_memory_free(memory, queue->unsorted.items);
    bp_memory_free(memory, queue->buckets.items);
}
