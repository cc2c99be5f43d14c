// The order in which impacts are resolved: the oldest first, then by a hash of the two ids and the substep, then by id.
// The order owes nothing to slots, cells or threads, which is what makes a run repeatable; the hash changes every
// substep so that no ball is favoured.
#ifndef BP_ENGINE_RULES_CONTACT_ORDER_H
#define BP_ENGINE_RULES_CONTACT_ORDER_H

#include "base/mix.h"
#include "engine/rules/collision.h"
#include "engine/rules/substep.h"

// No packing of discs has more than three contacts a ball. Far beyond that, a heap is refused rather than resolved.
static inline uint64_t bp_contact_limit(uint64_t balls)
{
    return 16 * balls + 1000000;
}

enum { BP_CONTACT_AGE_SHIFT = 64 - BP_AGE_BITS };

// A contact's place in the order. The top bits of the hash count its age down.
typedef struct bp_contact_key {
    uint64_t hash, low_id, high_id;
} bp_contact_key;

// `age` is bp_pair_age of the two balls as they were found.
static inline bp_contact_key bp_contact_key_of(const bp_substep *substep, uint64_t one, uint64_t other, uint32_t age)
{
    uint64_t low = one < other ? one : other;
    uint64_t high = one < other ? other : one;
    uint64_t hash = bp_mix(bp_mix(low + substep->salt) + high) >> BP_AGE_BITS;
    return (bp_contact_key){(uint64_t)(BP_OLDEST_AGE - age) << BP_CONTACT_AGE_SHIFT | hash, low, high};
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
