// What the user's tools do to one world: tools.c acts on the balls, and wall_tools.c on the walls.
//
// The engine divides a step into substeps, and the faster the fastest ball is, the more substeps it needs. So that the
// window stays responsive, the speeds that the pointer gives are capped by a `speed limit`, which is lower the more
// balls there are.
//
// The errors of these functions are MEMORY and those of the library's calls on balls and walls.
#ifndef BP_VIEWER_TOOLS_H
#define BP_VIEWER_TOOLS_H

#include "ballpit.h"
#include "render/camera.h"

// One use of a tool. The brush is the circle round the pointer in which a tool acts. Lengths and velocities are those
// of the world, not pixels, and positions are measured from the box's lower left corner.
typedef struct bp_stroke {
    bp_point position, velocity; // the pointer's
    double radius;               // the brush's
    uint64_t ball;               // the id of the ball that is held or edited
    uint32_t wall;               // the id of the wall that is held or edited
    bp_point travel;             // how far the pointer has moved since the last use; a brush acts along that whole path
    bool straight;               // draw a wall as one straight line
} bp_stroke;

// The numbers that the user can type into the inspector. Arrays are indexed by this enum, so the order matters.
typedef enum bp_property {
    // A ball's.
    BP_PROPERTY_X,
    BP_PROPERTY_Y,
    BP_PROPERTY_VX,
    BP_PROPERTY_VY,
    BP_PROPERTY_RADIUS,
    BP_PROPERTY_MASS,
    // A wall's. An obstacle has all of these, and a side of the box has only the last two.
    BP_PROPERTY_WALL_VX,
    BP_PROPERTY_WALL_VY,
    BP_PROPERTY_SHAKE_X,
    BP_PROPERTY_SHAKE_Y,
    BP_PROPERTY_SHAKE_PERIOD,
    BP_PROPERTY_WALL_RESTITUTION,
    BP_PROPERTY_WALL_TEMPERATURE
} bp_property;

// Returns the velocity, scaled down if need be to `fraction` of the speed limit.
bp_point bp_tools_limit_speed(const bp_world *world, bp_point velocity, double fraction);

// Moves a position so that a ball of this radius fits in the box, and returns it in the world's coordinates, whose
// origin need not be the box's corner.
bp_point bp_tools_clamp_to_box(const bp_world *world, bp_point position, double radius);

// Returns a velocity of this speed. Consecutive serial numbers give directions that spread evenly round the circle.
bp_point bp_tools_heading(uint64_t serial, double speed);

// ---- Balls ----------------------------------------------------------------------------------------------------------

// Sets the velocity of the stroke's ball so that the next step carries it towards the pointer, pushing others aside.
bp_status bp_tools_drag_ball(bp_world *world, const bp_stroke *stroke);

// Puts the stroke's ball at the pointer. The ball gets the pointer's velocity if it is `thrown`, or else keeps its own.
bp_status bp_tools_move_ball(bp_world *world, const bp_stroke *stroke, bool thrown);

// Gives the stroke's ball the stroke's velocity, up to the speed limit.
bp_status bp_tools_set_velocity(bp_world *world, const bp_stroke *stroke);

bp_status bp_tools_set_property(bp_world *world, uint64_t id, bp_property property, double value);

// Brings the mean velocity of the balls under the brush nearer to the pointer's, and leaves them their random motion.
bp_status bp_tools_stir(bp_world *world, const bp_stroke *stroke);

// Drives the balls under the brush outwards, at up to the magnitude of the stroke's velocity.
bp_status bp_tools_push(bp_world *world, const bp_stroke *stroke);

// Removes the balls under the brush.
bp_status bp_tools_erase(bp_world *world, const bp_stroke *stroke);

// Adds a ball at the pointer, even on top of others. It is a copy of an existing ball, which `serial` selects, so pass
// another serial each time. With `own_type` the ball gets a new type, and therefore its own colour.
bp_status bp_tools_spawn(bp_world *world, const bp_stroke *stroke, uint64_t serial, bool own_type);

// Pours a batch of such copies into free positions under the brush. Call it once for each picture. The new balls all
// move in about the same direction, so that they leave space for the next batch.
bp_status bp_tools_pour(bp_world *world, const bp_stroke *stroke, uint64_t serial);

// Multiplies the kinetic energy of every ball by `factor`. Heating a world at rest first gives its balls a small speed.
bp_status bp_tools_heat(bp_world *world, double factor);

// Scales every velocity so that the balls no heavier than `max_mass` have this temperature. A `max_mass` of 0 means
// that all the balls count.
bp_status bp_tools_set_temperature(bp_world *world, double max_mass, double temperature);

// ---- Walls ----------------------------------------------------------------------------------------------------------

enum { BP_SKETCH_LINES = 256 }; // a longer drawing continues as another wall

// The wall that is being drawn. Set `count` to 0 to begin a new one.
typedef struct bp_sketch {
    uint32_t wall; // its id in the world
    size_t count;
    bp_line lines[BP_SKETCH_LINES];
} bp_sketch;

// The wall that is being dragged. Start with {0}.
typedef struct bp_wall_drag {
    bool active;
    bool released;         // the button is up, so the drag ends when the wall reaches its goal
    bp_wall original;      // the wall when it was grabbed, with the motion that it gets back afterwards
    bp_point anchor, goal; // the point at which it was grabbed, and where that point is to go
} bp_wall_drag;

// Extends the sketch to the pointer, as a wall as thick as the brush. A new sketch begins as a line of no length, which
// is a round peg. A straight stroke stretches the last line, and never adds another.
bp_status bp_wall_tools_draw(bp_world *world, bp_sketch *sketch, const bp_stroke *stroke);

// Begins to drag the stroke's wall.
bp_status bp_wall_tools_grab(bp_world *world, bp_wall_drag *drag, const bp_stroke *stroke);

// Sets the dragged wall's velocity so that the next step carries it towards its goal, pushing the balls. With
// `at_once`, it puts the wall there. It does nothing if the drag is not active.
bp_status bp_wall_tools_drag(bp_world *world, bp_wall_drag *drag, bool at_once);

// Ends an active drag: the wall stays where it is, and gets its original motion back.
bp_status bp_wall_tools_release(bp_world *world, bp_wall_drag *drag);

// Removes the obstacles' lines that the brush touches. A wall that shakes is removed whole.
bp_status bp_wall_tools_erase(bp_world *world, const bp_stroke *stroke);

// Sets a wall's property. A wall that is made to shake gets `default_period` if it has no period yet.
bp_status bp_wall_tools_set_property(bp_world *world, uint32_t id, bp_property property, double value,
                                     double default_period);

#endif
