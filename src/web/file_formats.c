// The part of viewer/files.h that knows of formats, for a page. Every file is a checkpoint, and so none has frames.
#include "viewer/files.h"

#include "base/error.h"
#include "scene/builtin/builtin.h"

bp_scene_kind bp_files_kind(const char *scene)
{
    return bp_builtin_find(scene) ? BP_SCENE_BUILT_IN : BP_SCENE_CHECKPOINT;
}

bool bp_files_hold_walls(const char *path)
{
    (void)path;
    return true;
}

bp_status bp_files_open_frames(const char *scene, const bp_options *typed, bp_frame_file **file)
{
    (void)scene;
    (void)typed;
    *file = NULL;
    return BP_OK;
}

void bp_files_close_frames(bp_frame_file *file)
{
    (void)file;
}

size_t bp_files_count_frames(const bp_frame_file *file)
{
    (void)file;
    return 0;
}

bp_status bp_files_read_frame(bp_frame_file *file, size_t frame, const bp_options *typed, bp_start *start,
                              bp_frame_stamp *stamp)
{
    (void)file;
    (void)typed;
    (void)stamp;
    *start = (bp_start){0};
    return bp_error_set(BP_ERROR_FORMAT, "a checkpoint has no frame %zu", frame + 1);
}
