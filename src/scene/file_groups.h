// A file group is a section of a scene file that takes its balls from another file, instead of generating them as a
// plain group (group.h) does. The balls keep the file's own coordinates and ids, and the scene's other groups are
// placed around them. Nothing in scene/ reads files: bp_ini_read_file_group fills in the balls before the scene is
// built.
#ifndef BP_SCENE_FILE_GROUPS_H
#define BP_SCENE_FILE_GROUPS_H

#include "base/path.h"
#include "scene/group.h"

typedef struct bp_file_group {
    char path[BP_PATH_SIZE]; // relative to the working folder, once the scene file has been read
    uint64_t source_line;    // the number of the scene file's line on which the group starts
    bp_group keys;           // the group's name, and the keys that override the file's values
    bp_options read_options; // the options for reading the file: frame and header

    bp_ball *balls; // this process's share of the balls (base/part.h); bp_file_groups_free frees them
    size_t own_count;
    uint64_t count, lowest_id, highest_id; // of all the file's balls, whereas own_count is the length of `balls`
    double upper_corner[2];                // the upper right corner of a box that would hold them
} bp_file_group;

// A zeroed list is empty.
typedef struct bp_file_groups {
    bp_file_group *items;
    size_t count;
} bp_file_groups;

// Appends a group with no keys set. Errors: MEMORY.
bp_status bp_file_groups_add(bp_file_groups *groups, const char *name, uint64_t source_line);

// Parses `text` as the value of the key `name` of the last group. Errors: ARGUMENT.
bp_status bp_file_groups_set(bp_file_groups *groups, const char *name, const char *text);

// Returns whether `path` leads to the file of any of the groups.
bool bp_file_groups_use_path(const bp_file_groups *groups, const char *path);

uint64_t bp_file_groups_count_balls(const bp_file_groups *groups);

// Adds this process's balls to a world, and sets *next_id to the first id above those of all the files' balls. Where
// needed, a group's ids are raised to follow those of the earlier groups. Errors: those of bp_world_add.
bp_status bp_file_groups_add_to_world(const bp_file_groups *groups, bp_world *world, uint64_t *next_id);

void bp_file_groups_free(bp_file_groups *groups);

#endif
