// The viewer's access to files: choosing names to save under, listing folders for the file dialog, and reading
// trajectories (files that hold several frames of a run).
#ifndef BP_VIEWER_FILES_H
#define BP_VIEWER_FILES_H

#include "base/path.h"
#include "scene/scene.h"

// ---- Names and folders: files.c -------------------------------------------------------------------------------------

bool bp_files_exist(const char *path);
bool bp_files_is_folder(const char *path);

// Returns the part of a path after its last slash.
const char *bp_files_base_name(const char *path);

// Writes the first of STEM-0001ENDING, STEM-0002ENDING and so on that does not exist. The ending includes its dot.
void bp_files_unused_name(char path[BP_PATH_SIZE], const char *stem, const char *ending);

// Writes an unused name for a checkpoint of unsaved work. The name is in the current folder or, if that cannot be
// written, in the user's home folder.
void bp_files_autosave_name(char path[BP_PATH_SIZE]);

// Replaces a leading ~/ by the user's home folder, as a shell would.
void bp_files_expand_home(char path[BP_PATH_SIZE]);

enum { BP_FILE_NAME_SIZE = 256 };

// The entries of a folder. A subfolder's name ends with a slash. Start with {0}, and free `names` afterwards.
typedef struct bp_folder_listing {
    size_t count;
    char (*names)[BP_FILE_NAME_SIZE];
} bp_folder_listing;

// Lists the entries that start with `prefix`: "../" if the prefix is empty, then the subfolders, then the files, each
// group sorted. Hidden files, pictures, videos and reports are left out. `folder` is empty or ends with a slash.
void bp_files_list(bp_folder_listing *listing, const char *folder, const char *prefix);

// ---- Formats: file_formats.c, or web/file_formats.c -----------------------------------------------------------------

// What a scene's name refers to: a built-in scene, a scene file (.ini), a file that lists balls, or a checkpoint.
typedef enum bp_scene_kind { BP_SCENE_BUILT_IN, BP_SCENE_FILE, BP_SCENE_BALLS, BP_SCENE_CHECKPOINT } bp_scene_kind;

bp_scene_kind bp_files_kind(const char *scene);

// Returns whether a file saved under this name stores a world's walls and settings as well as its balls.
bool bp_files_stores_walls(const char *path);

// An open trajectory. {0} stands for none.
typedef struct bp_trajectory_file {
    struct bp_playback *reader;
    size_t frame_count;
} bp_trajectory_file;

// The time and the step that a file gives for one of its frames. Each is NaN if the file does not give it.
typedef struct bp_frame_stamp {
    double time, step;
} bp_frame_stamp;

// Opens a scene as a trajectory. *file is left as {0} if the scene is not a file of several frames, or if `overrides`
// (the options that the user gave) asks for new balls or velocities. Errors: IO, FORMAT, MEMORY.
bp_status bp_files_open_trajectory(const char *scene, const bp_options *overrides, bp_trajectory_file *file);
void bp_files_close_trajectory(bp_trajectory_file *file);

// Makes a world from a trajectory's frame, counted from 0. Errors: IO, FORMAT, MEMORY.
bp_status bp_files_read_frame(const bp_trajectory_file *file, size_t frame, const bp_options *overrides,
                              bp_start *start, bp_frame_stamp *stamp);

#endif
