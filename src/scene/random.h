// Counter-based random numbers (the Philox generator). Each is a pure function of a stream, a purpose, an index and an
// attempt, and there is no state. So any thread or process can draw any of them, in any order, and get the same bits.
#ifndef BP_SCENE_RANDOM_H
#define BP_SCENE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

// The largest `count` that the functions below accept. They handle a batch of indices in loops that vectorise.
enum { BP_BATCH = 256 };

// Draws for different purposes are independent, even if their indices are equal.
typedef enum bp_purpose {
    BP_PURPOSE_POSITION,
    BP_PURPOSE_ORDER,
    BP_PURPOSE_MASS,
    BP_PURPOSE_VELOCITY,
    BP_PURPOSE_APPEARANCE
} bp_purpose;

// Identifies a sequence of random numbers, by the scene's seed and the index of a group of balls.
typedef struct bp_stream {
    uint64_t seed;
    uint32_t group;
} bp_stream;

// Four independent numbers, uniform between 0 and 1 with both ends excluded.
typedef struct bp_draw {
    double uniform[4];
} bp_draw;

// `index` usually identifies a ball or a lattice site. `attempt` numbers further draws for the same index, as in
// rejection sampling.
bp_draw bp_random_draw(bp_stream stream, bp_purpose purpose, uint64_t index, uint32_t attempt);

// Does bp_random_draw for a batch. uniform[k][i] is number k of the draw for indices[i].
void bp_random_draw_all(bp_stream stream, bp_purpose purpose, const uint64_t *indices, size_t count, uint32_t attempt,
                        double uniform[4][BP_BATCH]);

// Writes a random unit vector. Also returns a random number, uniform between 0 and 1 and independent of the vector.
double bp_random_direction(bp_stream stream, uint64_t index, double direction[2]);

// Does bp_random_direction for a batch.
void bp_random_directions(bp_stream stream, const uint64_t *indices, size_t count, double *x, double *y,
                          double *uniform);

// A random permutation of the numbers from 0 to count - 1, which is computed on demand and needs no table.
typedef struct bp_permutation {
    uint64_t count, mask, keys[4];
    int shift;
} bp_permutation;

bp_permutation bp_random_permutation(bp_stream stream, bp_purpose purpose, uint64_t count);
uint64_t bp_random_permute(const bp_permutation *permutation, uint64_t index);

// Replaces each index of a batch by its image under the permutation.
void bp_random_permute_all(const bp_permutation *permutation, uint64_t *indices, size_t count);

#endif
