// A scene is options, groups of balls and walls; a start is the world that was made from it. The same scene, options
// and seed always make the same world, so twins and restarts come from simply building again.
#ifndef BP_SCENE_SCENE_H
#define BP_SCENE_SCENE_H

#include "base/part.h"
#include "scene/group.h"
#include "scene/hints.h"
#include "scene/listed.h"
#include "scene/walls.h"

enum { BP_MAX_GROUPS = 256 };

// Start one as {.options = bp_options_default()}. With no groups of either kind it is a gas. It is to be freed.
typedef struct bp_scene {
    bp_options options;
    bp_hints hints;
    size_t group_count;
    bp_group groups[BP_MAX_GROUPS];
    bp_listed_groups listed;
    bp_scene_walls walls;
    bool commented; // its file has comments that a person wrote
    bp_part part;   // the part of the balls that is to be read from files and built; all of them if it is zeroed
} bp_scene;

typedef struct bp_start {
    bp_world *world;    // the caller's to destroy; NULL after a failure
    bp_options options; // the scene's, with what was typed on top. For the physics and the box, ask the world.
    bp_hints hints;
    char notes[BP_TEXT_SIZE]; // what had to be assumed of a file, or empty
    double strain;            // the share by which a crystal's pressure is raised, if its rows do not suit the box
    bool placed_clear;        // every ball is known to have been put clear of the others and of the walls
} bp_start;

// Makes the start that `name` stands for. The layers that cannot read files are handed one of these.
typedef bp_status bp_starter(const char *name, const bp_options *typed, bp_start *start);

// Adds a group that says nothing yet; *group lasts as long as the scene. Errors: LIMIT.
bp_status bp_scene_add_group(bp_scene *scene, const char *name, bp_group **group);

void bp_scene_free(bp_scene *scene);

// As bp_scene_build, for a scene that bp_sizing_merge has been through. It changes the scene.
bp_status bp_scene_build_merged(bp_scene *scene, const bp_options *typed, bp_start *start);

// Makes a world with the scene's box, settings and walls, and with the balls of its part. Errors: ARGUMENT, LIMIT (what
// cannot fit in the box or in memory), MEMORY.
bp_status bp_scene_build(const bp_scene *scene, const bp_options *typed, bp_start *start);

#endif
