// A ball against a plane, seen along its normal and in its frame. This is the one rule for every wall: a side of the
// box, or a line where the ball met it.
#ifndef BP_ENGINE_RULES_REBOUND_H
#define BP_ENGINE_RULES_REBOUND_H

#include "engine/rules/substep.h"

typedef struct bp_rebound {
    double depth;   // how far the ball is behind the wall
    double outward; // its speed into the wall
    double pull;    // gravity towards the wall
    double room;    // how far in front of the wall it may be put
    double restitution;
    double thrown; // above 0, the speed at which a hot wall sends it off, whatever it came at

    double height; // the results: how far in front of the wall it ends,
    double inward; // its speed away from the wall,
    double hit;    // the speed at which it met the wall, or 0 if this is no collision,
    double since;  // and how long ago
} bp_rebound;

// The speed at the wall of a ball on this parabola. One that could not rise a single unit from there is at rest.
static inline double bp_rebound_speed_at_wall(const bp_rebound *ball)
{
    double squared = ball->outward * ball->outward - 2 * ball->pull * ball->depth;
    return squared > 2 * ball->pull && squared > 0 ? sqrt(squared) : 0;
}

// Whatever happens here, the ball keeps the energy that the restitution leaves it.
static inline void bp_rebound_rewind(bp_rebound *ball, const bp_substep *substep)
{
    double hit = bp_rebound_speed_at_wall(ball);
    if (ball->outward <= 0) {
        ball->inward = hit;
        return;
    }
    double since = 2 * ball->depth / (ball->outward + hit);
    double rebound = ball->thrown > 0 ? ball->thrown : ball->restitution * hit;
    double height = (rebound - ball->pull * since / 2) * since;
    if (since <= substep->memory && height >= 0 && height <= ball->room) {
        ball->height = rint(height); // the speed follows from the rounded height, or the energy would creep
        double speed = sqrt(fmax(rebound * rebound - 2 * ball->pull * ball->height, 0.0));
        ball->inward = rebound < ball->pull * since ? -speed : speed;
        ball->hit = hit;
        ball->since = since;
        return;
    }
    ball->inward = rebound;
    bool resting = hit <= ball->pull * substep->span;
    ball->hit = resting ? 0 : hit;
}

// The classic rule.
static inline void bp_rebound_clamp(bp_rebound *ball, const bp_substep *substep)
{
    ball->inward = ball->outward <= 0 ? -ball->outward
                   : ball->thrown > 0 ? ball->thrown
                                      : ball->restitution * ball->outward;
    bool resting = bp_rebound_speed_at_wall(ball) <= ball->pull * substep->span;
    ball->hit = ball->outward > 0 && !resting ? ball->outward : 0;
}

// What it gained, for each unit of its mass.
static inline double bp_rebound_energy(const bp_rebound *ball)
{
    return (ball->inward * ball->inward - ball->outward * ball->outward) / 2 +
           ball->pull * (ball->height + ball->depth);
}

#endif
