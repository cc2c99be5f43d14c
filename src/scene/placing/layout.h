// Decides where every ball of a scene's groups starts. No ball overlaps an obstacle, and no two balls overlap unless
// the scene gives their positions or allows it. A group goes on a lattice (sites.h) if its balls fit on one and other
// groups are not in the way. The remaining groups are then placed at random around everything else (scatter.h).
#ifndef BP_SCENE_PLACING_LAYOUT_H
#define BP_SCENE_PLACING_LAYOUT_H

#include "scene/placing/sites.h"

typedef struct bp_layout bp_layout;

// Lays out a scene that has been through bp_sizing_resolve. If several processes build the scene (base/part.h), all
// must call this, and each makes the same layout, of all the balls. Destroy *created after a failure too. Errors:
// ARGUMENT, LIMIT, MEMORY, and those of bp_part_sum.
bp_status bp_layout_create(bp_layout **created, const bp_scene *scene, int threads);
void bp_layout_destroy(bp_layout *layout);

// Returns the strain (lattice.h) if the scene is one crystal of equal balls in a periodic box, and otherwise 0.
double bp_layout_strain(const bp_layout *layout);

// Returns the number of chunks in which a group's positions are read.
size_t bp_layout_chunks(const bp_layout *layout, size_t group);

// Writes the positions in one chunk, and returns their number. Threads may call this at the same time.
size_t bp_layout_fill(const bp_layout *layout, size_t group, size_t chunk, bp_placement placements[BP_CHUNK]);

#endif
