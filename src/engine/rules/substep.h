// What the rules need to know during one substep.
//
// The rules measure length in the box's units but leave velocities as they are stored. Their time is therefore the
// caller's time multiplied by the box's scale, and their acceleration the caller's divided by it.
#ifndef BP_ENGINE_RULES_SUBSTEP_H
#define BP_ENGINE_RULES_SUBSTEP_H

#include "engine/rules/lines.h"
#include "engine/state/body.h"

typedef struct bp_substep {
    // These stay the same through a step.
    bp_box box;
    double gravity[2]; // in the rules' units
    double restitution, wall_restitution, nudge;
    double least_depth; // overlaps no deeper than this many radii are not summed; only a survey sets it
    uint64_t seed;
    float wall_scale; // from a radius to the units that a centre keeps from a wall
    bp_flag colliding, swapping, rewinding, falling;
    bp_flag touching, has_lifespan; // whether BP_COLUMN_TOUCHED and BP_COLUMN_BOUNCES are kept
    bp_flag lossy;                  // bp_physics_is_lossy; otherwise touches are kept only for a viewer
    bp_flag recording, auditing;
    bp_flag listing;      // the overlaps; only a survey sets it
    bp_flag bedding;      // contacts between bedded balls are springs
    float deepest_spring; // over the smaller radius

    uint64_t salt;         // makes the order of contacts differ from substep to substep
    double span;           // h, in the rules' time
    double end;            // the caller's time when the substep ends
    double longest_rewind; // how far back a touch may lie, in the rules' time
    bp_lines lines;
    bp_flag booking;             // the walls keep their totals
    double longest_flight;       // along an axis, in units, if walls could otherwise add to it; or else infinite
    float stiffness;             // of the springs, times h^2: see BP_SPRING_FIRMEST
    float ease;                  // the share of their force that they hold back
    bp_flag parting;             // overlaps are parted even where the balls lack the energy to rise
    float resting_speed_squared; // balls above it are counted as moving, unless it is negative
    float delaying_depth;        // over the smaller radius: see bp_touch_delay
    float hop_squared;           // see bp_touch_hop_squared
    uint32_t stamp;              // the low bits of its number

    // Flight is in floats, so that it vectorises.
    float stride;                // the span
    float dither;                // in (-1/2, 1/2): added before rounding, or slow balls in a huge box would never move
    float kick[2], half_kick[2]; // g h and half of it
    float kick_dither[2];        // the dither, over the leading bit of a speed to which a kick is added
} bp_substep;

#endif
