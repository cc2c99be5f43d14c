// The built-in scenes, such as `gas` and `galton`, which a command can name in place of a file.
#ifndef BP_SCENE_BUILTIN_BUILTIN_H
#define BP_SCENE_BUILTIN_BUILTIN_H

#include "scene/scene.h"

typedef enum bp_family {
    BP_FAMILY_GAS,
    BP_FAMILY_CLASSIC,   // copies of classic canvas demos
    BP_FAMILY_SHOWPIECE, // made to be watched
    BP_FAMILY_HARD,      // stress tests for a collision search
    BP_FAMILY_COUNT
} bp_family;

typedef struct bp_builtin {
    const char *name;
    bp_family family;
    const char *summary;
    const char *settings;                 // the scene's options, as in "balls=5000 gravity=0,-1"
    bp_status (*set_up)(bp_scene *scene); // adds groups and a box to suit the options; NULL if the options suffice
    bp_hints hints;
} bp_builtin;

// The table ends with a row whose name is NULL.
extern const bp_builtin bp_builtin_table[];

// Returns the scene with this name, or NULL if there is none.
const bp_builtin *bp_builtin_find(const char *name);

// Builds a built-in scene, as bp_scene_build does. Errors: ARGUMENT (also for an unknown name), LIMIT, MEMORY.
bp_status bp_builtin_start(const char *name, const bp_options *overrides, bp_start *start);

// Does the same, but builds only this process's share of the balls (base/part.h).
bp_status bp_builtin_start_part(const char *name, const bp_options *overrides, const bp_part *part, bp_start *start);

#endif
