// The table of built-in scenes.
#ifndef BP_SCENE_BUILTIN_BUILTIN_H
#define BP_SCENE_BUILTIN_BUILTIN_H

#include "scene/scene.h"

typedef enum bp_family {
    BP_FAMILY_GAS,
    BP_FAMILY_CLASSIC,
    BP_FAMILY_SHOWPIECE,
    BP_FAMILY_HARD, // the worlds that break uniform grids
    BP_FAMILY_COUNT
} bp_family;

typedef struct bp_builtin {
    const char *name;
    bp_family family;
    const char *summary;
    const char *settings;                  // options, as "balls=5000 gravity=0,-1"
    bp_status (*arrange)(bp_scene *scene); // adds groups and a box to suit the options; NULL for a plain gas
    bp_hints hints;
} bp_builtin;

// Ends with a row that has no name.
extern const bp_builtin bp_builtin_table[];

// NULL if there is none.
const bp_builtin *bp_builtin_find(const char *name);

// A bp_starter for built-in scenes. Errors: ARGUMENT (an unknown name too), LIMIT, MEMORY.
bp_status bp_builtin_start(const char *name, const bp_options *typed, bp_start *start);

// The same for one part of the scene's balls.
bp_status bp_builtin_start_part(const char *name, const bp_options *typed, const bp_part *part, bp_start *start);

#endif
