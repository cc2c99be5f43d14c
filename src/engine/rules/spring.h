// Lasting contacts. Impacts cannot hold a pile still: each ball would fall a little in every substep, and be knocked
// back. So a shallow contact between two bedded balls is a damped spring instead.
//
// All springs are worked out from the balls as they were found, and their loads are summed in whole numbers. They
// therefore need no order. Each loaded ball is then moved once, and only after that are the impacts resolved.
#ifndef BP_ENGINE_RULES_SPRING_H
#define BP_ENGINE_RULES_SPRING_H

#include "base/exact_sum.h"
#include "engine/rules/pair.h"
#include "engine/rules/touch.h"
#include "engine/rules/walls.h"

// A spring's firmness is the share of its depth that it undoes in a substep, and its damper takes a share of the
// closing speed. Six neighbours that push at once are stable while the first and twice the second come to under 4/3. So
// a spring hardens only up to the firmness that leaves a damper of a half.
#define BP_SPRING_STABLE 1.3F
#define BP_SPRING_FIRMEST (BP_SPRING_STABLE - 1)

// A deeper contact was not pressed so far, but put there, and is parted as an impact
// (a_lossy_heap_parts_gently).
#define BP_SPRING_DEEPEST 0.4F

#define BP_LOAD_ONE 0x1p19F // parts of a unit. No one spring's load reaches 2^51 of them

// The terms of the springs' sums count in this unit, so that floats can hold them for any mass.
#define BP_SPRING_SUM_UNIT 0x1p34F

// The parts of a load. The kick is a change of velocity times the span, and the shift a change of position alone.
enum { BP_KICK_X, BP_KICK_Y, BP_SHIFT_X, BP_SHIFT_Y, BP_LOAD_PARTS };

// What springs do to one ball, in parts of a unit. Sums of these wrap.
typedef struct bp_impulse {
    uint64_t parts[BP_LOAD_PARTS];
} bp_impulse;

// All that a spring needs to know of the radii and masses of its two balls.
typedef struct bp_spring_pair {
    float smaller;                   // radius, in units
    float first_share, second_share; // the load on each ball for a push of one unit
    float mass;                      // the reduced mass
} bp_spring_pair;

// What a spring does in one substep.
typedef struct bp_spring {
    float parts[BP_LOAD_PARTS]; // in units, to be multiplied by each ball's share
    float sums[BP_SPRING_SUMS]; // its terms of BP_SUM_SPRING_VIRIAL and those after it
} bp_spring;

// How many times as stiff as usual a spring of this depth is.
static inline float bp_spring_hardening(float depth)
{
    float ratio = depth * (1 / BP_SPRING_KNEE);
    return ratio > 1 ? ratio * ratio * ratio : 1;
}

// Radii and masses are the first ball's and the second's. Each ball's mass is shared among as many such neighbours as
// could surround it, or a large ball among small ones would be unstable.
static inline bp_spring_pair bp_spring_pair_of(bp_vector radii, bp_vector masses, double scale)
{
    double share = 2 * (radii.x * radii.y) / ((radii.x + radii.y) * (masses.x * radii.y + masses.y * radii.x));
    return (bp_spring_pair){(float)((radii.x < radii.y ? radii.x : radii.y) * scale),
                            (float)(-share * masses.y * BP_LOAD_ONE), (float)(share * masses.x * BP_LOAD_ONE),
                            (float)(share * (masses.x * masses.y))};
}

// How an overlapping pair stands, in floats.
typedef struct bp_spring_axis {
    float normal_x, normal_y;
    float distance, overlap, reach; // in units
    float inverse_smaller;
} bp_spring_axis;

// `depth` is bp_collision_depth.
static inline bp_spring_axis bp_spring_axis_of(bp_gap gap, float depth, float smaller)
{
    float distance = sqrtf((float)bp_dot(gap.apart, gap.apart));
    float inverse = 1 / (distance * smaller); // one division serves for two
    return (bp_spring_axis){(float)gap.apart.x * (inverse * smaller),
                            (float)gap.apart.y * (inverse * smaller),
                            distance,
                            depth * smaller,
                            (float)gap.reach,
                            inverse * distance};
}

// The arithmetic, without a branch. It is in floats, since a spring loses far more energy than they do. The velocity is
// the second ball's less the first's. The share of the force that the controller holds back moves the balls apart at no
// change of speed.
static inline bp_spring bp_spring_work_out(const bp_substep *substep, bp_spring_axis axis, float mass, float vx,
                                           float vy)
{
    float most = axis.reach / 2; // which keeps a load in range
    float closing = (vx * axis.normal_x + vy * axis.normal_y) * (substep->stride * -0.5F); // in half a substep
    closing = closing < most ? closing : most;
    closing = closing > -most ? closing : -most;
    float sunk = axis.overlap - closing; // as it was halfway through the substep
    sunk = sunk > 0 ? sunk : 0;
    float firmest = substep->stiffness > BP_SPRING_FIRMEST ? substep->stiffness : BP_SPRING_FIRMEST;
    float firmness = substep->stiffness * bp_spring_hardening(sunk * axis.inverse_smaller);
    float elastic = (firmness < firmest ? firmness : firmest) * sunk;
    float push = elastic * (1 - substep->ease) + closing * (BP_SPRING_STABLE - firmest);
    push = push > 0 ? push : 0; // it never pulls
    float shift = elastic * substep->ease;
    float force = elastic * (1 / BP_SPRING_SUM_UNIT);
    return (bp_spring){
        {axis.normal_x * push, axis.normal_y * push, axis.normal_x * shift, axis.normal_y * shift},
        {push * (1 / BP_SPRING_SUM_UNIT) * axis.distance * mass, force * closing * mass, force * sunk * mass}};
}

