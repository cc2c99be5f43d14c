// Lasting contacts, as damped springs. Impacts (instant collisions) cannot hold a pile still: each ball would fall a
// little in every substep, and be knocked back. So a shallow contact is a spring instead if both balls are bedded,
// which means that they have had contacts for many substeps (touch.h).
//
// In a substep of length h, a spring that is compressed by x and closing at the speed u changes u by du, where
//
//     -du h = gain x + damping u h.
//
// The gain is the stiffness per unit of mass times h^2. The controller (control.c) sets one stiffness for all springs.
// There are three refinements. A spring never pulls. A deep spring hardens (gets stiffer), so that a crowd that is
// pushed stays shallow. And the controller may turn a fraction of the elastic force into a shift, a change of position
// with no change of velocity, which lets a compressed pile expand without throwing its balls.
//
// All springs are computed from the state of the balls before any contact is resolved, and their impulses are summed as
// integers, so the order does not matter. Each ball is then moved once, and only after that are the impacts resolved.
// Lengths are in position units and times in scaled time (substep.h).
#ifndef BP_ENGINE_RULES_SPRING_H
#define BP_ENGINE_RULES_SPRING_H

#include "engine/rules/move.h"
#include "engine/rules/pair.h"
#include "engine/rules/touch.h"

// One spring is stable while gain + 2 damping < 4. The fastest mode of a packing with six neighbours per ball is three
// times as stiff, so there the sum must stay below 4/3. The damping is chosen so that, with the highest gain, the sum
// equals this constant.
#define BP_SPRING_STABILITY_LIMIT 1.3F

// Hardening raises a gain to at most this, which leaves a damping of 1/2.
#define BP_SPRING_MAX_HARDENED_GAIN (BP_SPRING_STABILITY_LIMIT - 1)

// The depth, as a fraction of the smaller ball's radius, past which a spring hardens
// (test: a_pushed_crowd_stays_shallow).
#define BP_SPRING_HARDENING_DEPTH 0.125F

// The depth, in the same measure, past which a contact is an impact again. Balls that overlap so deeply were placed on
// each other rather than compressed, and a spring would throw them apart (test: a_lossy_heap_separates_gently).
#define BP_SPRING_MAX_DEPTH 0.4F

// What a spring adds to the tally's sums (tally_interface.h) is divided by this, so that a float can hold it for any
// mass.
#define BP_SPRING_SUM_UNIT 0x1p34F

// The components of an impulse, which are all lengths. The kick is a change of velocity times h, and the shift is a
// change of position alone.
enum { BP_KICK_X, BP_KICK_Y, BP_SHIFT_X, BP_SHIFT_Y, BP_IMPULSE_PARTS };

// One position unit in the fixed point of bp_impulse. A single spring's impulse stays below 2^51.
#define BP_IMPULSE_ONE 0x1p19F

// What springs do to one ball, per unit of its mass. The parts are signed, but stored unsigned so that sums may wrap.
typedef struct bp_impulse {
    uint64_t parts[BP_IMPULSE_PARTS];
} bp_impulse;

// The constants of a spring, which depend only on the radii and masses of its two balls.
typedef struct bp_spring_pair {
    float smaller_radius;
    float first_weight, second_weight; // convert the parts of a bp_spring_effect to each ball's bp_impulse
    float mass;                        // the reduced mass
} bp_spring_pair;

// The relative position of a spring's two balls, in floats.
typedef struct bp_spring_geometry {
    float normal_x, normal_y; // the unit vector from the first ball to the second
    float distance, overlap, radius_sum;
    float inverse_smaller_radius;
} bp_spring_geometry;

// What a spring does in one substep.
typedef struct bp_spring_effect {
    float parts[BP_IMPULSE_PARTS]; // the kick and the shift, in position units, before each ball's weight
    float sums[BP_SPRING_SUMS];    // its terms of BP_SUM_SPRING_VIRIAL, BP_SUM_SPRING_WORK and BP_SUM_SPRING_ENERGY
} bp_spring_effect;

static inline void bp_impulse_add(bp_impulse *sum, bp_impulse term)
{
    for (int part = 0; part < BP_IMPULSE_PARTS; part++)
        sum->parts[part] += term.parts[part];
}

// Adding this to a double below 2^51 rounds it to an integer, which is left in the low bits. Unlike llrint, that
// vectorises.
#define BP_IMPULSE_ROUNDER 0x1.8p52

