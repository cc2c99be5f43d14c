// The box that holds the balls, and arithmetic on positions in it. This header also compiles as OpenCL C.
//
// A position is a 32-bit integer: a number of "position units" from the box's lower left corner. Measured in world
// units of length, a position unit is the power of two that makes the longer side between 2^29 and 2^30 position units
// long. So precision is the same all over the box, differences are exact, and a ball that overshoots an edge still fits
// in 32 bits. A coordinate is the same place as the caller sees it: a double, in world units. Axis 0 is x, and axis 1
// is y.
//
// Along a periodic axis, a stored position may lie a little outside the box, so it is wrapped when it is read.
#ifndef BP_ENGINE_STATE_BOX_H
#define BP_ENGINE_STATE_BOX_H

#include "base/portable.h"

typedef struct bp_box {
    double corner[2], side[2]; // the lower left corner, and the width and height, in world units
    double scale, unit;        // position units per world unit of length (the user's), and the inverse of that
    int32_t size[2];           // the width and height in position units
    int32_t period[2];         // equal to `size` along a periodic axis, and 0 between walls
} bp_box;

// Returns whether either axis is periodic.
static inline bool bp_box_is_periodic(const bp_box *box)
{
    return box->period[0] || box->period[1];
}

// Returns the shorter period in position units, or infinity if neither axis is periodic.
static inline double bp_box_shortest_period(const bp_box *box)
{
    return fmin(box->period[0] ? (double)box->period[0] : INFINITY, box->period[1] ? (double)box->period[1] : INFINITY);
}

// Returns how far, in position units, a stored position may lie outside a periodic box. Balls are not wrapped as soon
// as they cross an edge, because the jump to the other side would spoil a back end's sorted order.
static inline int32_t bp_box_wrap_margin(const bp_box *box, int axis)
{
    return box->period[axis] / 4;
}

// Wraps any position into [0, period). Between walls it returns the position unchanged.
static inline int32_t bp_box_wrap(const bp_box *box, int axis, int64_t position)
{
    if (!box->period[axis] || (position >= 0 && position < box->period[axis]))
        return (int32_t)position;
    int64_t rest = position % box->period[axis];
    return (int32_t)(rest < 0 ? rest + box->period[axis] : rest);
}

// Returns how many periods bp_box_wrap subtracts from a position, modulo 2^32.
static inline uint32_t bp_box_image_count(const bp_box *box, int axis, int64_t position)
{
    int64_t taken = position - bp_box_wrap(box, axis, position);
    return taken && box->period[axis] ? (uint32_t)(taken / box->period[axis]) : 0;
}

// Returns how many periods (-1, 0 or 1) to add to a difference of stored positions to reach the nearest periodic image.
static inline int bp_box_nearest_image(const bp_box *box, int axis, int32_t difference)
{
    int32_t farthest = box->size[axis] / 2;
    return box->period[axis] ? (difference < -farthest) - (difference > farthest) : 0;
}

// Returns the difference to that nearest image (the minimum image convention).
static inline int32_t bp_box_minimum_image(const bp_box *box, int axis, int32_t difference)
{
    int32_t period = box->period[axis];
    int32_t farthest = box->size[axis] / 2;
    return difference + (difference < -farthest ? period : 0) - (difference > farthest ? period : 0);
}

// Converts a position to a coordinate, wrapped into the box.
static inline double bp_box_coordinate(const bp_box *box, int axis, int64_t position)
{
    return box->corner[axis] + bp_box_wrap(box, axis, position) * box->unit;
}

// Wraps a position that is less than one period outside the range from 0 to `period`. A period of 0 changes nothing.
static inline int32_t bp_box_wrap_once(int32_t position, int32_t period)
{
    return position + (position < 0 ? period : 0) - (position >= period ? period : 0);
}

// Versions of bp_box_wrap and bp_box_coordinate for stored positions, which are less than one period outside the box.
// They have no branch or division, so loops over them vectorise.
static inline int32_t bp_box_wrap_stored(const bp_box *box, int axis, int32_t position)
{
    return bp_box_wrap_once(position, box->period[axis]);
}

static inline double bp_box_stored_coordinate(const bp_box *box, int axis, int32_t position)
{
    return box->corner[axis] + bp_box_wrap_stored(box, axis, position) * box->unit;
}

#endif