// Whether two bedded balls that overlap have a spring. Two on one point have no direction to part in.
static inline bool bp_spring_suits(const bp_substep *substep, bp_gap gap, float depth)
{
    return (depth <= substep->deepest_spring) & ((float)bp_dot(gap.apart, gap.apart) > 0);
}

// The words are bp_touch_of.
static inline bool bp_spring_holds(const bp_substep *substep, bp_gap gap, float depth, uint32_t first_word,
                                   uint32_t second_word)
{
    bool first = bp_touch_is_bedded(substep->stamp, first_word);
    bool second = bp_touch_is_bedded(substep->stamp, second_word);
    return first & second & bp_spring_suits(substep, gap, depth);
}

static inline void bp_impulse_add(bp_impulse *load, bp_impulse more)
{
    for (int part = 0; part < BP_LOAD_PARTS; part++)
        load->parts[part] += more.parts[part];
}

// Adding this rounds a number to a whole one, and leaves it in the low bits. Unlike llrint, that vectorises.
#define BP_LOAD_ROUNDER 0x1.8p52

static inline bp_impulse bp_load_of(const float *parts, double share)
{
    bp_impulse load;
    for (int part = 0; part < BP_LOAD_PARTS; part++)
        load.parts[part] =
            bp_exact_sum_bits(parts[part] * share + BP_LOAD_ROUNDER) - bp_exact_sum_bits(BP_LOAD_ROUNDER);
    return load;
}

static inline void bp_spring_note(bp_tally *tally, const bp_spring *spring, float depth)
{
    bp_tally_count(tally, BP_COUNT_SPRINGS, 1);
    bp_tally_count(tally, BP_COUNT_SPRING_DEPTH, (int64_t)(depth * BP_DEPTH_ONE));
    bp_tally_maximum(tally, BP_MAXIMUM_SPRING_DEPTH, depth);
    for (int sum = 0; sum < BP_SPRING_SUMS; sum++)
        bp_tally_sum(tally, (bp_sum)(BP_SUM_SPRING_VIRIAL + sum), spring->sums[sum]);
}

// Whether a pair that was found to overlap is a spring. If so it is tallied, and `loads` gets the load on each ball.
static inline bool bp_spring_press(const bp_substep *substep, const bp_body *first, const bp_body *second,
                                   bp_impulse *loads, bp_tally *tally)
{
    if (!substep->bedding)
        return false;
    bp_gap gap = bp_pair_gap(substep, first, second);
    float depth = bp_collision_depth(gap, first->radius, second->radius, (float)substep->box.scale);
    if (!bp_spring_holds(substep, gap, depth, bp_touch_of(substep, first), bp_touch_of(substep, second)))
        return false;
    bp_spring_pair pair = bp_spring_pair_of((bp_vector){first->radius, second->radius},
                                            (bp_vector){first->mass, second->mass}, substep->box.scale);
    bp_spring spring =
        bp_spring_work_out(substep, bp_spring_axis_of(gap, depth, pair.smaller), pair.mass,
                           second->velocity[0] - first->velocity[0], second->velocity[1] - first->velocity[1]);
    loads[0] = bp_load_of(spring.parts, pair.first_share);
    loads[1] = bp_load_of(spring.parts, pair.second_share);
    bp_spring_note(tally, &spring, depth);
    return true;
}

// From a load's kick to a change of velocity.
static inline float bp_spring_kick_scale(const bp_substep *substep)
{
    return 1 / (BP_LOAD_ONE * substep->stride);
}

// How many units a load moves a ball along an axis, for floats or vectors of them. It is as if the force had acted
// evenly through the substep, which is how gravity did.
#define BP_SPRING_SHIFT(kick, shift) ((kick) * (0.5F / BP_LOAD_ONE) + (shift) * (1 / BP_LOAD_ONE))

// Changes all of a loaded ball but its position, and gives the units that it is to move along each axis.
static inline void bp_spring_accelerate(const bp_substep *substep, bp_body *body, bp_impulse load, int64_t *moves)
{
    body->touched = bp_touch_of(substep, body);
    for (int axis = 0; axis < 2; axis++) {
        float kick = (float)(int64_t)load.parts[BP_KICK_X + axis];
        body->velocity[axis] += kick * bp_spring_kick_scale(substep);
        moves[axis] = llrintf(BP_SPRING_SHIFT(kick, (float)(int64_t)load.parts[BP_SHIFT_X + axis]));
    }
}

// For every ball that has a spring, even if its load comes to nothing.
static inline void bp_spring_apply(const bp_substep *substep, bp_body *body, bp_impulse load, bp_tally *tally)
{
    int64_t moves[2];
    bp_spring_accelerate(substep, body, load, moves);
    bp_walls_move(substep, body, moves[0], moves[1], BP_MOVE_SPRINGS, tally);
    bp_tally_maximum(tally, BP_MAXIMUM_RESOLVED, bp_body_speed_squared(body));
}

#endif
