// Decides where every ball of a resolved scene stands, such that none is in an obstacle, and no two overlap unless they
// were pinned so. A group stands on a lattice if one suits it, and is otherwise scattered around all the rest.
#ifndef BP_SCENE_PLACING_LAYOUT_H
#define BP_SCENE_PLACING_LAYOUT_H

#include "scene/placing/lattice.h"
#include "scene/placing/scatter.h"
#include "scene/scene.h"

typedef struct bp_layout {
    const bp_scene *scene;
    bp_lattice lattices[BP_MAX_GROUPS]; // by group; one that is not used has no chunks
    bp_disc pins[4 * BP_MAX_GROUPS];    // with their images across the edges of a periodic box
    size_t pin_count;
    bp_line_tree lines;
    bp_loose_group loose_groups[BP_MAX_GROUPS];
    bp_scatter scatter;
} bp_layout;

// Every part of a scene makes the same layout, of all the balls. `layout` starts as all zeros, and is to be freed after
// a failure too. Errors: ARGUMENT, LIMIT, MEMORY, and those of bp_part_sum.
bp_status bp_layout_make(bp_layout *layout, const bp_scene *scene, int threads);
void bp_layout_free(bp_layout *layout);

// bp_crystal_strain, if the scene is one crystal of equal balls in a periodic box; otherwise 0.
double bp_layout_strain(const bp_layout *layout);

// False if some balls were pinned, came from a file or were allowed to overlap.
bool bp_layout_is_clear(const bp_layout *layout);

// A group's balls come in chunks, which may be filled in any order and side by side.
size_t bp_layout_chunks(const bp_layout *layout, size_t group);
size_t bp_layout_fill(const bp_layout *layout, size_t group, size_t chunk, bp_spot spots[BP_CHUNK]);

#endif
