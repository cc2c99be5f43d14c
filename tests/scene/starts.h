// Builds scenes for tests, and reads their balls back.
#ifndef BP_TESTS_SCENE_STARTS_H
#define BP_TESTS_SCENE_STARTS_H

#include "scene/builtin/builtin.h"
#include "support/check.h"

typedef struct sample {
    bp_start start;
    bp_ball *balls; // in order of id
    size_t count;
    double box[2];
} sample;

// `typed` is as in "balls=100 packing=0.5".
bp_options typed_options(const char *typed);

// Both fail the test unless the scene builds.
sample sample_builtin(const char *name, const char *typed);
sample sample_scene(const bp_scene *scene, const char *typed);
void sample_free(sample *built);

bp_status try_builtin(const char *name, const char *typed);
bp_status try_scene(const bp_scene *scene, const char *typed);

double sample_packing(const sample *built);

// No ball overlaps another or a wall.
void assert_apart(const sample *built);

#endif
