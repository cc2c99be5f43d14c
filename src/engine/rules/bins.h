// How a ball shows in a picture or a field: whether it is gathered, which cell of a grid it falls in, and what it adds
// there. All terms are whole numbers, so a cell's sums do not depend on the order of the balls, nor on where they are
// added up.
#ifndef BP_ENGINE_RULES_BINS_H
#define BP_ENGINE_RULES_BINS_H

#include "engine/rules/touch.h"
#include "engine/state/body.h"
#include "engine/state/box.h"

#define BP_BINS_PI 3.14159265358979323846
#define BP_ANY_ID ((uint64_t)-1)

// ---- Colours --------------------------------------------------------------------------------------------------------

typedef enum bp_trait { BP_TRAIT_COLOUR, BP_TRAIT_SPEED, BP_TRAIT_MASS, BP_TRAIT_COLLISION } bp_trait;

enum { BP_PALETTE_TYPES = 8, BP_PALETTE_FULL = 1023 };

typedef struct bp_palette {
    int32_t trait;
    float zero, gain; // see bp_bins_share
    uint32_t now;     // BP_TOTAL_SUBSTEPS
    uint32_t type_colours[BP_PALETTE_TYPES];
    uint32_t light[256]; // of each value of a channel, up to BP_PALETTE_FULL
} bp_palette;

// The logarithm to base 2 of a positive number, within 0.008, from its bits: libraries' logarithms differ.
static inline float bp_bins_octaves(float value)
{
    bp_word word = {.real = value};
    float fraction = (float)(word.fixed & 0x7fffff) * 0x1p-23F;
    return (float)((word.fixed >> 23) - 127) + fraction + 0.3466F * fraction * (1 - fraction);
}

// Where a ball lies on the map of any trait but its colour, from 0 to 1.
static inline float bp_bins_share(bp_trait trait, BP_GLOBAL const bp_palette *palette, const bp_body *body)
{
    float x = body->velocity[0] * palette->gain;
    float y = body->velocity[1] * palette->gain;
    float share = trait == BP_TRAIT_SPEED  ? sqrtf(x * x + y * y)
                  : trait == BP_TRAIT_MASS ? (bp_bins_octaves(body->mass) - palette->zero) * palette->gain
                  : body->touched          ? 1 - (float)bp_touch_idle(palette->now, body->touched) * palette->gain
                                           : 0;
    share = share < 1 ? share : 1;
    return share > 0 ? share : 0;
}

static inline uint32_t bp_bins_colour(BP_GLOBAL const bp_palette *palette, const bp_sighting *ball)
{
    return ball->colour ? ball->colour : palette->type_colours[ball->type % BP_PALETTE_TYPES];
}

// ---- Binning --------------------------------------------------------------------------------------------------------

// A cell of motion has these sums, as int64_t, each multiplied by its scale.
enum {
    BP_MOTION_COUNT,
    BP_MOTION_MOMENTUM_X,
    BP_MOTION_MOMENTUM_Y,
    BP_MOTION_ENERGY,
    BP_MOTION_AREA,
    BP_MOTION_MASS,
    BP_MOTION_TERMS
};

// A cell of paint has four, as uint32_t. The last is the balls' area, where the cell's own is BP_PAINT_CELL. The others
// are that area times the red, green and blue light; or the first is that area times the share of a map. They wrap
// where balls lie more than 16 deep.
enum { BP_PAINT_TERMS = 4, BP_PAINT_CELL = 1 << 17 };

// A grid of cells, in rows from the bottom up. Lengths are measured from the box's corner.
typedef struct bp_binning {
    double corner[2], cell[2];
    int32_t cells[2];
    float radius_limit; // only smaller balls count
    bp_flag paints;     // the cells are of paint, not of motion
    double scales[BP_MOTION_TERMS];
    bp_palette palette;
} bp_binning;

// What follows from a binning and the box, worked out once.
typedef struct bp_bins_frame {
    double origin[2], cells_per_unit[2];
    double edge[2];            // the numbers of columns and of rows
    int32_t first[2], last[2]; // the cells that are being filled, of which `last` is one past the end
    int32_t period[2], columns;
    float radius_limit, paint_per_length;
    double scales[BP_MOTION_TERMS];
} bp_bins_frame;

// For all of a binning's cells.
static inline bp_bins_frame bp_bins_frame_of(const bp_box *box, const bp_binning *binning)
{
    bp_bins_frame frame = {.columns = binning->cells[0],
                           .radius_limit = binning->radius_limit,
                           .paint_per_length =
                               (float)sqrt(BP_BINS_PI * BP_PAINT_CELL / binning->cell[0] / binning->cell[1])};
    for (int axis = 0; axis < 2; axis++) {
        frame.origin[axis] = binning->corner[axis] * box->scale;
        frame.cells_per_unit[axis] = box->unit / binning->cell[axis];
        frame.last[axis] = binning->cells[axis];
        frame.edge[axis] = binning->cells[axis];
        frame.period[axis] = box->period[axis];
    }
    for (int term = 0; term < BP_MOTION_TERMS; term++)
        frame.scales[term] = binning->scales[term];
    return frame;
}

