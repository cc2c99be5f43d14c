// Opens a built-in scene as the viewer would.
#ifndef BP_TESTS_VIEWER_STAGES_H
#define BP_TESTS_VIEWER_STAGES_H

#include "scene/builtin/builtin.h"
#include "support/check.h"
#include "viewer/stage.h"

static inline void open_stage(bp_stage *stage, const char *scene, const char *settings, bool compare)
{
    bp_cast cast = {bp_builtin_start, scene, bp_options_default(), compare, .has_pointer = true};
    assert_ok(bp_options_set_all(&cast.typed, settings));
    assert_ok(bp_stage_open(stage, &cast));
}

#endif