// Returns one ball's impulse, from the parts of a bp_spring_effect and that ball's weight.
static inline bp_impulse bp_impulse_of(const float *parts, double weight)
{
    bp_impulse impulse;
    for (int part = 0; part < BP_IMPULSE_PARTS; part++)
        impulse.parts[part] =
            bp_double_to_bits(parts[part] * weight + BP_IMPULSE_ROUNDER) - bp_double_to_bits(BP_IMPULSE_ROUNDER);
    return impulse;
}

// Returns the factor by which a spring's stiffness rises at this depth, in radii of its smaller ball.
static inline float bp_spring_hardening(float depth)
{
    float ratio = depth * (1 / BP_SPRING_HARDENING_DEPTH);
    return ratio > 1 ? ratio * ratio * ratio : 1;
}

// In `radii` and `masses`, x is the first ball's and y the second's. `scale` converts a radius to position units.
//
// A large ball among small ones has far more than six springs, which would be unstable. So each ball's mass is split
// among the neighbours that could surround it: the reduced mass is that of 2 m1 r2 / (r1 + r2) and 2 m2 r1 / (r1 + r2).
// Each weight is the reduced mass divided by the ball's true mass, so momentum is conserved.
static inline bp_spring_pair bp_spring_pair_of(bp_vector radii, bp_vector masses, double scale)
{
    double factor = 2 * (radii.x * radii.y) / ((radii.x + radii.y) * (masses.x * radii.y + masses.y * radii.x));
    return (bp_spring_pair){(float)((radii.x < radii.y ? radii.x : radii.y) * scale),
                            (float)(-factor * masses.y * BP_IMPULSE_ONE), (float)(factor * masses.x * BP_IMPULSE_ONE),
                            (float)(factor * (masses.x * masses.y))};
}

// `depth` is the overlap in radii of the smaller ball, from bp_collision_depth.
static inline bp_spring_geometry bp_spring_geometry_of(bp_gap gap, float depth, float smaller_radius)
{
    float distance = sqrtf((float)bp_dot(gap.delta, gap.delta));
    float inverse = 1 / (distance * smaller_radius); // one division gives both inverses
    return (bp_spring_geometry){(float)gap.delta.x * (inverse * smaller_radius),
                                (float)gap.delta.y * (inverse * smaller_radius),
                                distance,
                                depth * smaller_radius,
                                (float)gap.radius_sum,
                                inverse * distance};
}

// Applies the force law to one spring. `mass` is the reduced mass, and (vx, vy) is the second ball's velocity minus the
// first's. There are no branches, so that it vectorises. Floats are enough, because the damper removes far more energy
// than their rounding adds.
static inline bp_spring_effect bp_spring_compute(const bp_substep *substep, bp_spring_geometry geometry, float mass,
                                                 float vx, float vy)
{
    // `closing` is u h / 2. It is clamped to keep the impulse within its fixed-point range.
    float limit = geometry.radius_sum / 2;
    float closing = (vx * geometry.normal_x + vy * geometry.normal_y) * (substep->float_duration * -0.5F);
    closing = closing < limit ? closing : limit;
    closing = closing > -limit ? closing : -limit;
    float compression = geometry.overlap - closing; // halfway through the substep
    compression = compression > 0 ? compression : 0;

    float max_gain =
        substep->spring_gain > BP_SPRING_MAX_HARDENED_GAIN ? substep->spring_gain : BP_SPRING_MAX_HARDENED_GAIN;
    float gain = substep->spring_gain * bp_spring_hardening(compression * geometry.inverse_smaller_radius);
    float elastic = (gain < max_gain ? gain : max_gain) * compression;
    float kick = elastic * (1 - substep->shift_fraction) + closing * (BP_SPRING_STABILITY_LIMIT - max_gain);
    kick = kick > 0 ? kick : 0; // a spring never pulls
    float shift = elastic * substep->shift_fraction;
    float force = elastic * (1 / BP_SPRING_SUM_UNIT);
    return (bp_spring_effect){
        {geometry.normal_x * kick, geometry.normal_y * kick, geometry.normal_x * shift, geometry.normal_y * shift},
        {kick * (1 / BP_SPRING_SUM_UNIT) * geometry.distance * mass, force * closing * mass,
         force * compression * mass}};
}

