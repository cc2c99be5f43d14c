// Random numbers that are a pure function of (seed, purpose, index), so that any thread or process can draw any of
// them and get the same bits.
#ifndef BP_SCENE_RANDOM_H
#define BP_SCENE_RANDOM_H

#include <stdint.h>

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

// A unit vector. Returns a further number between 0 and 1 that is independent of it.
double bp_random_direction(bp_stream stream, uint64_t index, double direction[2]);

// A permutation of 0 to count - 1 that needs no table.
typedef struct bp_shuffle {
    uint64_t count, mask, keys[4];
    int shift;
} bp_shuffle;

bp_shuffle bp_random_shuffle(bp_stream stream, bp_purpose purpose, uint64_t count);
uint64_t bp_random_permute(const bp_shuffle *shuffle, uint64_t index);

#endif
