// The C functions that the Python package needs beyond ballpit.h. They offer the scenes, file formats and warnings of
// the program `ballpit` (src/app/) through plain types. The package gives this file to cffi without its preprocessor
// lines, so it may use only the types of ballpit.h and of standard C.
//
// `scene` and `options` describe a world as a command line would. `scene` is the name of a built-in scene or a file.
// `options` holds an option's name, then its value as text, and so on, and ends with NULL. A function that writes a
// file takes the `scene` and `options` that its world was made from, so that it can refuse to overwrite the world's
// input (app/overwrite.h). For a world that was not made from a scene, both are empty.
#ifndef BP_PYTHON_SHIM_H
#define BP_PYTHON_SHIM_H

#include "ballpit.h"

// Makes this thread collect the notes and warnings that the program would print.
BP_API void bp_shim_collect_messages(void);

// Returns the messages collected since the last call, one on each line. The text is valid until the next message.
BP_API const char *bp_shim_take_messages(void);

// Gives the name and the summary of built-in scene number `index`. Returns 0 for the index after the last scene.
BP_API int bp_shim_builtin(size_t index, const char **name, const char **summary);

// Makes the world that `ballpit run` would start from, and collects the warnings that it would print.
BP_API bp_status bp_shim_start(bp_world **world, const char *scene, const char *const *options);

// Takes steps, counting *left down, until it is 0 or `seconds` have passed. The time limit lets Python handle signals.
// At least one step is taken if any is left. The steps' bp_warning bits are ORed into *warnings.
BP_API bp_status bp_shim_step(bp_world *world, uint64_t *left, double seconds, uint32_t *warnings);

// Collects a warning if the world should conserve energy, but has drifted from `start_energy`.
BP_API void bp_shim_check_energy(const bp_world *world, double start_energy);

// Returns the number of walls that have this name. *id gets the id of the last of them.
BP_API size_t bp_shim_find_wall(const bp_world *world, const char *name, uint32_t *id);

// Saves the world in the format that the path's extension names.
BP_API bp_status bp_shim_save(bp_world *world, const char *path, const char *scene, const char *const *options);

// Save a checkpoint to a new buffer, free that buffer, and load a checkpoint from any buffer.
BP_API bp_status bp_shim_save_bytes(const bp_world *world, uint8_t **bytes, size_t *size);
BP_API void bp_shim_free_bytes(uint8_t *bytes);
BP_API bp_status bp_shim_load_bytes(bp_world **world, const uint8_t *bytes, size_t size);

typedef struct bp_trajectory bp_trajectory;

// Allocates a trajectory, and opens a draft of its file, which has a temporary name (base/atomic_file.h).
BP_API bp_status bp_shim_open_trajectory(bp_trajectory **trajectory, const char *path);

// Call this before a world's first frame. It fails if the trajectory would replace the world's input. If the old file
// at that path was written by the run that saved the world's checkpoint, the old file is renamed to keep it.
BP_API bp_status bp_shim_check_trajectory(bp_world *world, bp_trajectory *trajectory, const char *scene,
                                          const char *const *options);

BP_API bp_status bp_shim_add_frame(bp_world *world, bp_trajectory *trajectory);

// Closes and frees a trajectory. `status` says how the writing went, and only with BP_OK is an older file replaced.
// Returns that status, or the error of closing.
BP_API bp_status bp_shim_close_trajectory(bp_trajectory *trajectory, bp_status status);

// Closes and frees a trajectory without replacing an older file. A note says where the frames are left.
BP_API void bp_shim_abandon_trajectory(bp_trajectory *trajectory);

// Ends OpenMP's idle threads. Call it before a fork, or the child would wait for threads that it does not have.
BP_API void bp_shim_release_threads(void);

#endif
