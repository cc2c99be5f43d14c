// The order in which contacts are resolved: by a hash of the two ids and the substep, ties by id. The order owes
// nothing to slots, cells or threads, which is what makes a run repeatable; it changes every substep so that no ball is
// favoured.
#ifndef BP_ENGINE_RULES_CONTACT_ORDER_H
#define BP_ENGINE_RULES_CONTACT_ORDER_H

#include "base/mix.h"
#include "engine/rules/substep.h"

// No packing of discs has more than three contacts a ball. Far beyond that, a heap is refused rather than resolved.
static inline uint64_t bp_contact_limit(uint64_t balls)
{
    return 16 * balls + 1000000;
}

// A contact's place in the order.
typedef struct bp_contact_key {
    uint64_t hash, low_id, high_id;
} bp_contact_key;

static inline bp_contact_key bp_contact_key_of(const bp_substep *substep, uint64_t one, uint64_t other)
{
    uint64_t low = one < other ? one : other;
    uint64_t high = one < other ? other : one;
    return (bp_contact_key){bp_mix(bp_mix(low + substep->salt) + high), low, high};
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

#endif
