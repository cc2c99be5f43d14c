// Lists the line segments of the obstacles near a rectangle, for drawing them and for finding the one under the
// pointer. In a periodic box, a line is listed once for each of its periodic images near the rectangle. Positions are
// measured from the box's corner.
#ifndef BP_RENDER_OBSTACLES_H
#define BP_RENDER_OBSTACLES_H

#include "ballpit.h"
#include "render/camera.h"

typedef struct bp_obstacle_line {
    bp_point from, to;
    bp_point travel; // how far the line moved in the last step
    double half_thickness, temperature;
    uint32_t wall, index; // the wall's id, and which of that wall's lines this is
} bp_obstacle_line;

// Initialise to {0}, and free `lines` afterwards. Each search reuses the memory.
typedef struct bp_obstacles {
    bp_obstacle_line *lines; // the lines of one wall are adjacent
    size_t count, capacity;
    double side_temperatures[4]; // of the box's sides, indexed by wall id
} bp_obstacles;

// Replaces the list with the lines near the rectangle from `low` to `high`. Errors: MEMORY.
bp_status bp_obstacles_find(bp_obstacles *obstacles, const bp_world *world, bp_point low, bp_point high);

// Returns the distance from a position to a line's surface, which is negative inside the line.
double bp_obstacles_distance(const bp_obstacle_line *line, bp_point position);

// Returns the line nearest to a position, or NULL if none is within `reach`.
const bp_obstacle_line *bp_obstacles_pick(const bp_obstacles *obstacles, bp_point position, double reach);

#endif
