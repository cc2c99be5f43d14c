// The order in which the impacts (the collisions between balls) of a substep are resolved. It matters because a ball
// that is hit twice ends with a different velocity if the hits are swapped.
//
// The pair that touched earliest goes first. Ties are broken by a hash of the two ball ids and the substep's number,
// which favours no ball and no direction, and then by the ids. Nothing here depends on where a ball is stored or on
// which thread found the pair, so every back end gets the same order.
#ifndef BP_ENGINE_RULES_CONTACT_ORDER_H
#define BP_ENGINE_RULES_CONTACT_ORDER_H

#include "base/mix.h"
#include "engine/rules/collision.h"
#include "engine/rules/substep.h"

// Returns the most overlapping pairs that a substep accepts. A packing of discs has at most three contacts per ball, so
// only balls heaped on one spot come near the limit, and the step then fails instead of exhausting memory.
static inline uint64_t bp_contact_limit(uint64_t balls)
{
    return 16 * balls + 1000000;
}

enum { BP_CONTACT_AGE_SHIFT = 64 - BP_AGE_BITS };

// An impact's sort key. Lower keys go first.
typedef struct bp_contact_key {
    uint64_t priority; // BP_OLDEST_AGE minus the age in the high bits, and the hash below
    uint64_t low_id, high_id;
} bp_contact_key;

// `one` and `other` are ball ids, in either order. `age` is the time since the balls touched: bp_pair_age, taken before
// any contact was resolved.
static inline bp_contact_key bp_contact_key_of(const bp_substep *substep, uint64_t one, uint64_t other, uint32_t age)
{
    uint64_t low = one < other ? one : other;
    uint64_t high = one < other ? other : one;
    uint64_t hash = bp_mix(bp_mix(low + substep->salt) + high) >> BP_AGE_BITS;
    return (bp_contact_key){(uint64_t)(BP_OLDEST_AGE - age) << BP_CONTACT_AGE_SHIFT | hash, low, high};
}

// Returns a negative number if `one` goes first, and a positive one if `other` does, as for qsort.
static inline int bp_contact_compare(bp_contact_key one, bp_contact_key other)
{
    if (one.priority != other.priority)
        return one.priority < other.priority ? -1 : 1;
    if (one.low_id != other.low_id)
        return one.low_id < other.low_id ? -1 : 1;
    return (one.high_id > other.high_id) - (one.high_id < other.high_id);
}

#endif
