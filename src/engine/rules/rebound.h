// A ball against a plane, seen along the plane's normal and in its frame. This is the one rule for every wall: a side
// of the box, or the tangent to a line where the ball met it. The ball is given as it would end its move if there were
// no wall.
#ifndef BP_ENGINE_RULES_REBOUND_H
#define BP_ENGINE_RULES_REBOUND_H

#include "engine/rules/meeting.h"

typedef struct bp_rebound {
    double depth;   // how far the ball is behind the wall
    double outward; // its speed into the wall
    double pull;    // its acceleration towards the wall: gravity's, and the wall's own
    double restitution;
    double thrown; // above 0, the speed at which a hot wall sends it off, whatever it came at

    double height; // the results: how far in front of the wall it ends,
    double inward; // its speed away from the wall,
    double hit;    // the speed at which it met the wall, or 0 if this is no collision,
    double since;  // and how long ago; 0 if it is left on the wall
} bp_rebound;

// The speed that the ball's parabola has at the wall. A ball that could not rise by the meeting's skin is at rest.
static inline double bp_rebound_speed_at_wall(const bp_rebound *ball)
{
    double squared = ball->outward * ball->outward - 2 * ball->pull * ball->depth;
    return squared > 2 * ball->pull * BP_MEETING_SKIN && squared > 0 ? sqrt(squared) : 0;
}

// The ball goes back along its parabola to the wall, rebounds, and flies on for the time that was taken back. If it met
// the wall more than `longest_since` ago, or would have landed again by now, it is left on the wall with the speed of
// its rebound. Either way it keeps the energy that the restitution leaves it.
static inline void bp_rebound_rewind(bp_rebound *ball, double span, double longest_since)
{
    double hit = bp_rebound_speed_at_wall(ball);
    if (ball->outward <= 0) {
        ball->inward = hit;
        return;
    }
    double since = 2 * ball->depth / (ball->outward + hit);
    double rebound = ball->thrown > 0 ? ball->thrown : ball->restitution * hit;
    double height = (rebound - ball->pull * since / 2) * since;
    ball->hit = hit > ball->pull * span ? hit : 0; // a ball that gravity brought in within this substep is resting
    if (since <= longest_since && height > 0) {
        ball->height = rint(height); // the speed follows from the rounded height, or the energy would creep
        double speed = sqrt(fmax(rebound * rebound - 2 * ball->pull * ball->height, 0.0));
        ball->inward = rebound < ball->pull * since ? -speed : speed;
        ball->since = since;
        return;
    }
    ball->inward = rebound;
}

// The classic rule.
static inline void bp_rebound_clamp(bp_rebound *ball, double span)
{
    ball->inward = ball->outward <= 0 ? -ball->outward
                   : ball->thrown > 0 ? ball->thrown
                                      : ball->restitution * ball->outward;
    bool resting = bp_rebound_speed_at_wall(ball) <= ball->pull * span;
    ball->hit = ball->outward > 0 && !resting ? ball->outward : 0;
}

#endif
