// Colours, and how a quantity becomes one. A colour is 0xRRGGBB in sRGB. The colour mode says which quantity is shown.
// Its colour scale turns a value into a fraction from 0 to 1, and its colour map turns that fraction into a colour.
//
// The scale of speed, or of a field (defined below), is fitted to the values when it is first needed. After that it
// does not shrink unless it is reset, so a gas that cools turns dark and stays dark.
#ifndef BP_RENDER_COLOUR_H
#define BP_RENDER_COLOUR_H

#include "engine/measure/palette.h"
#include "render/ball_stats.h"

// The values of --colour. The first four are properties of a ball, and OWN is the colour that the ball itself or its
// type was given. The rest are fields: averages over the balls near a position.
typedef enum bp_colour_mode {
    BP_COLOUR_OWN = BP_PALETTE_OWN_COLOUR,
    BP_COLOUR_SPEED = BP_PALETTE_SPEED,
    BP_COLOUR_MASS = BP_PALETTE_MASS,
    BP_COLOUR_COLLISION = BP_PALETTE_COLLISION,
    BP_COLOUR_DENSITY,
    BP_COLOUR_TEMPERATURE,
    BP_COLOUR_FLOW,
    BP_COLOUR_VORTICITY,
    BP_COLOUR_MODE_COUNT
} bp_colour_mode;

extern const char *const bp_colour_mode_names[BP_COLOUR_MODE_COUNT + 1]; // ends with NULL

enum {
    BP_COLOUR_MAP_SIZE = 256, // entries in a look-up table of a colour map
    BP_COLOUR_GLOW_STEPS = 20 // in collision mode, a ball that was hit fades over this many steps
};

// The colour scales of all modes. {0} has none fitted yet.
typedef struct bp_colour_scales {
    double maxima[BP_COLOUR_MODE_COUNT]; // the value at the end of each colour map; 0 until it is fitted
    bool fixed[BP_COLOUR_MODE_COUNT];    // the user chose the maximum, so it must not grow
    double lightest;                     // the mass at the start of the map of masses
    double vorticity_cell_width;         // the cell width for which the scale of vorticity was fitted
    double substeps_per_step;            // converts BP_COLOUR_GLOW_STEPS to substeps, in which hits are recorded
    uint64_t steps, substeps;            // the world's totals at the last fit
} bp_colour_scales;

static inline bool bp_colour_is_field(bp_colour_mode mode)
{
    return mode >= BP_COLOUR_DENSITY;
}

// Returns one channel of a colour, from 0 to 255. Channel 0 is red, 1 green and 2 blue.
static inline uint32_t bp_colour_channel(uint32_t colour, int channel)
{
    return colour >> (16 - 8 * channel) & 0xff;
}

// These convert a channel, from 0 to 1, between sRGB and linear light. Balls are blended in linear light, where a pixel
// that is a third covered gives a third of the light, so that the brightness of many balls does not depend on the zoom.
double bp_colour_to_linear(double srgb);
double bp_colour_to_srgb(double linear);

// Interpolates between two colours, in sRGB.
uint32_t bp_colour_mix(uint32_t from, uint32_t to, double fraction);

// Returns whether dark text and lines show better than light ones on this background.
bool bp_colour_is_light(uint32_t colour);

// Returns the colour at `fraction` of a mode's map, clamped to its ends. The maps grow steadily lighter, so that they
// can be read with any colour blindness. The map of vorticity is darkest in its middle, and grows lighter towards blue
// and towards orange.
uint32_t bp_colour_map(bp_colour_mode mode, double fraction);

// Returns the colour of a ball of this type that has no colour of its own.
uint32_t bp_colour_of_type(uint32_t type);

// Rounds a positive value up to `digits` significant digits. The last digit is made even, so that half of the result is
// a round number too.
double bp_colour_round_up(double value, int digits);

// Raises a scale's maximum to at least `needed`, unless it is fixed. A scale that has not been fitted yet is also
// raised to at least `initial`.
void bp_colour_grow_scale(bp_colour_scales *scales, bp_colour_mode mode, double initial, double needed);

// Updates the scales of speed, mass and collision. bp_smooth_field_update does the same for a field.
void bp_colour_fit_scales(bp_colour_scales *scales, const bp_world *world, const bp_ball_stats *stats);

// Sets a scale's maximum, and stops it from growing.
void bp_colour_fix_scale(bp_colour_scales *scales, bp_colour_mode mode, double maximum);

// Clears all scales, so that the next snapshot fits them anew.
void bp_colour_reset_scales(bp_colour_scales *scales);

// These convert between a speed or a field's value and its fraction of the colour map. Neither clamps.
double bp_colour_fraction(const bp_colour_scales *scales, bp_colour_mode mode, double value);
double bp_colour_value(const bp_colour_scales *scales, bp_colour_mode mode, double fraction);

// Returns a mode's scale in the form that the engine applies to each ball. The mode must not be a field.
bp_palette bp_colour_palette(const bp_colour_scales *scales, bp_colour_mode mode);

#endif
