// Fills a world with the balls of a resolved scene, a few chunks at a time, so that there is never a second copy.
// Several processes can build one world between them: each sums a share, and keeps the balls of its own band.
#ifndef BP_SCENE_POPULATE_H
#define BP_SCENE_POPULATE_H

#include "scene/layout.h"
#include "scene/traits.h"

// The balls whose centres, measured from the box's corner, have low <= coordinate < high along one axis.
typedef struct bp_band {
    int axis;
    double low, high;
} bp_band;

// The threads that building a scene should use.
int bp_populate_threads(const bp_options *options);

// Ids run from 1, group after group. Errors: those of bp_world_add.
bp_status bp_populate_world(bp_world *world, const bp_layout *layout, const bp_share *share, const bp_band *band);

#endif
