// The box, and the fixed-point grid that positions live on. The longer side spans between 2^29 and 2^30 units, so the
// far corner is as fine as the near one, differences are exact, and a ball that overshoots still fits 32 bits.
#ifndef BP_ENGINE_STATE_BOX_H
#define BP_ENGINE_STATE_BOX_H

#include <stdbool.h>
#include <stdint.h>

typedef struct bp_box {
    double corner[2], side[2];
    bool periodic;
    double scale, unit; // units per length and its inverse: powers of two
    int32_t size[2];    // the sides in units
} bp_box;

// In a periodic box a stored position may stray up to a quarter period outside. This brings any position back in.
static inline int32_t bp_box_wrap(const bp_box *box, int axis, int64_t position)
{
    if (!box->periodic || (position >= 0 && position < box->size[axis]))
        return (int32_t)position;
    int64_t rest = position % box->size[axis];
    return (int32_t)(rest < 0 ? rest + box->size[axis] : rest);
}

// Leaves a position unwrapped as long as it may stay so.
static inline int32_t bp_box_stray(const bp_box *box, int axis, int64_t position)
{
    int32_t size = box->size[axis];
    return position >= -size / 4 && position <= size + size / 4 ? (int32_t)position : bp_box_wrap(box, axis, position);
}

// How many periods (-1, 0 or 1) to add to a difference of stored positions to make it the shortest.
static inline int bp_box_image(const bp_box *box, int axis, int32_t difference)
{
    int32_t half = box->size[axis] / 2;
    return box->periodic ? (difference < -half) - (difference > half) : 0;
}

static inline int32_t bp_box_shortest(const bp_box *box, int axis, int32_t difference)
{
    int32_t period = box->periodic ? box->size[axis] : 0;
    int32_t half = box->size[axis] / 2;
    return difference + (difference < -half ? period : 0) - (difference > half ? period : 0);
}

// A position in units as a coordinate in the caller's lengths.
static inline double bp_box_coordinate(const bp_box *box, int axis, int64_t position)
{
    return box->corner[axis] + bp_box_wrap(box, axis, position) * box->unit;
}

#endif
