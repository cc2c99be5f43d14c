// Groups that take their balls from a file. The balls keep the file's own coordinates and ids, and the scene's other
// groups make room for them. This layer reads no files: formats/ fills the balls in before the scene is built.
#ifndef BP_SCENE_LISTED_H
#define BP_SCENE_LISTED_H

#include "base/path.h"
#include "scene/group.h"

typedef struct bp_listed_group {
    char path[BP_PATH_SIZE]; // from the working folder, once the scene file has been read
    uint64_t source;         // the line of the scene file that it starts on
    bp_group keys;           // its name, and what it says of its balls in place of the file
    bp_options reading;      // its frame and header

    bp_ball *balls; // those of the scene's part, to be freed
    size_t own_count;
    uint64_t count, lowest_id, highest_id; // of the balls of all parts
    double reach[2];                       // the upper right corner of a box that would hold them
} bp_listed_group;

// All zeros is none.
typedef struct bp_listed_groups {
    bp_listed_group *list;
    size_t count;
} bp_listed_groups;

// Starts a group that says nothing yet. Errors: MEMORY.
bp_status bp_listed_add(bp_listed_groups *groups, const char *name, uint64_t source);

// As bp_group_set, for the last group.
bp_status bp_listed_set(bp_listed_groups *groups, const char *name, const char *text);

// Whether a path leads to the file of any of them.
bool bp_listed_names(const bp_listed_groups *groups, const char *path);

// The balls of all the groups.
uint64_t bp_listed_count(const bp_listed_groups *groups);

// Adds the part's balls to a world, and gives the first id above those of all parts. The ids of a later group are
// raised, if they must be, to follow those of the earlier ones. Errors: those of bp_world_add.
bp_status bp_listed_populate(const bp_listed_groups *groups, bp_world *world, uint64_t *next_id);

void bp_listed_free(bp_listed_groups *groups);

#endif
