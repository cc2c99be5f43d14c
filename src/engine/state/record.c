#include "engine/state/record.h"

#include "base/error.h"
#include "base/maths.h"
#include "engine/state/limits.h"

#include <math.h>
#include <string.h>

// A ball at a limit must still pass once it has been rounded to floats and read back.
static const double LEEWAY = 1 + 0x1p-22;

static bp_status check_radius(const bp_box *box, double radius)
{
    if (!(isfinite(radius) && radius > 0))
        return bp_error_set(BP_ERROR_ARGUMENT, "radius %g must be finite and positive", radius);
    double longer = bp_maths_max(box->side[0], box->side[1]);

    if (radius * BP_MAX_BOX_RADII * LEEWAY < longer)
        return bp_error_set(BP_ERROR_LIMIT,
                            "radius %g is too small for a box %g long: a box may be at most %.0f (2^21) radii long, so "
                            "the limit here is %g",
                            radius, longer, BP_MAX_BOX_RADII, longer / BP_MAX_BOX_RADII);
    double widest = bp_maths_min(box->side[0] / (box->period[0] ? 4 : 2), box->side[1] / (box->period[1] ? 4 : 2));
    if (radius > widest * LEEWAY && !bp_box_is_periodic(box))
        return bp_error_set(BP_ERROR_ARGUMENT, "radius %g is too large for a box %g by %g: the limit is %g", radius,
                            box->side[0], box->side[1], widest);
    if (radius > widest * LEEWAY)
        return bp_error_set(BP_ERROR_ARGUMENT,
                            "radius %g is too large for a periodic box %g by %g, which must be two diameters wide so "
                            "that no pair touches twice: the limit is %g",
                            radius, box->side[0], box->side[1], widest);
    return BP_OK;
}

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
    if (bp_maths_max(fabs(x), fabs(y)) > BP_MAX_SPEED * LEEWAY)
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
    if (ball->mass * LEEWAY < BP_MIN_MASS || ball->mass > BP_MAX_MASS * LEEWAY)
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

// With a box of its own, the limits are worked out once.
__attribute__((flatten)) size_t bp_record_count_sound(const bp_box *box, const bp_ball *balls, size_t count)
{
    const bp_box own = *box;
    size_t sound = 0;
    while (sound < count && bp_record_check(&own, &balls[sound]) == BP_OK)
        sound++;
    return sound;
}

static int32_t to_units(const bp_box *box, int axis, double coordinate)
{
    double offset = coordinate - box->corner[axis];
    if (offset < 0 || offset > box->side[axis]) // fmod is exact, so it is the same everywhere
        offset = box->period[axis] ? fmod(offset, box->side[axis]) : offset < 0 ? 0 : box->side[axis];
    return bp_box_wrap(box, axis, llrint(offset * box->scale));
}

// Two balls half a period apart are as near one way round as the other, so rounding must not let them overlap there.
static float to_radius(const bp_box *box, double radius)
{
    if (!bp_box_is_periodic(box))
        return (float)radius;
    double least =
        bp_maths_max(box->side[0], box->side[1]) / BP_MAX_BOX_RADII; // what is read back must still be allowed
    double most = bp_maths_max(bp_box_shortest_period(box) * box->unit / 4, least);
    bp_word rounded = {.real = (float)bp_maths_min(radius, most)};
    rounded.bits -= rounded.real > most; // the next float down
    return rounded.real;
}

// Words are written one by one: to copy a record that has just been put together is to wait for its stores.
__attribute__((flatten)) void bp_record_from_balls(const bp_box *box, const bp_ball *balls, size_t count,
                                                   const uint64_t *first_id, bp_record *records)
{
    const bp_box own = *box;
    memset(records, 0, count * sizeof *records);
    for (size_t i = 0; i < count; i++) {
        const bp_ball *ball = &balls[i];
        bp_word *words = records[i].words;
        uint64_t id = first_id ? *first_id + i : ball->id;
        words[BP_COLUMN_X].fixed = to_units(&own, 0, ball->x);
        words[BP_COLUMN_Y].fixed = to_units(&own, 1, ball->y);
        words[BP_COLUMN_VX].real = bp_record_velocity(ball->vx);
        words[BP_COLUMN_VY].real = bp_record_velocity(ball->vy);
        words[BP_COLUMN_RADIUS].real = to_radius(&own, ball->radius);
        words[BP_COLUMN_MASS].real = (float)ball->mass;
        words[BP_COLUMN_ID_LOW].bits = (uint32_t)id;
        words[BP_COLUMN_ID_HIGH].bits = (uint32_t)(id >> 32);
        words[BP_COLUMN_COLOUR].bits = ball->colour;
        words[BP_COLUMN_TYPE].bits = ball->type;
    }
}

void bp_record_count_laps(const bp_box *box, const bp_ball *ball, bp_record *record)
{
    for (int axis = 0; axis < 2; axis++) {
        double taken =
            (axis ? ball->y : ball->x) - bp_box_coordinate(box, axis, record->words[BP_COLUMN_X + axis].fixed);
        record->words[BP_COLUMN_LAPS_X + axis].bits =
            (uint32_t)llrint(fmod(taken, 0x1p32 * box->side[axis]) / box->side[axis]);
    }
}
