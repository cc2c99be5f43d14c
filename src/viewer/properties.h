// The numbers of one ball or one wall that the inspector shows, and that the user may type over.
#ifndef BP_VIEWER_PROPERTIES_H
#define BP_VIEWER_PROPERTIES_H

#include "viewer/tools.h"

typedef enum bp_property {
    BP_PROPERTY_X,
    BP_PROPERTY_Y,
    BP_PROPERTY_VX,
    BP_PROPERTY_VY,
    BP_PROPERTY_RADIUS,
    BP_PROPERTY_MASS,
    BP_PROPERTY_WALL_VX, // this and the rest are a wall's
    BP_PROPERTY_WALL_VY,
    BP_PROPERTY_SHAKE_X,
    BP_PROPERTY_SHAKE_Y,
    BP_PROPERTY_SHAKE_PERIOD,
    BP_PROPERTY_WALL_RESTITUTION, // this and the next are all that a side of the box has
    BP_PROPERTY_WALL_TEMPERATURE
} bp_property;

// Errors, of all: NOT_FOUND, and those of writing a ball or a wall, which say what the range is.

bp_status bp_properties_set_ball(bp_world *world, uint64_t id, bp_property property, double value);

// No faster than the pointer may make a ball.
bp_status bp_properties_set_velocity(bp_world *world, uint64_t id, bp_point velocity);

// A wall that starts to shake gets `usual_period`, unless it has a period.
bp_status bp_properties_set_wall(bp_world *world, uint32_t id, bp_property property, double value, double usual_period);

#endif
