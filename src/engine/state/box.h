// The box, and the fixed-point grid that positions live on. The longer side spans between 2^29 and 2^30 units, so the
// far corner is as fine as the near one, differences are exact, and a ball that overshoots still fits 32 bits.
#ifndef BP_ENGINE_STATE_BOX_H
#define BP_ENGINE_STATE_BOX_H

#include "base/portable.h"

typedef struct bp_box {
    double corner[2], side[2];
    double scale, unit; // units per length and its inverse: powers of two
    int32_t size[2];    // the sides in units
    int32_t period[2];  // the size along an axis that is periodic, and 0 between walls
} bp_box;

// Along either axis.
static inline bool bp_box_is_periodic(const bp_box *box)
{
    return box->period[0] || box->period[1];
}

// In units, and infinite if there is none.
static inline double bp_box_shortest_period(const bp_box *box)
{
    return fmin(box->period[0] ? (double)box->period[0] : INFINITY, box->period[1] ? (double)box->period[1] : INFINITY);
}

// How far a stored position may stray outside the box. A sorted order survives a ball that strays over a periodic edge,
// but not one that jumps to the other side.
static inline int32_t bp_box_leeway(const bp_box *box, int axis)
{
    return box->period[axis] / 4;
}

// Brings any position back into a periodic box.
static inline int32_t bp_box_wrap(const bp_box *box, int axis, int64_t position)
{
    if (!box->period[axis] || (position >= 0 && position < box->period[axis]))
        return (int32_t)position;
    int64_t rest = position % box->period[axis];
    return (int32_t)(rest < 0 ? rest + box->period[axis] : rest);
}

// The periods that bp_box_wrap takes away, modulo 2^32.
static inline uint32_t bp_box_laps(const bp_box *box, int axis, int64_t position)
{
    int64_t taken = position - bp_box_wrap(box, axis, position);
    return taken && box->period[axis] ? (uint32_t)(taken / box->period[axis]) : 0;
}

// How many periods (-1, 0 or 1) to add to a difference of stored positions to make it the shortest.
static inline int bp_box_image(const bp_box *box, int axis, int32_t difference)
{
    int32_t farthest = box->size[axis] / 2;
    return box->period[axis] ? (difference < -farthest) - (difference > farthest) : 0;
}

static inline int32_t bp_box_shortest(const bp_box *box, int axis, int32_t difference)
{
    int32_t period = box->period[axis];
    int32_t farthest = box->size[axis] / 2;
    return difference + (difference < -farthest ? period : 0) - (difference > farthest ? period : 0);
}

// A position in units as a coordinate in the caller's lengths.
static inline double bp_box_coordinate(const bp_box *box, int axis, int64_t position)
{
    return box->corner[axis] + bp_box_wrap(box, axis, position) * box->unit;
}

// These two need no branch, since a stored position is never a whole period outside.
static inline int32_t bp_box_wrap_stored(const bp_box *box, int axis, int32_t position)
{
    int32_t period = box->period[axis];
    return position + (position < 0 ? period : 0) - (position >= period ? period : 0);
}

static inline double bp_box_stored_coordinate(const bp_box *box, int axis, int32_t position)
{
    return box->corner[axis] + bp_box_wrap_stored(box, axis, position) * box->unit;
}

#endif
