// What the Python package needs beyond ballpit.h: the program's scenes and formats, behind plain types. cffi reads this
// file without its preprocessor lines.
#ifndef BP_PYTHON_BRIDGE_H
#define BP_PYTHON_BRIDGE_H

#include "ballpit.h"

// A built-in scene's name and summary. False past the last one.
BP_API int bp_bridge_builtin(size_t index, const char **name, const char **summary);

// Makes the world that `ballpit run` would start from, given `count` options as they would be typed. `notes` gets what
// had to be assumed of a file.
BP_API bp_status bp_bridge_start(bp_world **world, const char *scene, const char *const *names,
                                 const char *const *texts, size_t count, char *notes, size_t notes_size);

// Takes steps until none are `left` or the time is up, and at least one if any are. Their warnings join `warnings`.
BP_API bp_status bp_bridge_step(bp_world *world, uint64_t *left, double seconds, uint32_t *warnings);

// Saves in the format of the extension.
BP_API bp_status bp_bridge_save(bp_world *world, const char *path);

typedef struct bp_trajectory bp_trajectory;

BP_API bp_status bp_bridge_open_trajectory(bp_trajectory **trajectory, const char *path);

// The new name of a killed run's draft that was in its way, or empty.
BP_API const char *bp_bridge_spare_draft(const bp_trajectory *trajectory);

BP_API bp_status bp_bridge_add_frame(bp_world *world, bp_trajectory *trajectory);

// Closes the file, given how the writing went, and frees the trajectory.
BP_API bp_status bp_bridge_close_trajectory(bp_trajectory *trajectory, bp_status status);

// Call before a fork, or the child would wait for OpenMP threads that it does not have.
BP_API void bp_bridge_release_threads(void);

#endif
