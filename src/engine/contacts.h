// Contacts between stored balls, and the sorting of them into the order of rules/contact_order.h.
#ifndef BP_ENGINE_CONTACTS_H
#define BP_ENGINE_CONTACTS_H

#include "engine/rules/contact_order.h"
#include "engine/state/store.h"
#include "engine/tally.h"

typedef struct bp_contact {
    uint32_t first, second; // slots
} bp_contact;

// A contact that has been found to be an impact, and waits its turn.
typedef struct bp_impact {
    bp_contact contact;
    uint32_t age;
} bp_impact;

typedef BP_LIST(bp_impact) bp_impacts;

typedef struct bp_turn {
    uint64_t hash; // of its key, or only the bits of that which hold its age
    bp_contact contact;
} bp_turn;

static inline bp_impact bp_contacts_impact_of(bp_turn turn)
{
    return (bp_impact){turn.contact, BP_OLDEST_AGE - (uint32_t)(turn.hash >> BP_CONTACT_AGE_SHIFT)};
}

// Contacts in their order, and the room to sort them in.
typedef struct bp_queue {
    BP_LIST(bp_turn) turns;
    BP_LIST(bp_turn) unsorted;
    BP_LIST(uint32_t) buckets;
} bp_queue;

static inline bp_contact_key bp_contacts_key(const bp_substep *substep, const bp_store *store, bp_impact impact)
{
    return bp_contact_key_of(substep, bp_store_id(store, impact.contact.first),
                             bp_store_id(store, impact.contact.second), impact.age);
}

// Appends `count` impacts. False when memory runs out.
bool bp_contacts_append(bp_impacts *list, const bp_impact *impacts, size_t count, bp_memory *memory);

// Makes room for this many. False when memory runs out.
bool bp_contacts_reserve(bp_queue *queue, size_t count, bp_memory *memory);

// Fills queue->turns. False when memory runs out.
bool bp_contacts_order(const bp_substep *substep, const bp_store *store, const bp_impacts *impacts, bp_queue *queue);

void bp_contacts_free_queue(bp_queue *queue, bp_memory *memory);

#endif
