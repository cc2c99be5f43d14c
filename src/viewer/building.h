// What the pointer does to the obstacles of a world: it draws, drags and erases them. Places are measured from the
// box's corner. Errors, of all: those of the library's calls on walls.
#ifndef BP_VIEWER_BUILDING_H
#define BP_VIEWER_BUILDING_H

#include "viewer/tools.h"

enum { BP_SKETCH_LINES = 256 };

// The wall that is being drawn. Start one as {0}.
typedef struct bp_sketch {
    uint32_t wall;
    size_t count;
    bp_line lines[BP_SKETCH_LINES];
} bp_sketch;

// The wall that is being dragged. Start one as {0}.
typedef struct bp_wall_drag {
    bool active, released; // once released, it goes on to its goal
    bp_wall own;           // as it was, with the motion that it gets back
    bp_point grasp, goal;  // where it was taken hold of, and where that point is to go
} bp_wall_drag;

// Leads the sketch on to the stroke's place. An empty sketch begins with a peg, as thick as the stroke's reach is wide.
// A straight stroke stretches the last line in place of adding another.
bp_status bp_building_draw(bp_world *world, bp_sketch *sketch, const bp_stroke *stroke);

// Takes hold of the stroke's wall.
bp_status bp_building_grasp(bp_world *world, bp_wall_drag *drag, const bp_stroke *stroke);

// Aims the wall so that the next step carries it towards its goal, shoving the balls; or `at_once`, puts it there.
bp_status bp_building_lead(bp_world *world, bp_wall_drag *drag, bool at_once);

// Leaves the wall where it has got to, with its own motion.
bp_status bp_building_let_go(bp_world *world, bp_wall_drag *drag);

// Removes the lines within reach. A wall that shakes goes whole.
bp_status bp_building_erase(bp_world *world, const bp_stroke *stroke);

#endif
