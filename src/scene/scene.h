// A scene is options, groups of balls and walls; a start is the world that was made from it. The same scene, options
// and seed always make the same world, so twins and restarts come from simply building again.
#ifndef BP_SCENE_SCENE_H
#define BP_SCENE_SCENE_H

#include "scene/group.h"
#include "scene/walls.h"

enum { BP_MAX_GROUPS = 256 };

typedef enum bp_colouring {
    BP_COLOURING_SPEED,
    BP_COLOURING_OWN,
    BP_COLOURING_MASS,
    BP_COLOURING_DENSITY,
    BP_COLOURING_TEMPERATURE
} bp_colouring;

// How a scene would like to be shown. All zeros leave every choice to the viewer.
typedef struct bp_hints {
    uint32_t background; // 0xRRGGBB
    double pace;         // simulated time per second
    bp_colouring colouring;
    bool flat_out;    // the pace is more than most machines can keep, and they are to come as near as they can
    uint64_t trailed; // the id of a ball that leaves a trail
    // If set, moving the pointer spawns a ball a frame, and the window starts empty unless --balls was typed. This
    // makes the ball with a given serial number, moved clear of the walls.
    bp_ball (*spawn)(const bp_world *world, uint64_t serial, double x, double y);
} bp_hints;

// Start one as {.options = bp_options_default()}. With no groups it is a gas. Its walls are to be freed.
typedef struct bp_scene {
    bp_options options;
    bp_hints hints;
    size_t group_count;
    bp_group groups[BP_MAX_GROUPS];
    bp_scene_walls walls;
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

// As bp_scene_build, for a scene that bp_sizing_merge has been through. It changes the scene.
bp_status bp_scene_build_merged(bp_scene *scene, const bp_options *typed, bp_start *start);

// Errors: ARGUMENT, LIMIT (what cannot fit in the box or in memory), MEMORY.
bp_status bp_scene_build(const bp_scene *scene, const bp_options *typed, bp_start *start);

#endif
