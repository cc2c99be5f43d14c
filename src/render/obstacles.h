// The walls as a picture or a pointer needs them: the lines near a rectangle, each where it is now and once for each
// image of a periodic box. Places are measured from the box's corner.
#ifndef BP_RENDER_OBSTACLES_H
#define BP_RENDER_OBSTACLES_H

#include "ballpit.h"
#include "render/camera.h"

typedef struct bp_obstacle_line {
    bp_point from, to;
    bp_point travel; // in the last step
    double half_thickness, temperature;
    uint32_t wall, index; // the wall's id, and which of its lines this is
} bp_obstacle_line;

// Start one as {0}. Its memory is kept from one use to the next.
typedef struct bp_obstacles {
    bp_obstacle_line *lines; // in order of wall
    size_t count, capacity;
    double side_temperatures[4]; // by the ids of the box's sides
} bp_obstacles;

// Errors: MEMORY.
bp_status bp_obstacles_find(bp_obstacles *obstacles, const bp_world *world, bp_point low, bp_point high);

// From a place to a line's surface; negative inside it.
double bp_obstacles_gap(const bp_obstacle_line *line, bp_point place);

// The nearest line within `reach` of a place, or NULL.
const bp_obstacle_line *bp_obstacles_pick(const bp_obstacles *obstacles, bp_point place, double reach);

#endif
