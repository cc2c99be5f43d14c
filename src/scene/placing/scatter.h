// Places the groups of balls that cannot go on a lattice: those with dense or widely mixed radii, and those whose
// regions intersect. Balls are added at random positions and then pushed apart; scatter.c has the details. Unlike a
// lattice, this stores every position and runs on one thread.
#ifndef BP_SCENE_PLACING_SCATTER_H
#define BP_SCENE_PLACING_SCATTER_H

#include "scene/placing/obstacle_index.h"
#include "scene/random.h"

#define BP_SCATTER_LIMIT 0.8 // the densest packing (fraction of the area covered) that is attempted

enum { BP_SCATTER_BYTES = 96 }; // an estimate of the peak memory for each ball

typedef struct bp_scatter_group {
    const bp_group *group;
    bp_region region;
    bp_stream stream;
} bp_scatter_group;

// Says which ball a disc stands for.
typedef struct bp_scatter_id {
    uint32_t group; // an index into the scatter's groups, or BP_FIXED_DISC
    uint32_t index; // of the ball in its group
} bp_scatter_id;

#define BP_FIXED_DISC UINT32_MAX

typedef struct bp_scatter {
    // The caller fills these in, and zeroes the rest.
    bp_scatter_group groups[BP_MAX_GROUPS]; // among balls of similar size, those of earlier groups are added first
    size_t group_count;
    const bp_obstacle_index *obstacles;
    const double *box; // its width and height

    // The result: the groups' balls and the fixed discs, mixed together. The radii are padded (region.h).
    size_t count;
    bp_disc *discs;
    bp_scatter_id *ids;
} bp_scatter;

// Places all balls of the groups clear of each other, the obstacles and the `fixed` discs, which are balls that are
// already placed. It replaces any earlier result. Errors: MEMORY; and LIMIT, with no message, when it gives up. *stuck
// is then the index of the group that failed.
bp_status bp_scatter_place(bp_scatter *scatter, const bp_disc *fixed, size_t fixed_count, size_t *stuck);
void bp_scatter_free(bp_scatter *scatter);

#endif
