// Which balls bp_gather lists. Every back end applies the same test.
#ifndef BP_ENGINE_MEASURE_FILTER_H
#define BP_ENGINE_MEASURE_FILTER_H

#include "engine/state/body.h"
#include "engine/state/box.h"

#define BP_ANY_ID ((uint64_t)-1)

// Which balls are wanted: those that pass every test.
typedef struct bp_gather_filter {
    double centre[2], reach[2]; // of a rectangle, from the box's corner, that the square round a ball must touch
    uint64_t id;                // or BP_ANY_ID
    float least_radius;
    uint32_t stride; // above 1, only the middle slot of each run of this many is looked at
} bp_gather_filter;

static inline bool bp_gather_accepts(const bp_box *box, const bp_gather_filter *wanted, const bp_body *body)
{
    bool gathered = body->radius >= wanted->least_radius && (wanted->id == BP_ANY_ID || wanted->id == body->id);
    for (int axis = 0; axis < 2 && gathered; axis++) {
        double apart = fabs(bp_box_wrap_stored(box, axis, body->position[axis]) * box->unit - wanted->centre[axis]);
        double reach = wanted->reach[axis] + body->radius;
        gathered = apart <= reach || (box->period[axis] && fabs(apart - box->side[axis]) <= reach);
    }
    return gathered;
}

// As it is listed: inside a periodic box.
static inline bp_coloured_body bp_gather_wrap(const bp_box *box, bp_coloured_body ball)
{
    for (int axis = 0; axis < 2; axis++)
        ball.body.position[axis] = bp_box_wrap_stored(box, axis, ball.body.position[axis]);
    return ball;
}

#endif
