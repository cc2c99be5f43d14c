// What the pointer does to the balls of a world. Speeds that it gives are limited to what the engine can step through
// at a lively rate, since substeps multiply with the fastest ball: the more balls, the gentler the pointer.
#ifndef BP_VIEWER_TOOLS_H
#define BP_VIEWER_TOOLS_H

#include "ballpit.h"
#include "render/camera.h"

// In the world's own units, with the place measured from the box's corner.
typedef struct bp_stroke {
    bp_point place, velocity;
    double reach;
    uint64_t ball;  // the one that it holds
    uint32_t wall;  // likewise
    bp_point sweep; // how far the pointer has come since the stroke last acted: it acts on all that way
    bool straight;  // a wall is drawn as one straight line
} bp_stroke;

// `share` of the pointer's top speed, or less.
bp_point bp_tools_limit(const bp_world *world, bp_point velocity, double share);

// The pointer's place in the world's coordinates, kept a radius clear of the box's walls.
bp_point bp_tools_place_for(const bp_world *world, bp_point place, double radius);

// From one place to another, the short way round.
bp_point bp_tools_offset(const bp_world *world, bp_point from, bp_point to);

// Any run of consecutive serials spreads evenly between 0 and 1, and these headings evenly round the circle.
double bp_tools_spread(uint64_t serial);
bp_point bp_tools_heading(uint64_t serial, double speed);

// Errors, of the rest: those of reading, writing and removing balls.

// Aims the held ball so that the next step carries it to the pointer, shouldering others aside.
bp_status bp_tools_lead(bp_world *world, const bp_stroke *stroke);

// Puts the held ball where the pointer is. If it is `thrown` it moves as the pointer does, and if not, as it did.
bp_status bp_tools_place(bp_world *world, const bp_stroke *stroke, bool thrown);

// Makes the balls within reach flow with the pointer, and leaves them their heat.
bp_status bp_tools_stir(bp_world *world, const bp_stroke *stroke);

// Drives the balls within reach away from the pointer, at the size of its velocity.
bp_status bp_tools_push(bp_world *world, const bp_stroke *stroke);

// Removes the balls within reach.
bp_status bp_tools_erase(bp_world *world, const bp_stroke *stroke);

// Multiplies the kinetic energy of all balls. Heating a world at rest sets it gently going.
bp_status bp_tools_heat(bp_world *world, double factor);

// Heats or cools all balls, so that those no heavier than `heaviest` have this temperature. 0 stands for any mass.
bp_status bp_tools_set_temperature(bp_world *world, double heaviest, double temperature);

#endif
