// Contacts, and the order in which they are resolved: by a hash of the two ids and the substep, ties by id. The order
// owes nothing to slots, cells or threads, which is what makes a run repeatable; it changes every substep so that no
// ball is favoured.
#ifndef BP_ENGINE_CONTACTS_H
#define BP_ENGINE_CONTACTS_H

#include "base/mix.h"
#include "engine/rules/substep.h"

typedef struct bp_contact {
    uint32_t first, second; // slots
} bp_contact;

typedef BP_LIST(bp_contact) bp_contacts;

typedef struct bp_turn {
    uint64_t hash;
    bp_contact contact;
} bp_turn;

// Contacts in their order, and the room to sort them in.
typedef struct bp_queue {
    BP_LIST(bp_turn) turns;
    BP_LIST(bp_turn) unsorted;
    BP_LIST(uint32_t) buckets;
} bp_queue;

// No packing of discs has more than three contacts a ball. Far beyond that, a heap is refused rather than resolved.
static inline size_t bp_contact_limit(size_t balls)
{
    return 16 * balls + 1000000;
}

// A contact's place in the order.
typedef struct bp_contact_key {
    uint64_t hash, low_id, high_id;
} bp_contact_key;

static inline bp_contact_key bp_contact_key_of_ids(const bp_substep *substep, uint64_t one, uint64_t other)
{
    uint64_t low = one < other ? one : other;
    uint64_t high = one < other ? other : one;
    return (bp_contact_key){bp_mix(bp_mix(low + substep->salt) + high), low, high};
}

static inline bp_contact_key bp_contact_key_of(const bp_substep *substep, bp_contact contact)
{
    return bp_contact_key_of_ids(substep, bp_store_id(substep->store, contact.first),
                                 bp_store_id(substep->store, contact.second));
}

// Negative if `one` comes first, as for qsort.
static inline int bp_contact_compare(bp_contact_key one, bp_contact_key other)
{
    if (one.hash != other.hash)
        return one.hash < other.hash ? -1 : 1;
    if (one.low_id != other.low_id)
        return one.low_id < other.low_id ? -1 : 1;
    return (one.high_id > other.high_id) - (one.high_id < other.high_id);
}

// Appends `count` contacts. False when memory runs out.
bool bp_contact_append(bp_contacts *list, const bp_contact *contacts, size_t count, bp_memory *memory);

// Makes room for this many. False when memory runs out.
bool bp_contact_reserve(bp_queue *queue, size_t count, bp_memory *memory);

// Fills queue->turns. False when memory runs out.
bool bp_contact_order(const bp_substep *substep, const bp_contacts *contacts, bp_queue *queue);

void bp_contact_free_queue(bp_queue *queue, bp_memory *memory);

#endif
