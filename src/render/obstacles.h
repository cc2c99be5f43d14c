// Lists the obstacles near a rectangle, for drawing them and for finding the one under the pointer. A wall is either
// one of the box's four sides or an obstacle. An obstacle is made of lines: straight segments that have a thickness and
// round ends. In a periodic box, a line is listed once for each of its periodic images near the rectangle. Positions
// are measured from the box's lower left corner.
#ifndef BP_RENDER_OBSTACLES_H
#define BP_RENDER_OBSTACLES_H

#include "ballpit.h"
#include "render/camera.h"

typedef struct bp_obstacle_line {
    bp_point from, to;                  // the ends of its centre line
    bp_point travel;                    // how far the line moved in the last step
    double half_thickness, temperature; // a temperature of 0 means that the obstacle neither heats nor cools balls
    uint32_t wall, index;               // the obstacle's wall id, and which of its lines this is
} bp_obstacle_line;

// Initialise to {0}, and free `lines` afterwards. bp_obstacles_find fills in every member, and reuses the memory.
typedef struct bp_obstacles {
    bp_obstacle_line *lines; // the lines of one obstacle are adjacent
    size_t count, capacity;
    double side_temperatures[4]; // of the box's left, right, bottom and top sides, whose wall ids are 0 to 3
} bp_obstacles;

// Replaces the list with the lines near the rectangle from `low` (lower left) to `high` (upper right), and sets
// `side_temperatures`. Returns BP_ERROR_MEMORY if memory runs out.
bp_status bp_obstacles_find(bp_obstacles *obstacles, const bp_world *world, bp_point low, bp_point high);

// Returns the distance from a position to a line's surface. It is negative if the position is less than
// `half_thickness` from the centre line.
double bp_obstacles_distance(const bp_obstacle_line *line, bp_point position);

// Returns the listed line whose surface is nearest to a position, or NULL if every surface is further away than
// `reach`.
const bp_obstacle_line *bp_obstacles_pick(const bp_obstacles *obstacles, bp_point position, double reach);

#endif
