// Lasting contacts. Impacts cannot hold a pile still: each ball would fall a little in every substep, and be knocked
// back. So a shallow contact between two bedded balls is a damped spring instead.
//
// All springs are worked out from the balls as they were found, and their loads are summed in whole numbers. They
// therefore need no order. Each loaded ball is then moved once, and only after that are the impacts resolved.
#ifndef BP_ENGINE_RULES_SPRING_H
#define BP_ENGINE_RULES_SPRING_H

#include "engine/rules/pair.h"
#include "engine/rules/touch.h"
#include "engine/rules/walls.h"

// The most of its depth that a spring may undo in a substep. With the damper, and six neighbours that push at once, any
// more would be unstable.
#define BP_SPRING_FIRMEST 0.3

// A deeper contact was not pressed so far, but put there, and is parted as an impact
// (a_ball_put_into_a_pile_throws_none_out).
#define BP_SPRING_DEEPEST 0.4F

#define BP_LOAD_ONE 0x1p24 // parts of a unit

// What springs do to one ball. Sums of these wrap.
typedef struct bp_load {
    uint64_t x, y;             // its change of velocity times the span, in parts of a unit
    uint32_t shift_x, shift_y; // a change of position that leaves its velocity alone, in units
} bp_load;

// What a spring does in one substep.
typedef struct bp_spring {
    bp_changes moves, shifts; // the two parts of the loads, yet to be rounded
    double virial, power, energy;
} bp_spring;

// How many times as stiff as usual a spring of this depth is.
static inline double bp_spring_hardening(double depth)
{
    double ratio = depth * (1 / BP_SPRING_KNEE);
    return ratio > 1 ? ratio * ratio * ratio : 1;
}

// The arithmetic, without a branch. Radii and masses are the first ball's and the second's. The share of the force that
// the controller holds back moves the balls apart at no change of speed.
static inline bp_spring bp_spring_work_out(const bp_substep *substep, bp_gap gap, bp_vector relative, bp_vector radii,
                                           bp_vector masses)
{
    double distance = bp_magnitude(gap.apart);
    double smaller = (radii.x < radii.y ? radii.x : radii.y) * substep->box.scale;
    double spread = (radii.x + radii.y) * (masses.x * radii.y + masses.y * radii.x);
    double inverse = 1 / (distance * smaller * spread); // one division serves for three
    bp_vector normal = bp_scaled(gap.apart, inverse * (smaller * spread));
    double closing = -bp_dot(relative, normal) * substep->span;
    double sunk = gap.reach - distance - closing / 2; // as it was halfway through the substep
    sunk = sunk > 0 ? sunk : 0;
    double firmness = substep->stiffness * bp_spring_hardening(sunk * (inverse * (distance * spread)));
    double elastic = BP_SPRING_FIRMEST * (firmness < 1 ? firmness : 1) * sunk;
    double push = elastic * (1 - substep->ease) + closing / 2;
    push = push > 0 ? (push < gap.reach ? push : gap.reach) : 0; // it never pulls, and the bound keeps a load in range
    // The reduced mass, but with each ball's mass shared among as many such neighbours as could surround it.
    double share = 2 * (radii.x * radii.y) * (inverse * (distance * smaller));
    double mass = share * (masses.x * masses.y);
    bp_vector move = bp_scaled(normal, push * share * BP_LOAD_ONE);
    bp_vector shift = bp_scaled(normal, elastic * substep->ease * share);
    return (bp_spring){{bp_scaled(move, -masses.y), bp_scaled(move, masses.x)},
                       {bp_scaled(shift, -masses.y), bp_scaled(shift, masses.x)},
                       push * mass * distance * (1 / substep->span),
                       -elastic * mass * closing,
                       elastic * mass * sunk};
}

// `depth` is bp_collision_depth, and the words are bp_touch_of. Two balls on one point have no direction to part in.
static inline bool bp_spring_holds(const bp_substep *substep, bp_gap gap, float depth, uint32_t first_word,
                                   uint32_t second_word)
{
    bool first = bp_touch_is_bedded(substep->stamp, first_word);
    bool second = bp_touch_is_bedded(substep->stamp, second_word);
    return first & second & (depth <= substep->deepest_spring) & (bp_dot(gap.apart, gap.apart) > 0);
}

