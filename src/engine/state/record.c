// Checks a caller's balls against the limits of limits.h, and rounds them to the engine's precision.
#include "engine/state/record.h"

#include "base/error.h"
#include "base/maths.h"
#include "engine/state/limits.h"

#include <string.h>

// Limits are widened by this factor, so that a ball at a limit still passes after it is rounded to floats and read
// back.
static const double TOLERANCE = 1 + 0x1p-22;

static bp_status check_radius(const bp_box *box, double radius)
{
    if (!(isfinite(radius) && radius > 0))
        return bp_error_set(BP_ERROR_ARGUMENT, "radius %g must be finite and positive", radius);
    double longer = bp_maths_max(box->side[0], box->side[1]);
    if (radius * BP_MAX_BOX_RADII * TOLERANCE < longer)
        return bp_error_set(BP_ERROR_LIMIT,
                            "radius %g is too small for a box %g long: a box may be at most %.0f (2^21) radii long, so "
                            "the limit here is %g",
                            radius, longer, BP_MAX_BOX_RADII, longer / BP_MAX_BOX_RADII);
    double largest = bp_maths_min(box->side[0] / (box->period[0] ? 4 : 2), box->side[1] / (box->period[1] ? 4 : 2));
    if (radius > largest * TOLERANCE && !bp_box_is_periodic(box))
        return bp_error_set(BP_ERROR_ARGUMENT, "radius %g is too large for a box %g by %g: the limit is %g", radius,
                            box->side[0], box->side[1], largest);
    if (radius > largest * TOLERANCE)
        return bp_error_set(BP_ERROR_ARGUMENT,
                            "radius %g is too large for a periodic box %g by %g, which must be two diameters wide so "
                            "that no pair touches twice: the limit is %g",
                            radius, box->side[0], box->side[1], largest);
    return BP_OK;
}

// Any coordinate is accepted along a periodic axis. Between walls, a coordinate may be outside the box by a rounding
// error.
static bool is_inside(const bp_box *box, int axis, double coordinate)
{
    double slack = box->unit + fabs(coordinate) * 0x1p-52;
    double offset = coordinate - box->corner[axis];
    return box->period[axis] || (offset >= -slack && offset <= box->side[axis] + slack);
}

bp_status bp_record_check_velocity(double x, double y)
{
    if (!isfinite(x) || !isfinite(y))
        return bp_error_set(BP_ERROR_ARGUMENT, "velocity (%g, %g) must be finite", x, y);
    if (bp_maths_max(fabs(x), fabs(y)) > BP_MAX_SPEED * TOLERANCE)
        return bp_error_set(BP_ERROR_LIMIT, "velocity (%g, %g) is past the limit of %g", x, y, BP_MAX_SPEED);
    return BP_OK;
}

bp_status bp_record_check(const bp_box *box, const bp_ball *ball)
{
    if (!isfinite(ball->x - box->corner[0]) || !isfinite(ball->y - box->corner[1]))
        return bp_error_set(BP_ERROR_ARGUMENT, "position (%g, %g) must be finite", ball->x, ball->y);
    bp_status status = bp_record_check_velocity(ball->vx, ball->vy);
    if (status != BP_OK)
        return status;
    if (!(isfinite(ball->mass) && ball->mass > 0))
        return bp_error_set(BP_ERROR_ARGUMENT, "mass %g must be finite and positive", ball->mass);
    if (ball->mass * TOLERANCE < BP_MIN_MASS || ball->mass > BP_MAX_MASS * TOLERANCE)
        return bp_error_set(BP_ERROR_LIMIT, "mass %g is outside the limits, %g to %g", ball->mass, BP_MIN_MASS,
                            BP_MAX_MASS);
    if ((status = check_radius(box, ball->radius)) != BP_OK)
        return status;
    if (!(is_inside(box, 0, ball->x) && is_inside(box, 1, ball->y)))
        return bp_error_set(BP_ERROR_ARGUMENT,
                            "position (%.10g, %.10g) is outside the box, which runs from (%.10g, %.10g) to (%.10g, "
                            "%.10g)",
                            ball->x, ball->y, box->corner[0], box->corner[1], box->corner[0] + box->side[0],
                            box->corner[1] + box->side[1]);
    return BP_OK;
}

