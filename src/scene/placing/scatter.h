// Places the groups that no lattice suits: dense or widely mixed radii, and groups that share ground. Their balls are
// thrown in, largest first and each at the best of a few random places, and then pushed apart until none overlap.
// None is ever inside an obstacle. Unlike a lattice this holds all of those balls at once, and runs on one thread.
#ifndef BP_SCENE_PLACING_SCATTER_H
#define BP_SCENE_PLACING_SCATTER_H

#include "scene/placing/line_tree.h"
#include "scene/random.h"

#define BP_SCATTER_LIMIT 0.8 // the densest packing that is attempted

enum { BP_SCATTER_BYTES = 96 }; // for each ball, at the peak

typedef struct bp_loose_group {
    const bp_group *group;
    bp_region region;
    bp_stream stream;
} bp_loose_group;

typedef struct bp_owner {
    uint32_t group; // among the loose groups; BP_FIXED_DISC for a disc that was in the way
    uint32_t index; // in its group
} bp_owner;

#define BP_FIXED_DISC UINT32_MAX

typedef struct bp_scatter {
    // The caller fills these in. Earlier groups get the first choice of places.
    const bp_loose_group *loose_groups;
    size_t loose_count;
    const bp_disc *fixed;
    size_t fixed_count;
    const bp_line_tree *lines;
    double box[2];

    size_t count;
    bp_disc *discs; // radii include their clearance
    bp_owner *owners;
} bp_scatter;

// Errors: MEMORY; LIMIT, with no message, when the balls of group *stuck would not part.
bp_status bp_scatter_place(bp_scatter *scatter, size_t *stuck);
void bp_scatter_free(bp_scatter *scatter);

#endif
