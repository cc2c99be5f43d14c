// The SIMD code that keeps balls away from walls: tests of whether a vector of moves is clear of the box's sides and of
// obstacles, and the kernels that compute the clearance circles on which the second test relies. A ball can touch no
// obstacle within its circle. cpu/clearance.h explains how a circle is packed into a word, and cpu/grid.h coarse units.
//
// A test returns its result in the sign bit of each lane; the other bits mean nothing.
#ifndef BP_ENGINE_CPU_KERNELS_WALLS_H
#define BP_ENGINE_CPU_KERNELS_WALLS_H

#include "engine/cpu/clearance.h"
#include "engine/cpu/kernels.h"
#include "engine/cpu/simd/wide.h"

// ---- Testing moves --------------------------------------------------------------------------------------------------

// The limits on a stored position along each axis, in position units.
typedef struct wide_box {
    uint32_t wrap_margin[2]; // how far outside a periodic box a stored position may be
    uint32_t far[2];         // the box's size plus twice that
    uint32_t solid[2];       // all ones if the axis has sides, and 0 if it is periodic
} wide_box;

static inline wide_box wide_box_of(const bp_box *box)
{
    wide_box limits;
    for (int axis = 0; axis < 2; axis++) {
        limits.wrap_margin[axis] = (uint32_t)bp_box_wrap_margin(box, axis);
        limits.far[axis] = (uint32_t)box->size[axis] + 2 * limits.wrap_margin[axis];
        limits.solid[axis] = box->period[axis] ? 0 : UINT32_MAX;
    }
    return limits;
}

// Returns the nearest that a centre may come to a side, in position units, as bp_move_wall_radius does.
static inline wide_int wide_wall_radius(const bp_substep *substep, wide_float radius)
{
    return wide_round(radius * substep->wall_scale);
}

// Returns a sign bit for each lane whose position fails bp_move_is_in_bounds on either axis.
static inline wide_int wide_outside_box(const wide_box *limits, wide_int x, wide_int y, wide_int wall_radius)
{
    wide_int margin_x = wall_radius & limits->solid[0];
    wide_int margin_y = wall_radius & limits->solid[1];
    return wide_outside(x + limits->wrap_margin[0], margin_x, limits->far[0] - margin_x) |
           wide_outside(y + limits->wrap_margin[1], margin_y, limits->far[1] - margin_y);
}

// Returns a sign bit for each lane whose coarse position is outside its clearance circle, or whose circle has the
// BP_CLEARANCE_OUTSIDE flag. The second term is the test of distance, the first catches a square of 2^31, which would
// overflow that test, and the third moves the flag into the sign bit.
static inline wide_int wide_outside_circle(wide_int coarse, wide_int circle)
{
    wide_int squared = wide_coarse_length_squared(wide_coarse_subtract(coarse, circle));
    return squared | ((wide_splat(1) << (circle & BP_CLEARANCE_SIZE_MASK)) - 2 - squared) |
           circle * (0x80000000U / BP_CLEARANCE_OUTSIDE);
}

// Returns a sign bit for each lane that moves more than `limit` position units along an axis. Coarse positions wrap, so
// after such a move they can be trusted neither for the drift nor for the clearance circle.
static inline wide_int wide_long_move(wide_int shift_x, wide_int shift_y, uint32_t limit)
{
    return wide_outside(shift_x + limit, wide_splat(0), wide_splat(2 * limit)) |
           wide_outside(shift_y + limit, wide_splat(0), wide_splat(2 * limit));
}

// ---- Computing clearance circles ------------------------------------------------------------------------------------

static inline float min_float(float a, float b)
{
    return a < b ? a : b;
}

