// A body is one ball as the physics in rules/ sees it: a plain value, copied out of the columns that store it
// (columns.h). This header also compiles as OpenCL C.
#ifndef BP_ENGINE_STATE_BODY_H
#define BP_ENGINE_STATE_BODY_H

#include "base/portable.h"

typedef struct bp_body {
    int32_t position[2]; // in position units from the box's lower left corner: see box.h
    float velocity[2];   // this and the radius are in world units, not in position units
    float radius, mass;
    uint64_t id;
    uint32_t touched;  // its contact history: see bp_touch_word
    uint32_t bounces;  // the number of its bounces off walls, counted towards its lifespan
    uint32_t image[2]; // periodic image counts: see columns.h
} bp_body;

// A body with the two other attributes that drawing needs.
typedef struct bp_coloured_body {
    bp_body body;
    uint32_t colour, type;
} bp_coloured_body;

static inline float bp_body_speed_squared(const bp_body *body)
{
    return body->velocity[0] * body->velocity[0] + body->velocity[1] * body->velocity[1];
}

// `touched` packs two numbers. The low bits are a stamp: the number of the substep in which the ball last had a
// contact, modulo 2^28. The high bits are the ball's streak of recent contacts, which rules/touch.h defines.
enum { BP_TOUCH_STAMP_BITS = 28 };

static inline uint32_t bp_touch_word(uint32_t streak, uint32_t stamp)
{
    return streak << BP_TOUCH_STAMP_BITS | (stamp & ((1U << BP_TOUCH_STAMP_BITS) - 1));
}

// Returns the number of substeps from a ball's last contact to the substep `stamp`. `word` is the ball's `touched`. The
// result is meaningless if that is 0, which stands for a ball that has never had a contact.
static inline uint32_t bp_touch_substeps_since(uint32_t stamp, uint32_t word)
{
    return bp_touch_word(0, stamp - word);
}

#endif
