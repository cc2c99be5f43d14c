// The part of files.h that depends on file formats. No other file of the viewer includes formats/, so the web page,
// which reads only checkpoints, needs to replace only this file (by web/file_formats.c).
#include "viewer/files.h"

#include "base/error.h"
#include "formats/format.h"
#include "formats/playback.h"
#include "scene/builtin/builtin.h"

bp_scene_kind bp_files_kind(const char *scene)
{
    if (bp_builtin_find(scene))
        return BP_SCENE_BUILT_IN;
    bp_file_kind kind = bp_format_kind(scene);
    return kind == BP_FILE_SCENE ? BP_SCENE_FILE : kind == BP_FILE_BALLS ? BP_SCENE_BALLS : BP_SCENE_CHECKPOINT;
}

bool bp_files_stores_walls(const char *path)
{
    return bp_format_is_checkpoint_name(path) || bp_format_is_scene_name(path);
}

bp_status bp_files_open_trajectory(const char *scene, const bp_options *overrides, bp_trajectory_file *file)
{
    // With any of these options, the user asks for new balls or velocities, and so not for the file to be played.
    static const bp_option_id generating[] = {BP_OPTION_BALLS, BP_OPTION_PACKING, BP_OPTION_RADIUS_POWER,
                                              BP_OPTION_SPEEDS, BP_OPTION_TEMPERATURE};
    *file = (bp_trajectory_file){0};
    for (size_t index = 0; index < sizeof generating / sizeof *generating; index++)
        if (bp_options_given(overrides, generating[index]))
            return BP_OK;
    if (bp_files_kind(scene) != BP_SCENE_BALLS || !bp_files_exist(scene))
        return BP_OK;
    bp_status status = bp_playback_open(&file->reader, scene, overrides);
    if (status == BP_OK && (file->frame_count = bp_playback_count(file->reader)) < 2)
        bp_files_close_trajectory(file);
    return status;
}

void bp_files_close_trajectory(bp_trajectory_file *file)
{
    bp_playback_close(file->reader);
    *file = (bp_trajectory_file){0};
}

bp_status bp_files_read_frame(const bp_trajectory_file *file, size_t frame, const bp_options *overrides,
                              bp_start *start, bp_frame_stamp *stamp)
{
    bp_playback_frame read = {0};
    bp_status status = frame < file->frame_count
                           ? bp_playback_read(file->reader, frame, &read)
                           : bp_error_set(BP_ERROR_IO, "the file has changed, and has no frame %zu", frame + 1);
    *start = (bp_start){.world = read.world, .options = *overrides};
    if (status != BP_OK)
        return status;
    snprintf(start->notes, sizeof start->notes, "%s", read.notes);
    *stamp = (bp_frame_stamp){read.time, read.step};
    return bp_options_apply(overrides, start->world);
}
