// One ball as the rules see it: a value, which owes nothing to where or how it is stored.
#ifndef BP_ENGINE_STATE_BODY_H
#define BP_ENGINE_STATE_BODY_H

#include "base/portable.h"

typedef struct bp_body {
    int32_t position[2]; // in units from the box's corner
    float velocity[2];
    float radius, mass;
    uint64_t id;
    uint32_t touched, bounces; // BP_COLUMN_TOUCHED and BP_COLUMN_BOUNCES
    uint32_t laps[2];
} bp_body;

// All that a picture may need of a ball.
typedef struct bp_coloured_body {
    bp_body body;
    uint32_t colour, type;
} bp_coloured_body;

static inline float bp_body_speed_squared(const bp_body *body)
{
    return body->velocity[0] * body->velocity[0] + body->velocity[1] * body->velocity[1];
}

// `touched` holds the number of the substep of the ball's last contact in its low bits, and above them the age that
// rules/touch.h defines.
enum { BP_TOUCH_STAMP_BITS = 28 };

static inline uint32_t bp_touch_word(uint32_t age, uint32_t stamp)
{
    return age << BP_TOUCH_STAMP_BITS | (stamp & ((1U << BP_TOUCH_STAMP_BITS) - 1));
}

// Substeps since the last contact. It means nothing for the word 0, which is that of a ball that has never had one.
static inline uint32_t bp_touch_idle(uint32_t stamp, uint32_t word)
{
    return bp_touch_word(0, stamp - word);
}

#endif
