// Fills a world with the balls of a resolved scene, a few chunks at a time, so that there is never a second copy.
// Each part of a scene takes an even share of every group's chunks.
#ifndef BP_SCENE_POPULATE_H
#define BP_SCENE_POPULATE_H

#include "scene/placing/layout.h"
#include "scene/traits.h"

// The threads that building a scene should use.
int bp_populate_threads(const bp_options *options);

// Ids run group after group, from 1 or from after those of the files' balls. Errors: those of bp_world_add.
bp_status bp_populate_world(bp_world *world, const bp_layout *layout);

#endif
