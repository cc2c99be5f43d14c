// Contacts between stored balls, and the sorting of them into the order of rules/contact_order.h.
#ifndef BP_ENGINE_CONTACTS_H
#define BP_ENGINE_CONTACTS_H

#include "engine/rules/contact_order.h"
#include "engine/state/store.h"
#include "engine/tally.h"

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

static inline bp_contact_key bp_contacts_key(const bp_substep *substep, const bp_store *store, bp_contact contact)
{
    return bp_contact_key_of(substep, bp_store_id(store, contact.first), bp_store_id(store, contact.second));
}

// Appends `count` contacts. False when memory runs out.
bool bp_contacts_append(bp_contacts *list, const bp_contact *contacts, size_t count, bp_memory *memory);

// Makes room for this many. False when memory runs out.
bool bp_contacts_reserve(bp_queue *queue, size_t count, bp_memory *memory);

// Fills queue->turns. False when memory runs out.
bool bp_contacts_order(const bp_substep *substep, const bp_store *store, const bp_contacts *contacts, bp_queue *queue);

void bp_contacts_free_queue(bp_queue *queue, bp_memory *memory);

#endif
