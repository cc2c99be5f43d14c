// Lists of contacts on the CPU, and the sort that puts impacts into the order in which they must be resolved
// (rules/contact_order.h). A contact is a pair of overlapping balls, and an impact is a contact that is resolved as an
// instant collision, rather than as a lasting spring (rules/spring.h).
#ifndef BP_ENGINE_CONTACTS_H
#define BP_ENGINE_CONTACTS_H

#include "base/list.h"
#include "engine/rules/contact_order.h"
#include "engine/state/store.h"

typedef struct bp_contact {
    uint32_t first, second; // the balls' slots in the store
} bp_contact;

typedef struct bp_impact {
    bp_contact contact;
    uint32_t age; // the time since the balls touched, from bp_pair_age
} bp_impact;

typedef BP_LIST(bp_impact) bp_impacts;

// An impact in the form in which it is sorted.
typedef struct bp_queued_impact {
    uint64_t priority; // as in its bp_contact_key, but the hash's bits stay 0 unless the sort needs them
    bp_contact contact;
} bp_queued_impact;

typedef struct bp_impact_queue {
    BP_LIST(bp_queued_impact) sorted;
    BP_LIST(bp_queued_impact) unsorted; // scratch
    BP_LIST(uint32_t) buckets;          // scratch
} bp_impact_queue;

static inline bp_impact bp_contacts_impact_of(bp_queued_impact queued)
{
    return (bp_impact){queued.contact, BP_OLDEST_AGE - (uint32_t)(queued.priority >> BP_CONTACT_AGE_SHIFT)};
}

// Returns an impact's whole sort key, for which it reads the ids of the two balls.
static inline bp_contact_key bp_contacts_key(const bp_substep *substep, const bp_store *store, bp_impact impact)
{
    return bp_contact_key_of(substep, bp_store_id(store, impact.contact.first),
                             bp_store_id(store, impact.contact.second), impact.age);
}

// Appends `count` impacts to a list. Returns false when memory runs out.
bool bp_contacts_append(bp_impacts *list, const bp_impact *impacts, size_t count, bp_memory *memory);

// Empties a queue, and reserves the memory to sort `count` impacts. Returns false when memory runs out.
bool bp_contacts_reserve(bp_impact_queue *queue, size_t count, bp_memory *memory);

// Sorts the impacts into queue->sorted. Returns false when memory runs out.
bool bp_contacts_sort(const bp_substep *substep, const bp_store *store, const bp_impacts *impacts,
                      bp_impact_queue *queue);

void bp_contacts_free_queue(bp_impact_queue *queue, bp_memory *memory);

#endif
