// The walls of a scene, as a file or a built-in scene describes them (docs/walls.md). A wall is either an obstacle,
// made of lines (straight segments), or a side of the box that has its own restitution or temperature. Like all
// positions in a scene, lines are measured from the box's lower left corner. A "source" is a line number in the text of
// the scene file, for messages. It is 0 for a built-in scene.
#ifndef BP_SCENE_WALLS_H
#define BP_SCENE_WALLS_H

#include "base/list.h"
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
    uint32_t given; // a bit for each key that was set from text
    uint64_t source;
    int side; // BP_WALL_LEFT and so on; used only if the wall has no lines
    size_t first_line, line_count;
    double thickness, offset[2], velocity[2], until, shake[3], restitution, temperature; // as in bp_wall
    double phase; // the fraction of its period that the shaking has completed at time 0
} bp_scene_wall;

// A zeroed list is empty.
typedef struct bp_scene_walls {
    bp_scene_wall *items;
    size_t count, capacity;
    bp_line *lines; // of all walls, one wall after another
    size_t line_count, line_capacity;
    BP_LIST(uint64_t) sources; // one for each entry of `lines`
} bp_scene_walls;

extern const bp_option bp_scene_wall_table[BP_WALL_KEYS + 1];

// Appends a wall with no keys set. The next three functions act on this last wall. Errors: MEMORY.
bp_status bp_scene_walls_add(bp_scene_walls *walls, const char *name, uint64_t source);

static inline bp_scene_wall *bp_scene_walls_last(const bp_scene_walls *walls)
{
    return &walls->items[walls->count - 1];
}

// Adds a polyline through `count` points, given as x and y in turn. A single point makes a peg, which is a disc as wide
// as the wall is thick. Errors: LIMIT, MEMORY.
bp_status bp_scene_walls_add_polyline(bp_scene_walls *walls, const double *points, size_t count, uint64_t source);

// Parses `text` as the value of the key `name`. Errors: ARGUMENT, LIMIT, MEMORY.
bp_status bp_scene_walls_set(bp_scene_walls *walls, const char *name, const char *text, uint64_t source);

// Adds the walls to a world. An error's message names the wall and its source, and the world may then hold some of the
// walls. Errors: ARGUMENT, LIMIT, MEMORY.
bp_status bp_scene_walls_build(const bp_scene_walls *walls, bp_world *world);

void bp_scene_walls_free(bp_scene_walls *walls);

#endif
