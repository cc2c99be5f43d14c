// What the Python package needs beyond ballpit.h: the program's scenes and formats, behind plain types. cffi reads this
// file without its preprocessor lines.
#ifndef BP_PYTHON_BRIDGE_H
#define BP_PYTHON_BRIDGE_H

#include "ballpit.h"

// A built-in scene's name and summary. False past the last one.
BP_API int bp_bridge_builtin(size_t index, const char **name, const char **summary);

// Keeps the notes and warnings that the program would print, for this thread. Taking them gives those since the last
// time, a line each, which last until the next note.
BP_API void bp_bridge_keep_notes(void);
BP_API const char *bp_bridge_take_notes(void);

// Makes the world that `ballpit run` would start from, given `count` options as they would be typed. The calls below
// that take a scene and options want those of their world, or an empty scene.
BP_API bp_status bp_bridge_start(bp_world **world, const char *scene, const char *const *names,
                                 const char *const *texts, size_t count);

// Takes steps until none are `left` or the time is up, and at least one if any are. Their warnings join `warnings`.
BP_API bp_status bp_bridge_step(bp_world *world, uint64_t *left, double seconds, uint32_t *warnings);

// Warns if a world that should have kept the energy that it had has not.
BP_API void bp_bridge_check_energy(const bp_world *world, double start_energy);

// Counts the walls that have a name. `id` gets that of the last.
BP_API size_t bp_bridge_find_wall(const bp_world *world, const char *name, uint32_t *id);

// Saves in the format of the extension.
BP_API bp_status bp_bridge_save(bp_world *world, const char *path, const char *scene, const char *const *names,
                                const char *const *texts, size_t count);

// A checkpoint in memory, which the caller frees.
BP_API bp_status bp_bridge_save_bytes(const bp_world *world, uint8_t **bytes, size_t *size);
BP_API void bp_bridge_free_bytes(uint8_t *bytes);
BP_API bp_status bp_bridge_load_bytes(bp_world **world, const uint8_t *bytes, size_t size);

typedef struct bp_trajectory bp_trajectory;

BP_API bp_status bp_bridge_open_trajectory(bp_trajectory **trajectory, const char *path);

// Before a world's first frame: refuses a file that is its input, and sets aside one that its checkpoint knows.
BP_API bp_status bp_bridge_check_trajectory(bp_world *world, bp_trajectory *trajectory, const char *scene,
                                            const char *const *names, const char *const *texts, size_t count);

BP_API bp_status bp_bridge_add_frame(bp_world *world, bp_trajectory *trajectory);

// These close the file and free the trajectory: given how the writing went, or so that it replaces no older file.
BP_API bp_status bp_bridge_close_trajectory(bp_trajectory *trajectory, bp_status status);
BP_API void bp_bridge_abandon_trajectory(bp_trajectory *trajectory);

// Call before a fork, or the child would wait for OpenMP threads that it does not have.
BP_API void bp_bridge_release_threads(void);

#endif