// Returns whether an overlap can be a spring: it is shallow enough, and the centres differ, so that it has a direction.
static inline bool bp_spring_is_possible(const bp_substep *substep, bp_gap gap, float depth)
{
    return (depth <= substep->max_spring_depth) & ((float)bp_dot(gap.delta, gap.delta) > 0);
}

// Returns whether an overlap is a spring. The words are the two balls' contact histories, from bp_touch_after_contact.
static inline bool bp_spring_exists(const bp_substep *substep, bp_gap gap, float depth, uint32_t first_word,
                                    uint32_t second_word)
{
    bool first = bp_touch_is_bedded(substep->stamp, first_word);
    bool second = bp_touch_is_bedded(substep->stamp, second_word);
    return first & second & bp_spring_is_possible(substep, gap, depth);
}

// Returns whether a pair that was found to overlap is a spring. If so, adds it to the tally, and stores the impulse on
// each ball in impulses[0] and impulses[1].
static inline bool bp_spring_evaluate(const bp_substep *substep, const bp_body *first, const bp_body *second,
                                      bp_impulse *impulses, bp_tally *tally)
{
    if (!substep->has_springs)
        return false;
    bp_gap gap = bp_pair_gap(substep, first, second);
    float depth = bp_collision_depth(gap, first->radius, second->radius, (float)substep->box.scale);
    if (!bp_spring_exists(substep, gap, depth, bp_touch_after_contact(substep, first),
                          bp_touch_after_contact(substep, second)))
        return false;
    bp_spring_pair pair = bp_spring_pair_of((bp_vector){first->radius, second->radius},
                                            (bp_vector){first->mass, second->mass}, substep->box.scale);
    bp_spring_effect effect =
        bp_spring_compute(substep, bp_spring_geometry_of(gap, depth, pair.smaller_radius), pair.mass,
                          second->velocity[0] - first->velocity[0], second->velocity[1] - first->velocity[1]);
    impulses[0] = bp_impulse_of(effect.parts, pair.first_weight);
    impulses[1] = bp_impulse_of(effect.parts, pair.second_weight);
    bp_tally_count(tally, BP_COUNT_SPRINGS, 1);
    bp_tally_count(tally, BP_COUNT_SPRING_DEPTH, (int64_t)(depth * BP_DEPTH_ONE));
    bp_tally_maximum(tally, BP_MAXIMUM_SPRING_DEPTH, depth);
    for (int sum = 0; sum < BP_SPRING_SUMS; sum++)
        bp_tally_sum(tally, (bp_sum)(BP_SUM_SPRING_VIRIAL + sum), effect.sums[sum]);
    return true;
}

// Returns the factor that converts the kick of a bp_impulse to a change of velocity.
static inline float bp_spring_kick_scale(const bp_substep *substep)
{
    return 1 / (BP_IMPULSE_ONE * substep->float_duration);
}

// How far an impulse moves a ball along an axis, in position units. The kick counts half, as if its force had acted
// evenly through the substep, like gravity's. This is a macro so that it also works on vectors of floats.
#define BP_SPRING_DISPLACEMENT(kick, shift) ((kick) * (0.5F / BP_IMPULSE_ONE) + (shift) * (1 / BP_IMPULSE_ONE))

// Applies a ball's summed impulse to its velocity, and updates its contact history. Stores in move[0] and move[1] how
// far the ball must move, but does not move it.
static inline void bp_spring_accelerate(const bp_substep *substep, bp_body *body, bp_impulse impulse, int64_t *move)
{
    body->touched = bp_touch_after_contact(substep, body);
    for (int axis = 0; axis < 2; axis++) {
        float kick = (float)(int64_t)impulse.parts[BP_KICK_X + axis];
        body->velocity[axis] += kick * bp_spring_kick_scale(substep);
        move[axis] = llrintf(BP_SPRING_DISPLACEMENT(kick, (float)(int64_t)impulse.parts[BP_SHIFT_X + axis]));
    }
}

// Applies a ball's summed impulse, and moves the ball. Call it for every ball that has a spring, even if the sum is
// zero, because it also keeps the ball bedded.
static inline void bp_spring_apply(const bp_substep *substep, bp_body *body, bp_impulse impulse, bp_tally *tally)
{
    int64_t move[2];
    bp_spring_accelerate(substep, body, impulse, move);
    bp_move_ball(substep, body, move[0], move[1], BP_MOVE_SPRINGS, tally);
    bp_tally_maximum(tally, BP_MAXIMUM_CONTACT_SPEED_SQUARED, bp_body_speed_squared(body));
}

#endif