static inline size_t bp_bins_bytes(const bp_binning *binning)
{
    return (size_t)binning->cells[0] * (size_t)binning->cells[1] *
           (binning->paints ? BP_PAINT_TERMS * sizeof(uint32_t) : BP_MOTION_TERMS * sizeof(int64_t));
}

// A stored position is less than a period outside the box.
static inline int32_t bp_bins_wrap(int32_t position, int32_t period)
{
    return position + (position < 0 ? period : 0) - (position >= period ? period : 0);
}

// The column or the row that holds a position; for one beyond either end, one past the last.
static inline int32_t bp_bins_line(const bp_bins_frame *frame, int axis, int32_t position)
{
    double line = (bp_bins_wrap(position, frame->period[axis]) - frame->origin[axis]) * frame->cells_per_unit[axis];
    line = line < frame->edge[axis] ? line : frame->edge[axis];
    return (int32_t)(line >= 0 ? line : frame->edge[axis]);
}

// The cell of a ball in that column and row, or -1.
static inline int32_t bp_bins_cell(const bp_bins_frame *frame, int32_t column, int32_t row, float radius)
{
    bool inside = (column >= frame->first[0]) & (column < frame->last[0]) & (row >= frame->first[1]) &
                  (row < frame->last[1]) & (radius < frame->radius_limit);
    return inside ? row * frame->columns + column : -1;
}

// The nearest whole number to a value below 2^51 in size, modulo 2^64. Unlike llrint, it vectorises on any processor.
static inline uint64_t bp_bins_round(double value)
{
    union {
        double real;
        uint64_t bits;
    } sum = {value + 0x1.8p52};
    return sum.bits - ((uint64_t)0x4338 << 48);
}

// Gives BP_MOTION_TERMS terms, as the next gives BP_PAINT_TERMS.
static inline void bp_bins_motion(const bp_bins_frame *frame, const bp_body *body, uint64_t *terms)
{
    double radius = body->radius;
    double mass = body->mass;
    double x = body->velocity[0];
    double y = body->velocity[1];
    terms[BP_MOTION_COUNT] = 1;
    terms[BP_MOTION_AREA] = bp_bins_round(BP_BINS_PI * frame->scales[BP_MOTION_AREA] * radius * radius);
    terms[BP_MOTION_MASS] = bp_bins_round(frame->scales[BP_MOTION_MASS] * mass);
    terms[BP_MOTION_MOMENTUM_X] = bp_bins_round(frame->scales[BP_MOTION_MOMENTUM_X] * mass * x);
    terms[BP_MOTION_MOMENTUM_Y] = bp_bins_round(frame->scales[BP_MOTION_MOMENTUM_Y] * mass * y);
    terms[BP_MOTION_ENERGY] = bp_bins_round(frame->scales[BP_MOTION_ENERGY] / 2 * mass * (x * x + y * y));
}

// `trait` is the palette's, given apart so that a caller can make it a constant. No ball is too small to add anything.
static inline void bp_bins_paint(bp_trait trait, const bp_bins_frame *frame, BP_GLOBAL const bp_palette *palette,
                                 const bp_sighting *ball, uint32_t *terms)
{
    float side = (ball->body.radius < frame->radius_limit ? ball->body.radius : 0) * frame->paint_per_length;
    uint32_t area = 1 + (uint32_t)(int32_t)(side * side);
    uint32_t colour = bp_bins_colour(palette, ball);
    for (int channel = 0; channel < 3; channel++)
        terms[channel] = trait == BP_TRAIT_COLOUR ? area * palette->light[colour >> (16 - 8 * channel) & 0xff] : 0;
    if (trait != BP_TRAIT_COLOUR)
        terms[0] = area * (uint32_t)(int32_t)(bp_bins_share(trait, palette, &ball->body) * BP_PALETTE_FULL);
    terms[3] = area;
}

// ---- Gathering ------------------------------------------------------------------------------------------------------

// Which balls are wanted: those that pass every test.
typedef struct bp_gathering {
    double centre[2], reach[2]; // of a rectangle, from the box's corner, that the square round a ball must touch
    uint64_t id;                // or BP_ANY_ID
    float least_radius;
    uint32_t stride; // above 1, only the middle slot of each run of this many is looked at
} bp_gathering;

static inline bool bp_bins_gathers(const bp_box *box, const bp_gathering *wanted, const bp_body *body)
{
    bool gathered = body->radius >= wanted->least_radius && (wanted->id == BP_ANY_ID || wanted->id == body->id);
    for (int axis = 0; axis < 2 && gathered; axis++) {
        double apart = fabs(bp_bins_wrap(body->position[axis], box->period[axis]) * box->unit - wanted->centre[axis]);
        double reach = wanted->reach[axis] + body->radius;
        gathered = apart <= reach || (box->period[axis] && fabs(apart - box->side[axis]) <= reach);
    }
    return gathered;
}

// As it is listed: inside a periodic box.
static inline bp_sighting bp_bins_wrapped(const bp_box *box, bp_sighting ball)
{
    for (int axis = 0; axis < 2; axis++)
        ball.body.position[axis] = bp_bins_wrap(ball.body.position[axis], box->period[axis]);
    return ball;
}

#endif
