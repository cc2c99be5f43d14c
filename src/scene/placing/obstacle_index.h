// Finds the obstacle that a disc overlaps, for the code that places balls. An obstacle here is one line (straight
// segment) of a wall, at its position at time 0, or one ball from a file, which the scene's other balls must avoid too.
//
// The index is the engine's grid of lines (engine/walls/line_grid.h), used as a spatial hash. The grid covers a square
// tile that repeats over the whole plane, so empty space costs nothing, and the cells can be about as small as the
// balls even in a vast box. Very many long lines make the cells large, because the entries are limited. Placing among
// 100,000 lines that each span the box then takes seconds, as does each step of such a world.
#ifndef BP_SCENE_PLACING_OBSTACLE_INDEX_H
#define BP_SCENE_PLACING_OBSTACLE_INDEX_H

#include "engine/walls/line_grid.h"
#include "scene/placing/region.h"
#include "scene/scene.h"

// Lengths are in the scene's units, and positions are measured from the box's lower left corner.
typedef struct bp_obstacle_index {
    size_t count;
    struct bp_indexed_obstacle *obstacles;
    bp_region *pair_bounds; // entry k is the bounding rectangle of obstacles 2k and 2k + 1
    bp_region bounds;       // the bounding rectangle of all obstacles
    double period[2];       // the box's side along a periodic axis, and 0 between walls
    double cell;            // the side of one cell
    bp_box tile;
    bp_line_grid grid;
    bp_lines view;
} bp_obstacle_index;

typedef struct bp_penetration {
    double depth;              // 0 if the disc is clear of every obstacle
    bp_vector normal;          // the unit vector along which the disc leaves the obstacle soonest
    const bp_scene_wall *wall; // NULL for a ball from a file
} bp_penetration;

// Indexes the obstacles of a scene whose box is set. `radius` is the typical radius of the discs that will be tested;
// it must be positive, and affects only the speed. Every process must call this (base/part.h). Free the index after a
// failure too. Errors: MEMORY, and those of bp_part_sum.
bp_status bp_obstacle_index_make(bp_obstacle_index *index, const bp_scene *scene, double radius);
void bp_obstacle_index_free(bp_obstacle_index *index);

// Returns the deepest overlap of a disc with an obstacle, or with an obstacle's image in a periodic box.
bp_penetration bp_obstacle_index_deepest(const bp_obstacle_index *index, const bp_disc *disc);

// Returns whether there is any such overlap. This is faster, because the search stops at the first.
bool bp_obstacle_index_blocks(const bp_obstacle_index *index, const bp_disc *disc);

#endif
