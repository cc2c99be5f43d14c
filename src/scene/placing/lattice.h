// Places for balls on a jittered lattice. Each is a pure function of (seed, site), and jitter never takes a ball out of
// the room that its site has, so any part of the lattice can be made alone and nothing overlaps.
//
//     plain       o   o   o        staggered, for dense packings       o   o   o
//                 o   o   o        (every other point of a finer         o   o
//                 o   o   o        plain lattice)                      o   o   o
//
// A site is free unless a pinned ball, an obstacle or the edge of a circle is in the way. A shuffle of the free sites
// says which ball stands on each, and which stay empty.
#ifndef BP_SCENE_PLACING_LATTICE_H
#define BP_SCENE_PLACING_LATTICE_H

#include "scene/placing/line_tree.h"
#include "scene/placing/mesh.h"
#include "scene/random.h"

enum { BP_CHUNK = 16 * BP_BATCH }; // sites, or balls, that are made in one go

typedef struct bp_spot {
    double x, y;
    uint64_t index; // in its group
} bp_spot;

typedef struct bp_lattice {
    // The caller fills these in.
    bp_room room;
    uint64_t count;
    bp_stream stream;
    const bp_disc *pins;
    size_t pin_count;
    const bp_line_tree *lines;
    int threads;

    bp_mesh mesh;
    bp_shuffle shuffle;
    uint64_t *free_before; // for each chunk; NULL when every site is free
} bp_lattice;

// Errors: MEMORY; LIMIT, with no message, when the balls do not fit. *capacity is then about how many would.
bp_status bp_lattice_lay(bp_lattice *lattice, uint64_t *capacity);
void bp_lattice_free(bp_lattice *lattice);

size_t bp_lattice_chunks(const bp_lattice *lattice);

// Returns how many of the chunk's sites hold a ball.
size_t bp_lattice_fill(const bp_lattice *lattice, size_t chunk, bp_spot spots[BP_CHUNK]);

#endif
