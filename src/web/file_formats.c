// The page's version of viewer/file_formats.c. The page reads only checkpoints, so no file is a trajectory.
#include "viewer/files.h"

#include "base/error.h"
#include "scene/builtin/builtin.h"

bp_scene_kind bp_files_kind(const char *scene)
{
    return bp_builtin_find(scene) ? BP_SCENE_BUILT_IN : BP_SCENE_CHECKPOINT;
}

bool bp_files_stores_walls(const char *path)
{
    (void)path;
    return true;
}

bp_status bp_files_open_trajectory(const char *scene, const bp_options *overrides, bp_trajectory_file *file)
{
    (void)scene;
    (void)overrides;
    *file = (bp_trajectory_file){0};
    return BP_OK;
}

void bp_files_close_trajectory(bp_trajectory_file *file)
{
    (void)file;
}

bp_status bp_files_read_frame(const bp_trajectory_file *file, size_t frame, const bp_options *overrides,
                              bp_start *start, bp_frame_stamp *stamp)
{
    (void)file;
    (void)overrides;
    (void)stamp;
    *start = (bp_start){0};
    return bp_error_set(BP_ERROR_FORMAT, "a checkpoint has no frame %zu", frame + 1);
}