static inline void bp_load_add(bp_load *load, bp_load more)
{
    load->x += more.x;
    load->y += more.y;
    load->shift_x += more.shift_x;
    load->shift_y += more.shift_y;
}

// The move must have been rounded.
static inline bp_load bp_load_of_whole(bp_vector move, bp_vector shift)
{
    return (bp_load){(uint64_t)(int64_t)move.x, (uint64_t)(int64_t)move.y, (uint32_t)(int32_t)shift.x,
                     (uint32_t)(int32_t)shift.y};
}

static inline bp_load bp_load_of(bp_vector move, bp_vector shift)
{
    return bp_load_of_whole((bp_vector){rint(move.x), rint(move.y)}, shift);
}

// In units.
static inline bp_vector bp_load_move(bp_load load)
{
    return (bp_vector){(double)(int64_t)load.x / BP_LOAD_ONE, (double)(int64_t)load.y / BP_LOAD_ONE};
}

static inline void bp_spring_note(bp_tally *tally, const bp_spring *spring, float depth)
{
    bp_tally_count(tally, BP_COUNT_SPRINGS, 1);
    bp_tally_count(tally, BP_COUNT_SPRING_DEPTH, (int64_t)(depth * BP_DEPTH_ONE));
    bp_tally_top(tally, BP_TOP_SPRING_DEPTH, depth);
    bp_tally_sum(tally, BP_SUM_VIRIAL, spring->virial);
    bp_tally_sum(tally, BP_SUM_SPRING_POWER, spring->power);
    bp_tally_sum(tally, BP_SUM_SPRING_ENERGY, spring->energy);
}

// Whether a pair that was found to overlap is a spring. If so it is tallied, and `loads` gets the load on each ball.
static inline bool bp_spring_press(const bp_substep *substep, const bp_body *first, const bp_body *second,
                                   bp_load loads[2], bp_tally *tally)
{
    if (!substep->bedding)
        return false;
    bp_gap gap = bp_pair_gap(substep, first, second);
    float depth = bp_collision_depth(gap, first->radius, second->radius, (float)substep->box.scale);
    if (!bp_spring_holds(substep, gap, depth, bp_touch_of(substep, first), bp_touch_of(substep, second)))
        return false;
    bp_spring spring =
        bp_spring_work_out(substep, gap, bp_pair_relative(first, second), (bp_vector){first->radius, second->radius},
                           (bp_vector){first->mass, second->mass});
    loads[0] = bp_load_of(spring.moves.first, spring.shifts.first);
    loads[1] = bp_load_of(spring.moves.second, spring.shifts.second);
    bp_spring_note(tally, &spring, depth);
    return true;
}

// What a load's move along an axis does to a ball's velocity, and to its position. It is as if the force had acted
// evenly through the substep, which is how gravity did.
static inline float bp_spring_kick(float velocity, double move, double span)
{
    return velocity + (float)(move / span);
}

static inline double bp_spring_shift(double move, uint32_t shift)
{
    return move / 2 + (int32_t)shift;
}

// For every ball that has a spring, even if its load comes to nothing.
static inline void bp_spring_apply(const bp_substep *substep, bp_body *body, bp_load load, bp_tally *tally)
{
    bp_vector move = bp_load_move(load);
    body->touched = bp_touch_of(substep, body);
    body->velocity[0] = bp_spring_kick(body->velocity[0], move.x, substep->span);
    body->velocity[1] = bp_spring_kick(body->velocity[1], move.y, substep->span);
    bp_walls_move(substep, body, llrint(bp_spring_shift(move.x, load.shift_x)),
                  llrint(bp_spring_shift(move.y, load.shift_y)), BP_MOVE_SPRINGS, tally);
    bp_tally_top(tally, BP_TOP_RESOLVED, bp_body_speed_squared(body));
}

#endif
