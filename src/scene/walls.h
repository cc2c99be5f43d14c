// The walls of a scene, as a file or a built-in scene describes them: obstacles, and sides of the box with a
// restitution or a temperature of their own. Like all places in a scene, lines are measured from the box's lower left
// corner.
#ifndef BP_SCENE_WALLS_H
#define BP_SCENE_WALLS_H

#include "scene/group.h"

// The rows of bp_scene_wall_table.
typedef enum bp_scene_wall_key {
    BP_WALL_KEY_LINE,
    BP_WALL_KEY_SIDE,
    BP_WALL_KEY_THICKNESS,
    BP_WALL_KEY_OFFSET,
    BP_WALL_KEY_VELOCITY,
    BP_WALL_KEY_UNTIL,
    BP_WALL_KEY_SHAKE,
    BP_WALL_KEY_PHASE,
    BP_WALL_KEY_RESTITUTION,
    BP_WALL_KEY_TEMPERATURE,
    BP_WALL_KEYS
} bp_scene_wall_key;

typedef struct bp_scene_wall {
    char name[BP_NAME_SIZE];
    uint32_t given;  // a bit for each key that was set from text
    uint64_t source; // the line of the file that it starts on, or 0
    int side;        // BP_WALL_LEFT and so on, if it has no lines
    size_t first_line, line_count;
    double thickness, offset[2], velocity[2], until, shake[3], restitution, temperature; // as in bp_wall
    double phase; // the share of its period that the shake has been through at time 0
} bp_scene_wall;

// All zeros is none.
typedef struct bp_scene_walls {
    bp_scene_wall *list;
    size_t count, capacity;
    bp_line *lines;    // wall after wall
    uint64_t *sources; // of each line
    size_t line_count, line_capacity;
} bp_scene_walls;

extern const bp_option bp_scene_wall_table[BP_WALL_KEYS + 1];

// Starts a wall that says nothing yet. The calls below go on with it. Errors: MEMORY.
bp_status bp_scene_walls_add(bp_scene_walls *walls, const char *name, uint64_t source);

static inline bp_scene_wall *bp_scene_walls_last(const bp_scene_walls *walls)
{
    return &walls->list[walls->count - 1];
}

// Joins points, given as x and y in turn, by lines. A single point is a peg. Errors: LIMIT, MEMORY.
bp_status bp_scene_walls_join(bp_scene_walls *walls, const double *points, size_t count, uint64_t source);

// As bp_options_set, for the keys of a wall. Errors: ARGUMENT, LIMIT, MEMORY.
bp_status bp_scene_walls_set(bp_scene_walls *walls, const char *name, const char *text, uint64_t source);

// Gives the walls to a world. What it refuses is blamed on the wall and the line of the file, and may leave it with
// parts of walls. Errors: ARGUMENT, LIMIT, MEMORY.
bp_status bp_scene_walls_build(const bp_scene_walls *walls, bp_world *world);

void bp_scene_walls_free(bp_scene_walls *walls);

#endif
