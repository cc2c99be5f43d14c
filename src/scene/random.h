// Random numbers that are a pure function of (seed, purpose, index), so that any thread or process can draw any of
// them and get the same bits.
#ifndef BP_SCENE_RANDOM_H
#define BP_SCENE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

// The most that the calls for many take. They work through a batch stage by stage, in loops with no branch to guess.
enum { BP_BATCH = 256 };

typedef enum bp_purpose {
    BP_PURPOSE_PLACE,
    BP_PURPOSE_ORDER,
    BP_PURPOSE_MASS,
    BP_PURPOSE_VELOCITY,
    BP_PURPOSE_LOOK
} bp_purpose;

typedef struct bp_stream {
    uint64_t seed;
    uint32_t group;
} bp_stream;

// Four numbers between 0 and 1, neither included.
typedef struct bp_draw {
    double uniform[4];
} bp_draw;

bp_draw bp_random_draw(bp_stream stream, bp_purpose purpose, uint64_t index, uint32_t attempt);

// The same for many indices: each has a column.
void bp_random_draw_all(bp_stream stream, bp_purpose purpose, const uint64_t *indices, size_t count, uint32_t attempt,
                        double uniform[4][BP_BATCH]);

// A unit vector. Returns a further number between 0 and 1 that is independent of it.
double bp_random_direction(bp_stream stream, uint64_t index, double direction[2]);

// The same for many indices.
void bp_random_directions(bp_stream stream, const uint64_t *indices, size_t count, double *x, double *y,
                          double *further);

// A permutation of 0 to count - 1 that needs no table.
typedef struct bp_shuffle {
    uint64_t count, mask, keys[4];
    int shift;
} bp_shuffle;

bp_shuffle bp_random_shuffle(bp_stream stream, bp_purpose purpose, uint64_t count);
uint64_t bp_random_permute(const bp_shuffle *shuffle, uint64_t index);

// The same for many indices, in place.
void bp_random_permute_all(const bp_shuffle *shuffle, uint64_t *indices, size_t count);

#endif
