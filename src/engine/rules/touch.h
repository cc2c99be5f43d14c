// What a ball remembers of its contacts, in one word: the substep in which it last had one, and its age, which is the
// number of substeps in which it has had one since it was last free. A ball in a gas stays young. One that reaches
// BP_BEDDED_AGE is bedded: it rests on others, or is wedged among them, and impacts no longer describe it.
#ifndef BP_ENGINE_RULES_TOUCH_H
#define BP_ENGINE_RULES_TOUCH_H

#include "base/maths.h"
#include "engine/rules/substep.h"
#include "engine/state/body.h"

// No ball of a dense gas gets so old by chance (cooling does not depend on dt, in cli/truth.py).
enum { BP_BEDDED_AGE = 12 };

// A ball that has had no contact for longer than this many substeps is free. A push parts a pair for about that long
// (the tests of piles.c).
enum { BP_TOUCH_GAP = 2 };

// The depth, over the smaller radius, past which a spring hardens, as it must in a crowd that is pushed
// (a_pushed_crowd_stays_shallow). A ball does not become bedded while it has an impact that is deeper.
#define BP_SPRING_KNEE 0.125F

// A ball that is no faster than gravity makes it in BP_BEDDED_AGE substeps may go that long without a contact. It only
// hops on others, and might do so for ever (stacks_come_to_rest).
static inline float bp_touch_hop_squared(double kick_squared)
{
    return (float)bp_maths_min(BP_BEDDED_AGE * BP_BEDDED_AGE * kick_squared, FLT_MAX);
}

// Whether a ball has had a contact in this substep or the one before. A collision of two such balls counts as crowded.
static inline bool bp_touch_is_recent(uint32_t stamp, uint32_t word)
{
    return (word != 0) & (bp_touch_idle(stamp, word) <= 1);
}

static inline bool bp_touch_is_bedded(uint32_t stamp, uint32_t word)
{
    return (bp_touch_idle(stamp, word) <= BP_TOUCH_GAP) & (word >> BP_TOUCH_STAMP_BITS >= BP_BEDDED_AGE);
}

// The word of a ball that has a contact now. Only a substep's first contact changes it.
static inline uint32_t bp_touch_renew(uint32_t stamp, float hop_squared, uint32_t word, float speed_squared)
{
    uint32_t idle = bp_touch_idle(stamp, word);
    uint32_t age =
        idle <= (speed_squared < hop_squared ? BP_BEDDED_AGE : BP_TOUCH_GAP) ? word >> BP_TOUCH_STAMP_BITS : 0;
    return bp_touch_word(age + ((age == 0) | ((idle != 0) & (age < BP_BEDDED_AGE))), stamp);
}

static inline uint32_t bp_touch_of(const bp_substep *substep, const bp_body *body)
{
    return bp_touch_renew(substep->stamp, substep->hop_squared, body->touched, bp_body_speed_squared(body));
}

// A spring that began deep would give out energy that nothing had put into it. So a deep impact keeps a ball, whose
// word has been renewed, from becoming bedded in the next substep. So does one that look-ahead has timed, or a ball
// that rattles between two others would seem to rest on them (a_nearly_elastic_pinch_keeps_its_energy).
static inline uint32_t bp_touch_delay(uint32_t word, bool deep)
{
    bool next = word >> BP_TOUCH_STAMP_BITS == BP_BEDDED_AGE - 1;
    return word - ((next & deep) ? 1U << BP_TOUCH_STAMP_BITS : 0);
}

#endif
