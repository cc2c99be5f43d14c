// Places a group's balls on the sites of a lattice (lattice.h). Each ball is "jittered": moved from its site by a
// random amount that is too small for it to touch a neighbour.
//
// A site is free unless a ball with a given position, an obstacle or the edge of a circular region is in the way. The
// free sites are numbered in order, and a random permutation of those numbers gives the index of the ball on each. A
// site whose index is beyond the group's count stays empty. All of this is a pure function of the seed and the site, so
// no positions are stored, and any thread or process can generate any chunk of sites.
#ifndef BP_SCENE_PLACING_SITES_H
#define BP_SCENE_PLACING_SITES_H

#include "scene/placing/lattice.h"
#include "scene/placing/obstacle_index.h"
#include "scene/random.h"

enum { BP_CHUNK = 16 * BP_BATCH }; // the sites, or balls, that one thread generates at a time

// The position of one ball.
typedef struct bp_placement {
    double x, y;
    uint64_t index; // of the ball in its group
} bp_placement;

typedef struct bp_sites {
    // The caller fills these in, and zeroes the rest.
    bp_lattice_space space;
    uint64_t count; // of balls
    bp_stream stream;
    const bp_disc *fixed; // the balls whose positions were given
    size_t fixed_count;
    const bp_obstacle_index *obstacles;
    int threads;

    bp_lattice lattice;
    bp_permutation permutation;
    uint64_t *free_before; // for each chunk, the free sites in all earlier chunks; NULL when every site is free
} bp_sites;

// Chooses a lattice with enough free sites. Errors: MEMORY; and LIMIT, with no message, when the balls do not fit.
// *capacity is then about how many would.
bp_status bp_sites_choose(bp_sites *sites, uint64_t *capacity);
void bp_sites_free(bp_sites *sites);

size_t bp_sites_chunks(const bp_sites *sites);

// Writes the positions of the balls in one chunk of sites, and returns their number.
size_t bp_sites_fill(const bp_sites *sites, size_t chunk, bp_placement placements[BP_CHUNK]);

#endif
