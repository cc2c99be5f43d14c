// One ball as the rules see it: a value, which owes nothing to where or how it is stored.
#ifndef BP_ENGINE_STATE_BODY_H
#define BP_ENGINE_STATE_BODY_H

#include "base/portable.h"

typedef struct bp_body {
    int32_t position[2]; // in units from the box's corner
    float velocity[2];
    float radius, mass;
    uint64_t id;
    uint32_t touched, bounces; // BP_FIELD_TOUCHED and BP_FIELD_BOUNCES
    uint32_t laps[2];
} bp_body;

// All that a picture may need of a ball.
typedef struct bp_sighting {
    bp_body body;
    uint32_t colour, type;
} bp_sighting;

static inline float bp_body_speed_squared(const bp_body *body)
{
    return body->velocity[0] * body->velocity[0] + body->velocity[1] * body->velocity[1];
}

#endif
