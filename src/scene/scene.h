// A scene describes an initial state: options, groups of balls and walls. Building it gives a "start": a new world,
// together with what the commands and the viewer need to know about it. The same scene, options and seed always give
// the same world, so a program gets a copy or a restart by building again.
//
// Throughout this folder, `overrides` holds the options from the command line. Those that are marked as given there
// replace the scene's. Building resolves the sizes (sizing.h), finds positions (placing/layout.h), and then gives each
// ball its radius, mass and velocity (properties.h).
#ifndef BP_SCENE_SCENE_H
#define BP_SCENE_SCENE_H

#include "base/part.h"
#include "scene/file_groups.h"
#include "scene/hints.h"
#include "scene/walls.h"

enum { BP_MAX_GROUPS = 256 };

// Initialise a scene as {.options = bp_options_default()}, and release it with bp_scene_free. A scene with neither
// groups nor file groups gets one default group, whose balls are spread over the whole box.
typedef struct bp_scene {
    bp_options options;
    bp_hints hints;
    size_t group_count;
    bp_group groups[BP_MAX_GROUPS];
    bp_file_groups file_groups;
    bp_scene_walls walls;
    bool has_comments; // its file has comments, which saving over it would lose
    bp_part part;      // the share of the balls that this process reads and builds; all of them if it is zeroed
} bp_scene;

typedef struct bp_start {
    bp_world *world;    // the caller's to destroy; NULL after a failure
    bp_options options; // the scene's with the overrides applied; for the physics and the box, ask the world instead
    bp_hints hints;
    char notes[BP_TEXT_SIZE]; // tells the user what was assumed where a file of balls lacked it; may be empty
    double strain;            // the relative rise in pressure due to an imperfect crystal (placing/lattice.h)
    bool is_overlap_free;     // every ball is known to be clear of the others and of the walls
} bp_start;

// Builds the scene or file with a given name. Code that does not link to formats/ is passed a function of this type.
typedef bp_status bp_start_function(const char *name, const bp_options *overrides, bp_start *start);

// Adds a group with no keys set, and points *group to it. Errors: LIMIT.
bp_status bp_scene_add_group(bp_scene *scene, const char *name, bp_group **group);

void bp_scene_free(bp_scene *scene);

// Does the same as bp_scene_build for a scene that has been through bp_sizing_merge, but modifies the scene instead of
// a copy.
bp_status bp_scene_build_merged(bp_scene *scene, const bp_options *overrides, bp_start *start);

// Makes a world with the scene's box, settings and walls, and this process's share of its balls. Errors: ARGUMENT,
// LIMIT (the balls do not fit in the box or in memory), MEMORY.
bp_status bp_scene_build(const bp_scene *scene, const bp_options *overrides, bp_start *start);

#endif
