// All that the viewer knows of files, their formats and their folders.
#ifndef BP_VIEWER_FILES_H
#define BP_VIEWER_FILES_H

#include "base/path.h"
#include "scene/scene.h"

typedef enum bp_scene_kind { BP_SCENE_BUILT_IN, BP_SCENE_FILE, BP_SCENE_BALLS, BP_SCENE_CHECKPOINT } bp_scene_kind;

bp_scene_kind bp_files_kind(const char *scene);

// ---- Saving ---------------------------------------------------------------------------------------------------------

// Whether the format of this name keeps a world's walls and settings.
bool bp_files_hold_walls(const char *path);

bool bp_files_exist(const char *path);
bool bp_files_is_folder(const char *path);

// The first of STEM-0001.ENDING, STEM-0002.ENDING and so on that is free. The ending has its dot.
void bp_files_name_new(char path[BP_PATH_SIZE], const char *stem, const char *ending);

// A free name for a checkpoint of work that would otherwise be lost: in the current folder or, if that cannot be
// written, the user's.
void bp_files_name_rescue(char path[BP_PATH_SIZE]);

// Puts the user's folder in place of a leading ~/, as a shell would.
void bp_files_expand_home(char path[BP_PATH_SIZE]);

// ---- Folders --------------------------------------------------------------------------------------------------------

enum { BP_FILE_NAME_SIZE = 256 };

// Start one as {0}, and free its names. A folder's name ends with a slash.
typedef struct bp_folder_listing {
    size_t count;
    char (*names)[BP_FILE_NAME_SIZE];
} bp_folder_listing;

// The way up, the folders, and then the files, each in order, of those that start with `prefix`. Hidden files and
// pictures are left out. `folder` is empty or ends with a slash; one that cannot be read lists only the way up.
void bp_files_list(bp_folder_listing *listing, const char *folder, const char *prefix);

// ---- Trajectories ---------------------------------------------------------------------------------------------------

typedef struct bp_playback bp_frame_file;

// What a file says of one of its frames; NaN where it does not.
typedef struct bp_frame_stamp {
    double time, step;
} bp_frame_stamp;

// *file is NULL unless the scene is a file of several frames, and no typed option would remake its balls. Errors: IO,
// FORMAT, MEMORY.
bp_status bp_files_open_frames(const char *scene, const bp_options *typed, bp_frame_file **file);
void bp_files_close_frames(bp_frame_file *file);

size_t bp_files_count_frames(const bp_frame_file *file);

// Makes a start of a frame, counted from 0. Errors: IO, FORMAT, MEMORY.
bp_status bp_files_read_frame(bp_frame_file *file, size_t frame, const bp_options *typed, bp_start *start,
                              bp_frame_stamp *stamp);

#endif