// With the checks inlined and a local copy of the box, the compiler computes the limits once for the whole loop.
__attribute__((flatten)) size_t bp_record_find_invalid(const bp_box *box, const bp_ball *balls, size_t count)
{
    const bp_box local_box = *box;
    size_t index = 0;
    while (index < count && bp_record_check(&local_box, &balls[index]) == BP_OK)
        index++;
    return index;
}

static int32_t to_units(const bp_box *box, int axis, double coordinate)
{
    double offset = coordinate - box->corner[axis];
    if (offset < 0 || offset > box->side[axis]) // fmod is exact, so every machine gives the same result
        offset = box->period[axis] ? fmod(offset, box->side[axis]) : offset < 0 ? 0 : box->side[axis];
    return bp_box_wrap(box, axis, llrint(offset * box->scale));
}

// Rounds a radius to a float. In a periodic box it must not round up past a quarter of the period, or two balls half a
// period apart would overlap both ways round.
static float to_radius(const bp_box *box, double radius)
{
    if (!bp_box_is_periodic(box))
        return (float)radius;
    double lower_limit = bp_maths_max(box->side[0], box->side[1]) / BP_MAX_BOX_RADII; // as in check_radius
    double upper_limit = bp_maths_max(bp_box_shortest_period(box) * box->unit / 4, lower_limit);
    bp_word rounded = {.real = (float)bp_maths_min(radius, upper_limit)};
    rounded.bits -= rounded.real > upper_limit; // if it was rounded up too far, take the next float down
    return rounded.real;
}

// Returns how many periods lie between a coordinate and its wrapped position, modulo 2^32.
static uint32_t to_image(const bp_box *box, int axis, double coordinate, int32_t position)
{
    double shift = coordinate - bp_box_coordinate(box, axis, position);
    return (uint32_t)llrint(fmod(shift, 0x1p32 * box->side[axis]) / box->side[axis]);
}

// The words are written in place. Building a record on the stack and copying it would stall on store forwarding.
__attribute__((flatten)) void bp_record_from_balls(const bp_box *box, const bp_ball *balls, size_t count,
                                                   const uint64_t *first_id, bool count_images, bp_record *records)
{
    const bp_box local_box = *box;
    memset(records, 0, count * sizeof *records);
    for (size_t i = 0; i < count; i++) {
        const bp_ball *ball = &balls[i];
        bp_word *words = records[i].words;
        uint64_t id = first_id ? *first_id + i : ball->id;
        words[BP_COLUMN_X].fixed = to_units(&local_box, 0, ball->x);
        words[BP_COLUMN_Y].fixed = to_units(&local_box, 1, ball->y);
        words[BP_COLUMN_VX].real = bp_record_velocity(ball->vx);
        words[BP_COLUMN_VY].real = bp_record_velocity(ball->vy);
        words[BP_COLUMN_RADIUS].real = to_radius(&local_box, ball->radius);
        words[BP_COLUMN_MASS].real = (float)ball->mass;
        words[BP_COLUMN_ID_LOW].bits = (uint32_t)id;
        words[BP_COLUMN_ID_HIGH].bits = (uint32_t)(id >> 32);
        words[BP_COLUMN_COLOUR].bits = ball->colour;
        words[BP_COLUMN_TYPE].bits = ball->type;
        if (count_images) {
            words[BP_COLUMN_IMAGE_X].bits = to_image(&local_box, 0, ball->x, words[BP_COLUMN_X].fixed);
            words[BP_COLUMN_IMAGE_Y].bits = to_image(&local_box, 1, ball->y, words[BP_COLUMN_Y].fixed);
        }
    }
}
