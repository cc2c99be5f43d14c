// The parameters of one substep, which are all that "the rules" (the physics in this folder) know about the world.
// step.c fills them in.
//
// A step is divided into substeps of length h, and each substep has four parts:
//   1. Every ball flies for h, and bounces off any wall on the way (flight.h, move.c).
//   2. The contacts, which are the pairs that now overlap, are found (pair.h).
//   3. The contacts between balls that rest on each other act as springs, all at once (spring.h).
//   4. The other contacts, the impacts, are resolved one at a time (pair.c, contact_order.h).
//
// The rules measure length in position units, the fixed-point grid of state/box.h, but leave velocities as the caller
// gave them. For velocity times time to come out in position units, they use "scaled time": world time multiplied by
// box.scale. An acceleration in scaled time is the world's divided by box.scale. The depth of an overlap is usually
// given in "smaller radii": as a multiple of the radius of the smaller of its two balls. The rules report what happened
// by adding to a tally (tally_interface.h).
#ifndef BP_ENGINE_RULES_SUBSTEP_H
#define BP_ENGINE_RULES_SUBSTEP_H

#include "engine/rules/lines.h"
#include "engine/state/body.h"

typedef struct bp_substep {
    // Constant through a step. Most come from bp_physics.
    bp_box box;
    double gravity[2]; // in scaled time
    double restitution, wall_restitution, nudge;
    double depth_threshold; // in smaller radii; overlaps no deeper than this are not tallied; 0 during a step
    uint64_t seed;
    float wall_scale;  // converts a radius to the ball's distance from a wall, in position units
    bp_flag colliding; // the mode is not BP_MODE_NONE
    bp_flag swapping;  // the mode is BP_MODE_SWAP
    bp_flag rewinding; // the separation is BP_SEPARATION_REWIND
    bp_flag has_gravity;
    bp_flag tracks_touches, has_lifespan; // whether a body's `touched` and `bounces` are kept up to date
    bp_flag lossy;                        // a restitution is below 1; if not, `touched` is kept only for the viewer
    bp_flag recording;                    // each collision adds an event to the tally
    bp_flag auditing;                     // each collision adds its errors of momentum to the tally
    bp_flag lists_overlaps;               // each overlap adds an event to the tally; never during a step
    bp_flag has_springs;                  // contacts between bedded (long-resting) balls are springs: see touch.h
    float max_spring_depth;               // in smaller radii; a deeper contact is an impact

    // Set for each substep.
    uint64_t salt;               // a hash of the substep's number, which varies tie-breaks and random draws
    double duration;             // h, in scaled time
    double end_time;             // in world time
    double max_rewind;           // how far back a collision may be placed, in scaled time
    bp_lines lines;              // the walls
    bp_flag keeps_wall_totals;   // impulses on walls are tallied
    double max_flight;           // in position units: a flight is cut off this far along an axis; may be infinite
    float spring_gain;           // the springs' stiffness times h^2 (spring.h)
    float shift_fraction;        // the fraction of a spring's force that changes position but not velocity
    bp_flag depenetrating;       // overlaps are pushed apart even if lifting a ball creates energy
    float resting_speed_squared; // faster balls are counted as moving; negative turns the counting off
    float max_bedding_depth;     // in smaller radii; a deeper impact delays bedding (bp_touch_delay_bedding)
    float hop_speed_squared;     // slower balls keep their contact history for longer (bp_touch_update)
    uint32_t stamp;              // the low bits of the substep's number

    // For flight, which is computed in floats so that it vectorises (flight.h).
    float float_duration;
    float dither;                // in (-1/2, 1/2); added to a move before it is rounded
    float kick[2], half_kick[2]; // the velocity that gravity adds in the substep, g h, and half of it
    float kick_dither[2];        // dither * FLT_EPSILON, or 0 along an axis without gravity
} bp_substep;

static inline bool bp_substep_has_obstacles(const bp_substep *substep)
{
    return substep->lines.cells[0] != 0;
}

static inline bp_vector bp_substep_gravity(const bp_substep *substep)
{
    return (bp_vector){substep->gravity[0], substep->gravity[1]};
}

static inline bp_vector bp_velocity_of(const bp_body *body)
{
    return (bp_vector){body->velocity[0], body->velocity[1]};
}

#endif
