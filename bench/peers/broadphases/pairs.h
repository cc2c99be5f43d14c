// The interface through which ballpit-peers times a broadphase (docs/peers.md). A broadphase defines one function,
// which lists the overlapping pairs in a frame: the balls at one instant. Frames come in order of time, so the function
// may keep state from one call to the next.
#ifndef BP_PEERS_BROADPHASES_PAIRS_H
#define BP_PEERS_BROADPHASES_PAIRS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bp_pairs_frame {
    // `fresh` is true in the first frame, and whenever balls have left the scene. Otherwise each index is the same
    // ball as in the frame before, with the same radius. The first frame is checked, but not timed.
    bool fresh;
    size_t count;
    const double *x, *y, *radius; // valid until the call returns
    double width, height;         // every centre lies between 0 and these; the box is never periodic
} bp_pairs_frame;

// Two indices into a frame, in either order.
typedef struct bp_pairs_pair {
    uint32_t first, second;
} bp_pairs_pair;

// Lists each pair whose centres are closer than the sum of their radii, once and in any order, and returns how many it
// found. It must write no more than `capacity` pairs, which is ample for a correct list. A pair that is within a
// float's rounding error of touching may be listed or not.
size_t bp_pairs_find(const bp_pairs_frame *frame, bp_pairs_pair *pairs, size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
