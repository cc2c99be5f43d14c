// How a ball shows in a picture or a field: whether it is gathered, which cell of a grid it falls in, and what it adds
// there. All terms are whole numbers, so a cell's sums do not depend on the order of the balls, nor on where they are
// added up.
#ifndef BP_ENGINE_RULES_BINS_H
#define BP_ENGINE_RULES_BINS_H

#include "engine/state/body.h"
#include "engine/state/box.h"

#define BP_BINS_PI 3.14159265358979323846
#define BP_ANY_ID ((uint64_t)-1)

// All that a picture may need of a ball.
typedef struct bp_sighting {
    bp_body body;
    uint32_t colour, type;
} bp_sighting;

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
                  : body->touched          ? 1 - (float)(palette->now - body->touched) * palette->gain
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
    BP_MOTION_AREA,
    BP_MOTION_MASS,
    BP_MOTION_MOMENTUM_X,
    BP_MOTION_MOMENTUM_Y,
    BP_MOTION_ENERGY,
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
    double first[2], last[2]; // the cells that are being filled, of which `last` is one past the end
    int32_t period[2], columns;
    float radius_limit, paint_per_length;
    double scales[BP_MOTION_TERMS];
} bp_bins_frame;

// A stored position is less than a period outside the box.
static inline int32_t bp_bins_wrap(int32_t position, int32_t period)
{
    return position + (position < 0 ? period : 0) - (position >= period ? period : 0);
}

// The cell that holds the ball's centre, or -1.
static inline int32_t bp_bins_cell(const bp_bins_frame *frame, const bp_body *body)
{
    double x = (bp_bins_wrap(body->position[0], frame->period[0]) - frame->origin[0]) * frame->cells_per_unit[0];
    double y = (bp_bins_wrap(body->position[1], frame->period[1]) - frame->origin[1]) * frame->cells_per_unit[1];
    bool inside = x >= frame->first[0] && x < frame->last[0] && y >= frame->first[1] && y < frame->last[1];
    return inside && body->radius < frame->radius_limit ? (int32_t)y * frame->columns + (int32_t)x : -1;
}

static inline void bp_bins_motion(const bp_bins_frame *frame, const bp_body *body, int64_t terms[BP_MOTION_TERMS])
{
    double radius = body->radius;
    double mass = body->mass;
    double x = body->velocity[0];
    double y = body->velocity[1];
    terms[BP_MOTION_COUNT] = 1;
    terms[BP_MOTION_AREA] = llrint(BP_BINS_PI * frame->scales[BP_MOTION_AREA] * radius * radius);
    terms[BP_MOTION_MASS] = llrint(frame->scales[BP_MOTION_MASS] * mass);
    terms[BP_MOTION_MOMENTUM_X] = llrint(frame->scales[BP_MOTION_MOMENTUM_X] * mass * x);
    terms[BP_MOTION_MOMENTUM_Y] = llrint(frame->scales[BP_MOTION_MOMENTUM_Y] * mass * y);
    terms[BP_MOTION_ENERGY] = llrint(frame->scales[BP_MOTION_ENERGY] / 2 * mass * (x * x + y * y));
}

// `trait` is the palette's, given apart so that a caller can make it a constant. No ball is too small to add anything.
static inline void bp_bins_paint(bp_trait trait, const bp_bins_frame *frame, BP_GLOBAL const bp_palette *palette,
                                 const bp_sighting *ball, uint32_t terms[BP_PAINT_TERMS])
{
    float side = ball->body.radius * frame->paint_per_length;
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
    double centre[2], half[2]; // of a rectangle, from the box's corner, that the square round a ball must touch
    uint64_t id;               // or BP_ANY_ID
    float least_radius;
    uint32_t stride; // above 1, only the middle slot of each run of this many is looked at
} bp_gathering;

// Also wraps the ball into a periodic box.
static inline bool bp_bins_gathers(const bp_box *box, const bp_gathering *wanted, bp_body *body)
{
    bool gathered = body->radius >= wanted->least_radius && (wanted->id == BP_ANY_ID || wanted->id == body->id);
    for (int axis = 0; axis < 2 && gathered; axis++) {
        body->position[axis] = bp_bins_wrap(body->position[axis], box->period[axis]);
        double apart = fabs(body->position[axis] * box->unit - wanted->centre[axis]);
        double reach = wanted->half[axis] + body->radius;
        gathered = apart <= reach || (box->period[axis] && fabs(apart - box->side[axis]) <= reach);
    }
    return gathered;
}

#endif
