// Opens a built-in scene as the viewer would.
#ifndef BP_TESTS_VIEWER_OPENING_H
#define BP_TESTS_VIEWER_OPENING_H

#include "scene/builtin/builtin.h"
#include "support/check.h"
#include "viewer/worlds.h"

static inline bp_status save_checkpoint(const char *scene, const bp_options *typed, const char *path, bp_world *world)
{
    (void)scene;
    (void)typed;
    return bp_world_save(world, path);
}

static inline void open_worlds(bp_worlds *worlds, const char *scene, const char *settings, bool compare)
{
    bp_scene_source source = {bp_builtin_start,     save_checkpoint, scene,
                              bp_options_default(), compare,         .has_pointer = true};
    assert_ok(bp_options_set_all(&source.overrides, settings));
    assert_ok(bp_worlds_open(worlds, &source));
}

#endif
