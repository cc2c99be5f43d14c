// How a ball shows in a picture or a field: whether it is gathered, which cell of a grid it falls in, and what it adds
// there. All terms are whole numbers, so a cell's sums do not depend on the order of the balls, nor on where they are
// added up.
#ifndef BP_ENGINE_MEASURE_BINS_H
#define BP_ENGINE_MEASURE_BINS_H

#include "base/maths.h"
#include "engine/measure/palette.h"
#include "engine/state/box.h"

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
                               (float)sqrt(BP_PI * BP_PAINT_CELL / binning->cell[0] / binning->cell[1])};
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

// The column or the row that holds a position; for one beyond either end, one past the last.
static inline int32_t bp_bins_line(const bp_bins_frame *frame, int axis, int32_t position)
{
    int32_t period = frame->period[axis];
    int32_t wrapped = position + (position < 0 ? period : 0) - (position >= period ? period : 0);
    double line = (wrapped - frame->origin[axis]) * frame->cells_per_unit[axis];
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
    terms[BP_MOTION_AREA] = bp_bins_round(BP_PI * frame->scales[BP_MOTION_AREA] * radius * radius);
    terms[BP_MOTION_MASS] = bp_bins_round(frame->scales[BP_MOTION_MASS] * mass);
    terms[BP_MOTION_MOMENTUM_X] = bp_bins_round(frame->scales[BP_MOTION_MOMENTUM_X] * mass * x);
    terms[BP_MOTION_MOMENTUM_Y] = bp_bins_round(frame->scales[BP_MOTION_MOMENTUM_Y] * mass * y);
    terms[BP_MOTION_ENERGY] = bp_bins_round(frame->scales[BP_MOTION_ENERGY] / 2 * mass * (x * x + y * y));
}

// `trait` is the palette's, given apart so that a caller can make it a constant. No ball is too small to add anything.
static inline void bp_bins_paint(bp_trait trait, const bp_bins_frame *frame, BP_GLOBAL const bp_palette *palette,
                                 const bp_coloured_body *ball, uint32_t *terms)
{
    float side = (ball->body.radius < frame->radius_limit ? ball->body.radius : 0) * frame->paint_per_length;
    uint32_t area = 1 + (uint32_t)(int32_t)(side * side);
    uint32_t colour = bp_palette_own_colour(palette, ball);
    for (int channel = 0; channel < 3; channel++)
        terms[channel] = trait == BP_TRAIT_COLOUR ? area * palette->light[colour >> (16 - 8 * channel) & 0xff] : 0;
    if (trait != BP_TRAIT_COLOUR)
        terms[0] = area * (uint32_t)(int32_t)(bp_palette_fraction(trait, palette, &ball->body) * BP_PALETTE_FULL);
    terms[3] = area;
}

#endif
