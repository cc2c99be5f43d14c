// The test by which bp_gather (gather.h) selects balls. This header also compiles as OpenCL C, so every back end
// applies the same test.
#ifndef BP_ENGINE_MEASURE_FILTER_H
#define BP_ENGINE_MEASURE_FILTER_H

#include "engine/state/body.h"
#include "engine/state/box.h"

#define BP_ANY_ID ((uint64_t)-1)

// A ball is selected if it passes every test. Lengths are in world units, not position units (state/box.h).
typedef struct bp_gather_filter {
    // The ball's bounding square must overlap this rectangle. `centre` is measured from the box's lower left corner.
    double centre[2], half_size[2];
    uint64_t id; // the id that it must have, or BP_ANY_ID
    float min_radius;
    uint32_t stride; // above 1, the back end samples only every stride-th slot, starting at slot stride / 2
} bp_gather_filter;

// Applies every test but the stride. A period of 0 means that the axis is not periodic.
static inline bool bp_gather_accepts(const bp_box *box, const bp_gather_filter *filter, const bp_body *body)
{
    bool accepted = body->radius >= filter->min_radius && (filter->id == BP_ANY_ID || filter->id == body->id);
    for (int axis = 0; axis < 2 && accepted; axis++) {
        double distance = fabs(bp_box_wrap_stored(box, axis, body->position[axis]) * box->unit - filter->centre[axis]);
        double limit = filter->half_size[axis] + body->radius;
        accepted = distance <= limit || (box->period[axis] && fabs(distance - box->side[axis]) <= limit);
    }
    return accepted;
}

// Returns a ball as bp_gather lists it, with its position wrapped into the box.
static inline bp_coloured_body bp_gather_wrap(const bp_box *box, bp_coloured_body ball)
{
    for (int axis = 0; axis < 2; axis++)
        ball.body.position[axis] = bp_box_wrap_stored(box, axis, ball.body.position[axis]);
    return ball;
}

#endif
