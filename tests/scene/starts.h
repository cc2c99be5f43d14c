// Helpers that build scenes for the tests, and read their balls back. A `typed` argument stands for the command line,
// as in "balls=100 packing=0.5".
#ifndef BP_TESTS_SCENE_STARTS_H
#define BP_TESTS_SCENE_STARTS_H

#include "scene/builtin/builtin.h"
#include "support/check.h"

// A scene that has been built, with a copy of its balls.
typedef struct sample {
    bp_start start;
    bp_ball *balls; // in order of id
    size_t count;
    double box[2];
} sample;

bp_options typed_options(const char *typed);

// These two fail the test unless the scene builds.
sample sample_builtin(const char *name, const char *typed);
sample sample_scene(const bp_scene *scene, const char *typed);
void sample_free(sample *built);

// These two build a scene, discard it, and return the status.
bp_status try_builtin(const char *name, const char *typed);
bp_status try_scene(const bp_scene *scene, const char *typed);

double sample_packing(const sample *built);

// Fails the test if any ball overlaps another ball, an obstacle or a side of the box.
void assert_apart(const sample *built);

#endif
