// The bounce of a ball off a plane, as a problem in one dimension: along the plane's normal, and in the plane's frame.
// move.c uses it for every wall, whether a side of the box or the tangent to an obstacle. The input is the state in
// which the ball would end its move if there were no wall. Lengths are in position units and times in scaled time
// (substep.h).
#ifndef BP_ENGINE_RULES_REBOUND_H
#define BP_ENGINE_RULES_REBOUND_H

#include "engine/rules/swept.h"

typedef struct bp_rebound {
    // Inputs.
    double depth;        // how far the ball is behind the wall
    double speed_in;     // its speed into the wall; negative if it is already leaving
    double acceleration; // towards the wall, from gravity and from the wall's own acceleration
    double restitution;
    double thermal_speed; // if positive, the speed at which a wall with a temperature sends the ball off

    // Results, which start at 0.
    double height;       // how far in front of the wall the ball ends
    double speed_out;    // its speed away from the wall there
    double impact_speed; // the speed at which it hit the wall, or 0 if this does not count as a collision
    double elapsed;      // the time since that hit, or 0 if the ball is left on the wall
} bp_rebound;

// Returns the speed with which the ball's parabola crosses the wall, from v^2 = speed_in^2 - 2 acceleration depth. A
// ball that is too slow to rise by BP_SWEPT_SLOP is at rest, and gets 0.
static inline double bp_rebound_speed_at_wall(const bp_rebound *ball)
{
    double squared = ball->speed_in * ball->speed_in - 2 * ball->acceleration * ball->depth;
    return squared > 2 * ball->acceleration * BP_SWEPT_SLOP && squared > 0 ? sqrt(squared) : 0;
}

// The bounce for BP_SEPARATION_REWIND: the ball goes back along its parabola to the wall, rebounds, and flies on for
// the time that was taken back. Simply mirroring its position would change its energy under gravity.
//
// If the hit is more than `max_rewind` ago, or the ball would have landed again by now, the ball is left on the wall
// with the speed of its rebound. In every case the ball ends with the energy that the restitution leaves it. `duration`
// is the substep's length.
static inline void bp_rebound_rewind(bp_rebound *ball, double duration, double max_rewind)
{
    double at_wall = bp_rebound_speed_at_wall(ball);
    if (ball->speed_in <= 0) {
        ball->speed_out = at_wall;
        return;
    }
    double elapsed = 2 * ball->depth / (ball->speed_in + at_wall); // the depth over the mean speed
    double rebound = ball->thermal_speed > 0 ? ball->thermal_speed : ball->restitution * at_wall;
    double height = (rebound - ball->acceleration * elapsed / 2) * elapsed;
    // If the ball's speed is at most what the acceleration adds in one substep, it is resting, not colliding.
    ball->impact_speed = at_wall > ball->acceleration * duration ? at_wall : 0;
    if (elapsed <= max_rewind && height > 0) {
        ball->height = rint(height); // the speed is computed from the rounded height, or the energy would drift
        double speed = sqrt(fmax(rebound * rebound - 2 * ball->acceleration * ball->height, 0.0));
        ball->speed_out = rebound < ball->acceleration * elapsed ? -speed : speed;
        ball->elapsed = elapsed;
        return;
    }
    ball->speed_out = rebound;
}

// The bounce for BP_SEPARATION_CLASSIC: the ball is put on the wall, and its present speed is reflected.
static inline void bp_rebound_clamp(bp_rebound *ball, double duration)
{
    ball->speed_out = ball->speed_in <= 0       ? -ball->speed_in
                      : ball->thermal_speed > 0 ? ball->thermal_speed
                                                : ball->restitution * ball->speed_in;
    bool resting = bp_rebound_speed_at_wall(ball) <= ball->acceleration * duration;
    ball->impact_speed = ball->speed_in > 0 && !resting ? ball->speed_in : 0;
}

#endif