// Measures the distance from each ball of a run to one line, and keeps the two least distances so far. Floats are
// precise enough, because positions are relative to the run's first ball and `rounding` is deducted from every
// distance.
static void measure_line(const bp_world *world, const bp_level *level, bp_range slots, bp_vector from, bp_vector along,
                         double margin, bp_line_distances *distances)
{
    const bp_word *x = bp_store_positions(&world->store, 0) + slots.first;
    const bp_word *y = bp_store_positions(&world->store, 1) + slots.first;
    const double coarse_per_unit = 1.0 / (1 << level->coarse_shift);
    const int32_t origin[2] = {x->fixed, y->fixed};
    const float start[2] = {(float)(from.x - origin[0]), (float)(from.y - origin[1])};
    const float line[2] = {(float)along.x, (float)along.y};
    const float inverse_length_squared = bp_dot(along, along) > 1 ? (float)(1 / bp_dot(along, along)) : 0;
    const double rounding = 2 + 0x1p-20 * (fabsf(start[0]) + fabsf(start[1]) + fabsf(line[0]) + fabsf(line[1]));
    const double keep_away = margin + level->balls.largest * world->substep.wall_scale;
    const float deducted = (float)((keep_away + rounding) * coarse_per_unit * (1 + 0x1p-20)) + BP_CLEARANCE_MARGIN;
    // Rounding also tilts the direction away from the line. Where the tilt may be large, the second nearest distance is
    // made the same as this one, so that the circle stays centred on the ball.
    const float off_centre_limit = 32 * rounding > keep_away ? 0 : INFINITY;
    for (size_t i = 0; distances->lines == 0 && i < BP_CLEARANCE_RUN; i++) {
        distances->nearest[i] = distances->second_nearest[i] = distances->max_radius;
        distances->away_x[i] = distances->away_y[i] = 1;
    }
    distances->lines++;
    const size_t count = slots.end - slots.first;
    INDEPENDENT
    for (size_t i = 0; i < count; i++) {
        float dx = (float)(x[i].fixed - origin[0]) - start[0];
        float dy = (float)(y[i].fixed - origin[1]) - start[1];
        float fraction = (dx * line[0] + dy * line[1]) * inverse_length_squared; // of the way along the line
        fraction = fraction > 0 ? (fraction < 1 ? fraction : 1) : 0;
        dx -= fraction * line[0];
        dy -= fraction * line[1];
        float distance = sqrtf(dx * dx + dy * dy) * (float)coarse_per_unit - deducted;
        float nearest = distances->nearest[i];
        float away_x = distances->away_x[i];
        float away_y = distances->away_y[i];
        distances->second_nearest[i] =
            min_float(distances->second_nearest[i],
                      min_float(distance < nearest ? nearest : distance, distance + off_centre_limit));
        distances->nearest[i] = min_float(distance, nearest);
        distances->away_x[i] = distance < nearest ? dx : away_x;
        distances->away_y[i] = distance < nearest ? dy : away_y;
    }
}

// Returns the size s of the largest circle within a radius: floor(log2(radius^2)), read from the float's exponent.
static inline uint32_t circle_size(float radius)
{
    return ((bp_word){.real = radius * radius}.bits >> 23) - 127;
}

// Packs a circle into a word. The size replaces the low bits of x, so x moves to the nearest value with those bits.
static inline uint32_t circle_word(uint32_t x, uint32_t y, uint32_t size)
{
    return (y << 16 & ~(uint32_t)BP_CLEARANCE_OUTSIDE) |
           ((x + BP_CLEARANCE_SIZE_MASK / 2 - size) & (0xffffU - BP_CLEARANCE_SIZE_MASK)) | size;
}

// Turns each ball's two distances into a circle. A ball that is within one coarse unit of a line gets an empty one.
static void set_clearances(const bp_grid *grid, bp_range slots, float max_radius, const bp_line_distances *distances)
{
    const bp_word *restrict coarse_at_sort = grid->coarse_at_sort + slots.first;
    bp_word *restrict circles = grid->clearances + slots.first;
    const size_t count = slots.end - slots.first;
    if (!distances) {
        for (size_t i = 0; i < count; i++)
            circles[i].bits =
                circle_word(coarse_at_sort[i].bits, coarse_at_sort[i].bits >> 16, circle_size(max_radius));
        return;
    }
    INDEPENDENT
    for (size_t i = 0; i < count; i++) {
        bool has_circle = distances->nearest[i] >= 1;
        float distance = has_circle ? distances->nearest[i] : 1;
        // The radius grows by a little less than half the difference of the two distances, and the centre moves by a
        // little more than that growth. Both margins allow for the error in the direction away from the line.
        uint32_t size = circle_size(distance + 0.49F * (has_circle ? distances->second_nearest[i] - distance : 0));
        float radius = sqrtf((bp_word){(size + 127) << 23}.real); // That float is 2^size.
        float length = sqrtf(distances->away_x[i] * distances->away_x[i] + distances->away_y[i] * distances->away_y[i]);
        float offset = (radius > distance ? radius - distance : 0) * 1.02F / (has_circle ? length : 1);
        uint32_t x = coarse_at_sort[i].bits + (uint32_t)(int32_t)(distances->away_x[i] * offset);
        uint32_t y = (coarse_at_sort[i].bits >> 16) + (uint32_t)(int32_t)(distances->away_y[i] * offset);
        circles[i].bits = has_circle ? circle_word(x, y, size) : 0;
    }
}

#endif
