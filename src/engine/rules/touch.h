// Detects the balls that rest on other balls, from their recent contacts.
//
// Each ball has one 32-bit word of history, bp_body.touched. The low bits hold the stamp (the number) of the last
// substep in which the ball touched another. The high bits hold its streak: the number of substeps in which it has had
// a contact since it was last free for a while. Among freely flying balls (a gas) streaks stay short. A ball whose
// streak reaches BP_BEDDED_STREAK is "bedded": it lies on other balls or is wedged among them, and its contacts may
// become springs (spring.h).
//
// The functions use & and | in place of && and ||, so that loops over them have no branches and vectorise.
#ifndef BP_ENGINE_RULES_TOUCH_H
#define BP_ENGINE_RULES_TOUCH_H

#include "engine/rules/substep.h"

// The streak at which a ball is bedded. Even in a dense gas no ball has so long a streak by chance, so a gas loses its
// energy in collisions and not in springs (test: Cooling, in tests/cli/truth.py).
enum { BP_BEDDED_STREAK = 12 };

// A streak ends when the last contact is more than this many substeps old. Pushing a resting pair apart separates it
// for about this long (tests/engine/piles.c).
enum { BP_TOUCH_MAX_IDLE = 2 };

// Returns whether a ball has had a contact in this substep or the one before.
static inline bool bp_touch_is_recent(uint32_t stamp, uint32_t word)
{
    return (word != 0) & (bp_touch_substeps_since(stamp, word) <= 1);
}

static inline bool bp_touch_is_bedded(uint32_t stamp, uint32_t word)
{
    return (bp_touch_substeps_since(stamp, word) <= BP_TOUCH_MAX_IDLE) &
           (word >> BP_TOUCH_STAMP_BITS >= BP_BEDDED_STREAK);
}

// Returns the new word of a ball that has a contact in the substep `stamp`. Further contacts in that substep do not
// lengthen the streak.
//
// The hop speed is the speed that gravity gives in BP_BEDDED_STREAK substeps. A slower ball keeps its streak through
// that many substeps without a contact, or it could hop on a pile for ever (test: stacks_come_to_rest).
static inline uint32_t bp_touch_update(uint32_t stamp, float hop_speed_squared, uint32_t word, float speed_squared)
{
    uint32_t idle = bp_touch_substeps_since(stamp, word);
    uint32_t max_idle = speed_squared < hop_speed_squared ? BP_BEDDED_STREAK : BP_TOUCH_MAX_IDLE;
    uint32_t streak = idle <= max_idle ? word >> BP_TOUCH_STAMP_BITS : 0;
    // Add 1 to start a streak, or for the first contact of a new substep. A streak stops growing at BP_BEDDED_STREAK.
    return bp_touch_word(streak + ((streak == 0) | ((idle != 0) & (streak < BP_BEDDED_STREAK))), stamp);
}

// Returns the word that a body would have after a contact in this substep.
static inline uint32_t bp_touch_after_contact(const bp_substep *substep, const bp_body *body)
{
    return bp_touch_update(substep->stamp, substep->hop_speed_squared, body->touched, bp_body_speed_squared(body));
}

// Returns the word, with its streak shortened by one if `delay` is set and the ball would otherwise become bedded in
// the next substep.
//
// Callers delay after a deep impact, because a spring that began compressed would release energy that nothing had put
// in. They also delay after an impact at which look-ahead (look_ahead.h) has ended the substep, because a ball that
// rattles between two others then has a contact in every substep without resting on them
// (test: a_nearly_elastic_pinch_keeps_its_energy).
static inline uint32_t bp_touch_delay_bedding(uint32_t word, bool delay)
{
    bool almost_bedded = word >> BP_TOUCH_STAMP_BITS == BP_BEDDED_STREAK - 1;
    return word - ((almost_bedded & delay) ? 1U << BP_TOUCH_STAMP_BITS : 0);
}

#endif
